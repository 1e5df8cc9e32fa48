"""Taking in tables' results, and working out who goes on."""

from django.db.models import Count, Q, QuerySet

from blackjack.table.state import Exit
from bracket.models import Berth, Entrant, Match, Round
from bracket.rounds import advancing, dealing, feeders
from tables.models import Table

RESULT_FIELDS = ["seat", "place", "out", "half_chips", "came", "goes", "tickets"]
RESULT_FIELDS += ["left_after", "tiebreak_place"]


def unclaimed() -> QuerySet[Match]:
    """Online matches whose table has finished, or that had nobody to seat."""
    nobody = Q(table=None) & dealing.SCORED_BY_THE_SITE
    return Match.objects.filter(Q(table__status=Table.Status.FINISHED) | nobody, finished=False)


def claim_finished(round_: Round) -> None:
    matches = list(unclaimed().filter(round=round_).select_related("table"))
    largest = largest_table(round_) if matches else 0
    for match in matches:
        match.round = round_
        berths = berths_of(match)
        _copy_result(match, berths)
        store_result(match, berths, largest)


def berths_of(match: Match) -> list[Berth]:
    return list(match.berths.select_related("entrant__user").order_by("seat", "entrant__number"))


def _copy_result(match: Match, berths: list[Berth]) -> None:
    seats = {seat.entrant: seat for seat in match.table.seats.all()} if match.table else {}
    for berth in berths:
        seat = seats.get(berth.entrant.number)
        if seat is None:
            berth.place = len(seats) + 1
            continue
        berth.seat, berth.place, berth.out = seat.number, seat.place, seat.out
        berth.half_chips, berth.came = seat.half_chips, seat.came
        # Given after every later seed was committed to, so the server cannot have aimed at it.
        if seat.value != berth.entrant.value:
            Entrant.objects.filter(pk=berth.entrant_id).update(value=seat.value)


def largest_table(round_: Round) -> int:
    sizes = round_.matches.annotate(size=Count("berths")).order_by("-size")
    return sizes.values_list("size", flat=True).first() or 0


def fates_of(match: Match, berths: list[Berth], largest: int) -> dict[int, advancing.Fate]:
    finishers = [
        advancing.Finisher(berth.entrant.number, berth.place or 0, berth.forfeited)
        for berth in berths
    ]
    lot = feeders.lot(match.round, f"lot-{match.number}")
    return advancing.fates(finishers, match.round.cuts, largest, lot)


def store_result(match: Match, berths: list[Berth], largest: int) -> None:
    """Save berths that have their places, with where each goes next."""
    for berth in berths:
        if berth.entrant.disqualified and not berth.forfeited:
            berth.out = Exit.DISQUALIFIED
    fates = fates_of(match, berths, largest)
    for berth in berths:
        berth.goes, berth.tickets = fates[berth.entrant.number]
        berth.save(update_fields=RESULT_FIELDS)
    match.finished = True
    match.save(update_fields=["finished"])
