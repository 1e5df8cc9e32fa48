"""What a table asks of the apps above it, which register in `AppConfig.ready()`."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest

from tables.live.dealer import Thought
from tables.live.state import Live
from tables.models import Table

# Each says whether this visitor is invited to an unlisted table. One yes is enough.
invitation_checks: list[Callable[[HttpRequest, Table], bool]] = []

# Each gives what directors have announced to these tables, by table id.
announcements: list[Callable[[list[int]], dict[int, str]]] = []

# Each is asked, again and again, for the move of the expert in this seat, and answers at once.
experts: list[Callable[[Live, int], Thought]] = []

# Each is told that spectators watch this table, and gives its `chances` message if there is one.
watchers: list[Callable[[int], dict[str, Any] | None]] = []
