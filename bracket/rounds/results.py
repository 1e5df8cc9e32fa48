"""Taking in tables' results, and working out who goes on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from blackjack.table.state import FORFEITS, Exit
from bracket.models import Berth, Entrant, Match, Round
from bracket.rounds import advancing, dealing, feeders
from core import bulk
from tables.models import Seat, Table

_FROM_A_TABLE = ["seat", "place", "out", "half_chips", "came", "goes", "tickets"]
RESULT_FIELDS = [*_FROM_A_TABLE, "left_after", "tiebreak_place"]


class Result(NamedTuple):
    """Of an online table, ready to store."""

    match_id: int
    berths: list[bulk.Row]
    new_values: list[bulk.Row]


class _Finish(NamedTuple):
    seat: int | None
    place: int
    out: str
    half_chips: int | None
    came: bool


def unclaimed() -> QuerySet[Match]:
    """Online matches whose table has finished, or that had nobody to seat."""
    nobody = Q(table=None) & dealing.SCORED_BY_THE_SITE
    return Match.objects.filter(Q(table__status=Table.Status.FINISHED) | nobody, finished=False)


def read(round_: Round) -> Iterator[list[Result]]:
    """The unclaimed results, a batch at a time. They hold until somebody is disqualified."""
    matches = bulk.fetch(
        unclaimed().filter(round=round_).order_by("number"), "pk", "number", "table"
    )
    largest = largest_table(round_) if matches else 0
    for batch in bulk.batches(matches, players_each=round_.table_rules.table_size):
        seats = Seat.objects.filter(table__in=[table for _, _, table in batch if table])
        berths = Berth.objects.filter(match__in=[pk for pk, _, _ in batch])
        at_table = _grouped(seats, "table", "entrant", "value", "number", *_Finish._fields[1:])
        of_entrant = ("entrant", "entrant__number", "entrant__value", "entrant__disqualified")
        in_match = _grouped(berths, "match", "pk", "out", *of_entrant)
        yield [
            Result(pk, *_result(round_, number, in_match[pk], at_table[table], largest))
            for pk, number, table in batch
        ]


def _grouped(rows: QuerySet[Seat] | QuerySet[Berth], *columns: str) -> dict[int, list[bulk.Row]]:
    groups = defaultdict(list)
    for first, *rest in bulk.fetch(rows, *columns):
        groups[first].append(rest)
    return groups  # type: ignore[return-value]


def _result(
    round_: Round, table: int, berths: list[bulk.Row], seats: list[bulk.Row], largest: int
) -> tuple[list[bulk.Row], list[bulk.Row]]:
    seated = {number: (value, _Finish(*rest)) for number, value, *rest in seats}
    finishes, new_values = [], list[bulk.Row]()
    for pk, out, entrant, number, value, disqualified in berths:
        given, finish = seated.get(number) or (
            value,
            _Finish(None, len(seats) + 1, out, None, False),
        )
        # Given after every later seed was committed to, so the server cannot have aimed at it.
        if given != value:
            new_values.append((entrant, given))
        if disqualified and finish.out not in FORFEITS:
            finish = finish._replace(out=Exit.DISQUALIFIED)
        finishes.append((pk, number, finish))
    finishers = [advancing.Finisher(n, one.place, one.out in FORFEITS) for _, n, one in finishes]
    fates = _fates(round_, table, finishers, largest)
    return [(pk, *finish, *fates[number]) for pk, number, finish in finishes], new_values


def claim(found: Sequence[Result]) -> None:
    """Store those that nobody else has stored since they were read."""
    matches = Match.objects.filter(pk__in=[one.match_id for one in found]).order_by()
    fresh = set(bulk.keys(matches.filter(finished=False)))
    found = [one for one in found if one.match_id in fresh]
    matches.update(finished=True)
    bulk.update(Berth, _FROM_A_TABLE, [row for one in found for row in one.berths])
    bulk.update(Entrant, ["value"], [row for one in found for row in one.new_values])


def berths_of(match: Match) -> list[Berth]:
    return list(match.berths.select_related("entrant__user").order_by("seat", "entrant__number"))


def largest_table(round_: Round) -> int:
    if not dealing.of(round_.bracket).uses_score_sheets:
        # Players are dealt round the tables from the first, and only a correction moves them.
        first = round_.matches.filter(number=1).order_by()
        return Berth.objects.filter(match__in=first).count()
    sizes = round_.matches.annotate(size=Count("berths")).order_by("-size")
    return sizes.values_list("size", flat=True).first() or 0


def fates_of(match: Match, berths: list[Berth], largest: int) -> dict[int, advancing.Fate]:
    finishers = [
        advancing.Finisher(berth.entrant.number, berth.place or 0, berth.forfeited)
        for berth in berths
    ]
    return _fates(match.round, match.number, finishers, largest)


def _fates(
    round_: Round, table: int, finishers: list[advancing.Finisher], largest: int
) -> dict[int, advancing.Fate]:
    return advancing.fates(finishers, round_.cuts, largest, feeders.lot(round_, f"lot-{table}"))


def store_result(match: Match, berths: list[Berth], largest: int) -> None:
    """Save berths that have their places, with where each goes next."""
    for berth in berths:
        if berth.entrant.disqualified and not berth.forfeited:
            berth.out = Exit.DISQUALIFIED
    fates = fates_of(match, berths, largest)
    for berth in berths:
        berth.goes, berth.tickets = fates[berth.entrant.number]
    rows = [(one.pk, *(getattr(one, name) for name in RESULT_FIELDS)) for one in berths]
    bulk.update(Berth, RESULT_FIELDS, rows)
    match.finished = True
    match.save(update_fields=["finished"])
