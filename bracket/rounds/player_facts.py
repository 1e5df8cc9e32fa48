"""What is stored about how players are doing, loaded for many at once in one query."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Subquery, TextField, When
from django.db.models.functions import Cast

from bracket.models import Berth, Entrant
from core.prepared import prepared
from tables.models import Seat

_OF_ENTRANT = (
    *("number", "checked_in", "disqualified", "withdrawn", "shares_first"),
    *("attempts", "extra_tickets", "session"),
)
_OF_BERTH = (
    *("round", "round__is_final", "match__finished", "place", "out", "goes", "tickets"),
    *("attempt", "counts"),
)


class Facts(NamedTuple):
    """An entrant, and one of their berths. Without a berth, `round` and what follows are None."""

    number: int
    checked_in: bool
    disqualified: bool
    withdrawn: bool
    shares_first: bool
    attempts: int
    extra_tickets: int
    session: int | None  # of their latest attempt
    round: int | None
    in_final: bool | None
    finished: bool | None
    place: int | None
    out: str | None
    goes: str | None
    tickets: int | None
    attempt: int | None
    counts: bool | None
    live_seat: int | None  # at an online table that has no result yet
    seated_since: bool = False  # in a later round
    in_tiebreak: bool = False
    waiting: bool = False  # Their latest attempt has had no seat.


def of_entrants(entrants: QuerySet[Entrant]) -> dict[int, Facts]:
    """By entrant id, each with the berth that they are playing, or else that counts."""
    return _latest(_with_berths(entrants))


def by_id(entrant_ids: Sequence[int]) -> dict[int, Facts]:
    """As `of_entrants`, and much quicker for one."""
    return _latest(_rows_by_id(entrant_ids))


def _with_berths(entrants: QuerySet[Entrant]) -> QuerySet[Entrant, Any]:
    return entrants.order_by("berths__round__number", "berths__pk").values_list(
        "pk", *_columns("", "berths__")
    )


@prepared
def _rows_by_id(entrant_ids: Sequence[int]) -> QuerySet[Entrant, Any]:
    return _with_berths(Entrant.objects.filter(pk__in=entrant_ids))


def _latest(rows: Iterable[tuple[Any, ...]]) -> dict[int, Facts]:
    """The rows come in order, so the last of an entrant's is where they were last seated."""
    chosen: dict[int, tuple[Any, ...]] = {}
    seated = set()
    for row in rows:
        pk, facts = row[0], Facts(*row[2:])
        if facts.attempt == facts.attempts or not facts.attempts:
            seated.add(pk)
        if pk not in chosen or facts.counts or not facts.finished:
            chosen[pk] = row
    found = _as_now(chosen.values())
    return found | {pk: found[pk]._replace(waiting=True) for pk in found.keys() - seated}


def of_berths(berths: QuerySet[Berth]) -> dict[int, Facts]:
    """By berth id."""
    later = Berth.objects.filter(
        entrant=OuterRef("entrant"), round__number__gt=OuterRef("round__number")
    )
    return _as_now(berths.values_list("pk", *_columns("entrant__", ""), Exists(later)))


def _columns(entrant: str, berth: str) -> list[Any]:
    """The table's summary, then the fields of `Facts`. Each argument is a path to its model."""
    table, playing = f"{berth}match__table", Q(**{f"{berth}match__finished": False})
    seat = Seat.objects.filter(table=OuterRef(table), entrant=OuterRef(f"{entrant}number"))
    return [
        # As text, so that it is parsed once a table and not once a seat.
        Case(When(playing, then=Cast(f"{table}__summary", TextField()))),
        *(entrant + name for name in _OF_ENTRANT),
        *(berth + name for name in _OF_BERTH),
        Case(When(playing, then=Subquery(seat.values("number")))),
    ]


def _as_now(rows: Iterable[tuple[Any, ...]]) -> dict[int, Facts]:
    """A berth learns who has left an online table only with its result. The table knows sooner."""
    found, parse = {}, cache(json.loads)
    for row in rows:
        facts = Facts(*row[2:])
        seat = facts.live_seat
        if seat and (summary := parse(row[1])) and (out := summary["seats"][seat - 1]["out"]):
            facts = facts._replace(out=out, in_tiebreak=seat in summary["tiebreak"])
        found[row[0]] = facts
    return found
