"""Feeding a round's results to `advancing.decide`, and storing what it says."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import Count, QuerySet

from blackjack.table.state import FORFEITS, Exit
from bracket.models import Berth, Round
from bracket.rounds import advancing, dealing, tie_lots
from bracket.rounds.advancing import Fate, Finisher, PlayedTable
from core import bulk

LEADERS_LOT = "leaders"


class Played(NamedTuple):
    """A berth, as far as its fate depends on it."""

    pk: int
    session: int
    table: int
    entrant: int  # by number
    place: int | None
    out: str
    half_chips: int | None
    disqualified: bool
    fate: Fate  # as stored


class Outcome(NamedTuple):
    fates: dict[int, Fate]  # by berth id
    lots: list[tie_lots.Drawn]


def stand_alone(round_: Round, matches: Collection[int]) -> bool:
    """Whether these can be decided without the round's other tables, as a large one needs."""
    if round_.status == Round.Status.FINISHED:
        return not (round_.leaders or round_.is_sold)
    at_these = Berth.objects.filter(match__in=matches).values("entrant")
    elsewhere = round_.berths.filter(entrant__in=at_these).exclude(match__in=matches)
    return not (round_.is_sold and elsewhere.exists())


def largest_table(round_: Round) -> int:
    if round_.is_sold and round_.status != Round.Status.FINISHED:  # A full one may yet come.
        return round_.table_rules.table_size
    if not (dealing.of(round_.bracket).uses_score_sheets or round_.has_sessions):
        # Players are dealt round the tables from the first, and nothing moves them.
        first = round_.matches.filter(number=1).order_by()
        return Berth.objects.filter(match__in=first).count()
    tables = round_.matches.filter(session__playoff=0)
    sizes = tables.annotate(size=Count("berths")).order_by("-size")
    return sizes.values_list("size", flat=True).first() or 0


def table_terms(round_: Round) -> advancing.Terms:
    """Those of a leaderboard that is still open."""
    cuts = round_.cuts[: 1 + round_.runners_up]
    return advancing.Terms(cuts, largest_table(round_), () if round_.leaders else None)


def played(round_: Round, matches: Collection[int] | None = None) -> list[Played]:
    """At its finished tables, or at those of them with these ids. A playoff is not one of them."""
    berths = round_.berths.filter(match__finished=True, match__session__playoff=0)
    return _load(berths if matches is None else berths.filter(match__in=matches))


def _load(berths: QuerySet[Berth]) -> list[Played]:
    columns = ("pk", "match__session", "match__number", "entrant__number", "place", "out")
    rows = bulk.fetch(berths, *columns, "half_chips", "entrant__disqualified", *Fate._fields)
    return [Played._make([*row[:-3], Fate(row[-3], row[-2], bool(row[-1]))]) for row in rows]


def _tables(round_: Round, berths: Sequence[Played]) -> list[PlayedTable]:
    seeds = {pk: bytes.fromhex(seed) for pk, seed in round_.sessions.values_list("pk", "seed")}
    finishers: defaultdict[tuple[int, int], list[Finisher]] = defaultdict(list)
    for one in berths:
        finisher = Finisher(one.entrant, one.place or 0, one.out in FORFEITS, one.half_chips or 0)
        finishers[one.session, one.table].append(finisher)
    return [PlayedTable(table, own, seeds[session]) for (session, table), own in finishers.items()]


def board(round_: Round, berths: Sequence[Played] | None = None) -> advancing.Board:
    scores = advancing.best_scores(_tables(round_, played(round_) if berths is None else berths))
    cut = len(scores) if round_.is_final else round_.leaders  # In a last round, equals share.
    return advancing.leaderboard(scores, cut, list(playoffs(round_).values()))


