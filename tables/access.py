"""Who may see a table. Every page, download and socket of one asks here."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import Http404, HttpRequest

from core.prepared import first, prepared
from tables import hooks
from tables.models import Seat, Table


@prepared
def _by_code(code: str) -> QuerySet[Table]:
    return Table.objects.filter(code=code).defer("snapshot")


@prepared
def _seat_ids(table_id: int, user_id: int) -> QuerySet[Seat, int]:
    return Seat.objects.filter(table=table_id, user=user_id).values_list("pk", flat=True)


def is_seated(request: HttpRequest, table: Table) -> bool:
    return request.user.pk is not None and bool(_seat_ids(table.pk, request.user.pk))


def is_private(table: Table) -> bool:
    """A practice table is unlisted too, but its owner may pass its address on."""
    return not table.listed and table.practice_owner_id is None


def may_watch(request: HttpRequest, table: Table) -> bool:
    if not is_private(table) or is_seated(request, table):
        return True
    return any(is_invited(request, table) for is_invited in hooks.invitation_checks)


def visible_table(request: HttpRequest, code: str) -> Table:
    """To somebody who is not invited, a private table does not exist."""
    table = first(_by_code(code))
    if table is None or not may_watch(request, table):
        raise Http404("There is no such table.")
    return table


class Knock(NamedTuple):
    """A socket that asks for a table."""

    code: str
    user_id: int | None
    as_request: Callable[[], HttpRequest]


def admit(knocks: Sequence[Knock]) -> list[int | None]:
    """Each one's table id, if they may watch it."""
    found = Table.objects.only("code", "listed", "practice_owner")
    tables = found.in_bulk({one.code for one in knocks}, field_name="code")
    private = [table for table in tables.values() if is_private(table)]
    seated = set(Seat.objects.filter(table__in=private).values_list("table", "user"))

    def lets_in(table: Table, knock: Knock) -> bool:
        is_free = not is_private(table) or (table.pk, knock.user_id) in seated
        return is_free or may_watch(knock.as_request(), table)

    return [
        table.pk if (table := tables.get(one.code)) and lets_in(table, one) else None
        for one in knocks
    ]
