"""How the apps above this one take part in it. They register in `AppConfig.ready()`."""

from collections.abc import Callable

from django.dispatch import Signal

from accounts.models import User

# The parts of "download my data", by name. Each returns something that JSON can hold.
data_sections: dict[str, Callable[[User], object]] = {}

# Each raises NotAllowedError if the account cannot be closed yet.
closing_checks: list[Callable[[User], None]] = []

# Each says whether the person has set themselves a limit, which must outlast their account.
safeguards: list[Callable[[User], object]] = []

# Sent with `user` when they take up an address that the accounts in `owners` have given up.
address_taken_over = Signal()

# Each lists, in words, what it would do on `barred`.
barring_effects: list[Callable[[User], list[str]]] = []

# Sent with `user`, inside the transaction, when somebody is banned or excludes themselves.
barred = Signal()

# Sent with `user`, inside the transaction, when an account closes: forget what is personal.
closed = Signal()