def playoffs(round_: Round) -> dict[int, advancing.Playoff]:
    """By their number, in order."""
    berths = round_.berths.filter(match__session__playoff__gt=0)
    numbers = dict(round_.sessions.filter(playoff__gt=0).values_list("pk", "playoff"))
    unfinished = round_.matches.filter(finished=False, session__in=list(numbers))
    open_ones = {numbers[pk] for pk in unfinished.values_list("session", flat=True)}
    groups: defaultdict[int, list[Played]] = defaultdict(list)
    for one in _load(berths) if numbers else ():
        groups[numbers[one.session]].append(one)
    return {
        number: _playoff(own, is_over=number not in open_ones)
        for number, own in sorted(groups.items())
    }


def _playoff(berths: Sequence[Played], *, is_over: bool) -> advancing.Playoff:
    is_one_table = len({one.table for one in berths}) == 1
    merits = {
        one.entrant: (
            one.out in FORFEITS,
            (one.place if is_one_table else -(one.half_chips or 0)) or 0,
        )
        for one in berths
    }
    ranks = advancing.shared_places(merits) if is_over else None
    return advancing.Playoff(set(merits), ranks, is_one_table)


def work_out(round_: Round, berths: Sequence[Played]) -> Outcome:
    tables, terms, drawn = _tables(round_, berths), table_terms(round_), []
    if round_.leaders and round_.status == Round.Status.FINISHED:
        candidates = board(round_, berths).candidates
        if round_.is_final:
            terms = terms._replace(leaders={one.id for one in candidates if one.rank == 1})
        else:
            title = f"The last seats from the leaderboard of the {round_}"
            lot = tie_lots.draw(round_, LEADERS_LOT, title, candidates, round_.leaders)
            terms, drawn = terms._replace(leaders=set(lot.chosen)), [lot] * lot.splits_equals
    fates, by_lot = advancing.decide(tables, terms)
    for number, _, seed in tables:
        if number in by_lot:
            seats = sum(bool(fate.goes) for fate in fates[number].values())
            title = f"Who moves up at {_table_name(round_, number)} of the {round_}"
            drawn.append(tie_lots.Drawn(f"lot-{number}", title, seed.hex(), by_lot[number], seats))
    return Outcome({one.pk: fates[one.table][one.entrant] for one in berths}, drawn)


def _table_name(round_: Round, number: int) -> str:
    if round_.has_sessions or round_.bracket.table_names:
        return round_.matches.get(number=number).name
    return f"table {number}"


def refresh(round_: Round, changed: Collection[int] | None = None) -> None:
    """After the results of these matches have changed; or of any.

    Somebody who was disqualified later keeps a seat that they had, but gains no new one.
    """
    berths = played(
        round_, changed if changed is not None and stand_alone(round_, changed) else None
    )
    while True:
        fates, drawn = work_out(round_, berths)
        barred = {
            one.pk
            for one in berths
            if one.disqualified and fates[one.pk].goes not in ("", one.fate.goes)
        }
        if not barred:
            break
        Berth.objects.filter(pk__in=barred).update(out=Exit.DISQUALIFIED)
        berths = [
            one._replace(out=Exit.DISQUALIFIED) if one.pk in barred else one for one in berths
        ]
    rows = [(one.pk, *fates[one.pk]) for one in berths if fates[one.pk] != one.fate]
    bulk.update(Berth, Fate._fields, rows)
    for one in berths:  # A later seat follows from whichever of their tables now counts.
        if fates[one.pk].counts and not one.fate.counts:
            later = Berth.objects.filter(came_from__round=round_, entrant__number=one.entrant)
            later.update(came_from=one.pk)
    labels = [LEADERS_LOT, *{f"lot-{one.table}" for one in berths}]
    tie_lots.keep(round_, drawn, instead_of=labels)


def pass_over_the_disqualified(round_: Round, berths: QuerySet[Berth]) -> None:
    """At these berths' finished tables, the next-placed players move up."""
    barred = berths.filter(match__finished=True, entrant__disqualified=True)
    matches = set(barred.values_list("match", flat=True))
    Berth.objects.filter(pk__in=bulk.keys(barred.exclude(out__in=FORFEITS))).update(
        out=Exit.DISQUALIFIED
    )
    refresh(round_, matches)
