"""What a table asks of the event that it belongs to. Events register in `AppConfig.ready()`."""

from collections.abc import Callable

from django.http import HttpRequest

from tables.models import Table

# Each says whether this visitor is invited to an unlisted table. One yes is enough.
invitation_checks: list[Callable[[HttpRequest, Table], bool]] = []

# Each gives what directors have announced to these tables, by table id.
announcements: list[Callable[[list[int]], dict[int, str]]] = []
