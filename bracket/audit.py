"""Recomputing seatings, advancement and draws."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import Q

from bracket.models import Berth, Draw, Match, Round
from bracket.rounds import draws, feeders, results, seating
from tables.models import Seat


def problems() -> Iterator[str]:
    for draw in Draw.objects.filter(held_at__isnull=False).select_related("round__bracket"):
        yield from (f"{draw.bracket}, {draw}: {problem}" for problem in _draw_problems(draw))
    for round_ in Round.objects.filter(arrivals__isnull=False).select_related("bracket"):
        yield from (f"{round_.bracket}, {round_}: {problem}" for problem in _round_problems(round_))


def _draw_problems(draw: Draw) -> Iterator[str]:
    held = draws.holders(draw)
    if draws.drawn_from_seed(draw, held) != draws.winners(draw):
        yield "its winners are not those that its seed draws"
    if draw.void_reason:
        return
    if not _tickets_follow_from_tables(draw):
        yield "its tickets are not those that the tables gave"
    seated = draw.round.berths.filter(route=Berth.Route.WILDCARD_SEAT)
    winners = {ticket.id for ticket in draws.winners(draw)}
    if not set(seated.values_list("entrant__number", flat=True)) <= winners:
        yield "somebody has a wildcard seat without having been drawn"


def _tickets_follow_from_tables(draw: Draw) -> bool:
    held = {holder.id: holder.tickets for holder in draws.holders(draw)}
    earned = dict(feeders.hopefuls(draw.round).values_list("entrant__number", "tickets"))
    # Since the draw, a holder may have left, or moved up for somebody who was disqualified.
    changed = Q(entrant__withdrawn=True) | Q(entrant__disqualified=True) | ~Q(goes="")
    excused = Berth.objects.filter(changed, round__in=feeders.feeders(draw.round))
    known = earned.keys() | set(excused.values_list("entrant__number", flat=True))
    return earned.items() <= held.items() and held.keys() <= known


def _round_problems(round_: Round) -> Iterator[str]:
    by_match: dict[int, list[Berth]] = defaultdict(list)
    for berth in round_.berths.select_related("entrant", "came_from").order_by("entrant__number"):
        by_match[berth.match_id].append(berth)
        earned = berth.route == Berth.Route.WILDCARD_SEAT or round_.number == 1
        if not earned and not (berth.came_from and berth.came_from.goes):
            yield f"entrant {berth.entrant.number} did not earn their seat"
    matches = list(round_.matches.all())
    drawn = [
        set(table) for table in seating.drawn_tables(round_, feeders.arrivals_of(round_)) if table
    ]
    stored = [
        {berth.entrant.number for berth in by_match[match.pk] if not berth.reseated}
        for match in matches
    ]
    if round_.status == Round.Status.SEATING:
        del drawn[len(stored) :]
    if len(stored) != len(drawn) or not all(map(set.issubset, stored, drawn)):
        yield "its tables are not those that its seed draws"
    largest = max(map(len, by_match.values()), default=0)
    for match in matches:
        if match.finished:
            yield from _match_problems(match, by_match[match.pk], largest)


def _match_problems(match: Match, berths: list[Berth], largest: int) -> Iterator[str]:
    places = dict(Seat.objects.filter(table=match.table_id).values_list("entrant", "place"))
    fates = results.fates_of(match, berths, largest)
    for berth in berths:
        number = berth.entrant.number
        if places.get(number, berth.place) != berth.place:
            yield f"entrant {number} has another place than table {match.number} gave them"
        if (berth.goes, berth.tickets) != fates[number]:
            yield f"entrant {number}'s seat or tickets do not follow from table {match.number}"
