"""A wallet's history, for its owner."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet, Sum, Window
from django.utils import timezone

from accounts.models import User
from wallet import ledger
from wallet.models import Line
from wallet.money import as_decimal, currency_code

COLUMNS = ("time", "transaction", "kind", "details", "amount", "balance", "currency")


def lines(user: User) -> QuerySet[Line]:
    """Newest first, each with the `balance` that it left."""
    running: Any = Window(Sum("amount"), order_by="pk")
    history = ledger.wallet_lines(user).select_related("transaction")
    return history.annotate(balance=running).order_by("-pk")


def rows(user: User) -> Iterator[tuple[object, ...]]:
    """Oldest first, in the order of COLUMNS."""
    balance = 0
    for line in ledger.wallet_lines(user).select_related("transaction").order_by("pk").iterator():
        transaction = line.transaction
        balance += line.amount
        yield (
            timezone.localtime(transaction.created_at).isoformat(" ", "seconds"),
            transaction.pk,
            transaction.get_kind_display(),
            transaction.memo,
            as_decimal(line.amount),
            as_decimal(balance),
            currency_code(),
        )
