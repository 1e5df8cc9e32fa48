"""What is stored about how players are doing, loaded for many at once in three queries at most."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from bracket.models import Berth, Entrant
from tables.models import Seat, Table

_OF_ENTRANT = ("number", "checked_in", "disqualified", "withdrawn", "shares_first")
_OF_BERTH = (
    *("round", "round__is_final", "match__table", "match__finished"),
    *("place", "out", "goes", "tickets"),
)


class Facts(NamedTuple):
    """An entrant, and one of their berths. Without a berth, `round` and what follows are None."""

    number: int
    checked_in: bool
    disqualified: bool
    withdrawn: bool
    shares_first: bool
    round: int | None
    in_final: bool | None
    table: int | None
    finished: bool | None
    place: int | None
    out: str | None
    goes: str | None
    tickets: int | None
    seated_since: bool = False  # in a later round
    in_tiebreak: bool = False


def of_entrants(entrants: QuerySet[Entrant]) -> dict[int, Facts]:
    """By entrant id, each with their latest berth."""
    rows = entrants.order_by("berths__round__number").values_list(
        "pk", *_OF_ENTRANT, *(f"berths__{name}" for name in _OF_BERTH)
    )
    latest = {row[0]: row for row in rows}.values()
    return _as_now(latest, Berth.objects.filter(entrant__in=entrants.order_by()))


def of_berths(berths: QuerySet[Berth]) -> dict[int, Facts]:
    """By berth id."""
    later = Berth.objects.filter(
        entrant=OuterRef("entrant"), round__number__gt=OuterRef("round__number")
    )
    fields = (*(f"entrant__{name}" for name in _OF_ENTRANT), *_OF_BERTH)
    return _as_now(berths.values_list("pk", *fields, Exists(later)), berths)


def _as_now(rows: Iterable[tuple[Any, ...]], berths: QuerySet[Berth]) -> dict[int, Facts]:
    """A berth learns who has left an online table only with its result. The table knows sooner."""
    found = {row[0]: Facts(*row[1:]) for row in rows}
    left = _who_has_left(berths.filter(match__finished=False))
    for pk, one in found.items() if left else ():
        if gone := left.get((one.table or 0, one.number)):
            found[pk] = one._replace(out=gone[0], in_tiebreak=gone[1])
    return found


def _who_has_left(berths: QuerySet[Berth]) -> dict[tuple[int, int], tuple[str, bool]]:
    """By table and entrant number: how, and whether a tie-break still needs them."""
    tables = Table.objects.filter(pk__in=berths.values("match__table"))
    summaries = {
        table: summary
        for table, summary in tables.values_list("pk", "summary")
        if any(seat["out"] for seat in summary.get("seats", ()))
    }
    seats = Seat.objects.filter(table__in=list(summaries)).values_list("table", "entrant", "number")
    return {
        (table, entrant): (out, seat in summaries[table]["tiebreak"])
        for table, entrant, seat in seats
        if seat and (out := summaries[table]["seats"][seat - 1]["out"])
    }
