"""Taking in the results of the tables that the site deals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Q, QuerySet

from blackjack.table.state import FORFEITS, Exit
from bracket.models import Berth, Entrant, Match, Round, Session
from bracket.rounds import advancing, dealing, fates
from bracket.rounds.advancing import PlayedTable
from core import bulk
from tables.models import Seat, Table

_FROM_A_TABLE = ["seat", "place", "out", "half_chips", "came", "goes", "tickets"]


class Result(NamedTuple):
    """Of an online table, ready to store."""

    match_id: int
    berths: list[bulk.Row]
    new_values: list[bulk.Row]
    needs_a_lot: bool


class _Finish(NamedTuple):
    seat: int | None
    place: int
    out: str
    half_chips: int | None
    came: bool


def unclaimed() -> QuerySet[Match]:
    """Online matches whose table has finished, or that had nobody to seat."""
    nobody = Q(table=None, session__status=Session.Status.STARTED) & dealing.SCORED_BY_THE_SITE
    return Match.objects.filter(Q(table__status=Table.Status.FINISHED) | nobody, finished=False)


def read(round_: Round) -> Iterator[list[Result]]:
    """The unclaimed results, a batch at a time. They hold until somebody is disqualified."""
    found = unclaimed().filter(round=round_).order_by("number")
    matches = bulk.fetch(found, "pk", "number", "table", "session__seed")
    if not matches:
        return
    terms = fates.table_terms(round_)
    for batch in bulk.batches(matches, players_each=round_.table_rules.table_size):
        seats = Seat.objects.filter(table__in=[row[2] for row in batch if row[2]])
        berths = Berth.objects.filter(match__in=[row[0] for row in batch])
        at_table = _grouped(seats, "table", "entrant", "value", "number", *_Finish._fields[1:])
        of_entrant = ("entrant", "entrant__number", "entrant__value", "entrant__disqualified")
        in_match = _grouped(berths, "match", "pk", "out", *of_entrant)
        yield [
            _result(
                pk,
                PlayedTable(number, (), bytes.fromhex(seed)),
                terms,
                in_match[pk],
                at_table[table],
            )
            for pk, number, table, seed in batch
        ]


def _grouped(rows: QuerySet[Seat] | QuerySet[Berth], *columns: str) -> dict[int, list[bulk.Row]]:
    groups = defaultdict(list)
    for first, *rest in bulk.fetch(rows, *columns):
        groups[first].append(rest)
    return groups  # type: ignore[return-value]


def _result(
    match_id: int,
    table: PlayedTable,
    terms: advancing.Terms,
    berths: list[bulk.Row],
    seats: list[bulk.Row],
) -> Result:
    seated = {number: (value, _Finish(*rest)) for number, value, *rest in seats}
    finishes, new_values = [], list[bulk.Row]()
    for pk, out, entrant, number, value, disqualified in berths:
        absent = (value, _Finish(None, len(seats) + 1, out, None, False))
        given, finish = seated.get(number, absent)
        # Given after every later seed was committed to, so the server cannot have aimed at it.
        if given != value:
            new_values.append((entrant, given))
        if disqualified and finish.out not in FORFEITS:
            finish = finish._replace(out=Exit.DISQUALIFIED)
        finishes.append((pk, number, finish))
    finishers = [advancing.Finisher(n, one.place, one.out in FORFEITS) for _, n, one in finishes]
    decided = advancing.decide([table._replace(finishers=finishers)], terms)
    own = decided.fates[table.number]
    rows: list[bulk.Row] = [(pk, *finish, *own[number][:2]) for pk, number, finish in finishes]
    return Result(match_id, rows, new_values, bool(decided.lots))


def claim(round_: Round, found: Sequence[Result]) -> None:
    """Store those that nobody else has stored since they were read."""
    matches = Match.objects.filter(pk__in=[one.match_id for one in found]).order_by()
    fresh = set(bulk.keys(matches.filter(finished=False)))
    found = [one for one in found if one.match_id in fresh]
    matches.update(finished=True)
    bulk.update(Berth, _FROM_A_TABLE, [row for one in found for row in one.berths])
    bulk.update(Entrant, ["value"], [row for one in found for row in one.new_values])
    if round_.leaders:
        round_.berths.filter(match__session__playoff__gt=0).update(tickets=0)
    if unsettled := [one.match_id for one in found if one.needs_a_lot or round_.is_sold]:
        fates.refresh(round_, unsettled)


def berths_of(match: Match) -> list[Berth]:
    return list(match.berths.select_related("entrant__user").order_by("seat", "entrant__number"))
