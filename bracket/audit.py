"""Recomputing seatings, advancement and draws."""

import math
from collections.abc import Iterator

from django.db.models import Q
from django.db.models.functions import Coalesce

from blackjack import lots
from blackjack.randomness import Stream
from bracket.models import Arrivals, Berth, Draw, Round, Session
from bracket.rounds import draws, fates, feeders, seat_cards, seating
from core import bulk
from tables.models import Seat


def problems() -> Iterator[str]:
    for draw in Draw.objects.filter(held_at__isnull=False).select_related("round__bracket"):
        yield from (f"{draw.bracket}, {draw}: {problem}" for problem in _draw_problems(draw))
    seated = Arrivals.objects.values("session__round")
    for round_ in Round.objects.filter(pk__in=seated).select_related("bracket"):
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
    owners = seated.values_list(Coalesce("replaces__number", "entrant__number"), flat=True)
    if not set(owners) <= winners:
        yield "somebody has a wildcard seat without having been drawn"


def _tickets_follow_from_tables(draw: Draw) -> bool:
    held = {holder.id: holder.tickets for holder in draws.holders(draw)}
    earned = {holder.id: holder.tickets for holder in feeders.holders(draw.round)}
    granted = draw.bracket.entrants.filter(extra_tickets__gt=0)
    extra = dict(granted.values_list("number", "extra_tickets"))  # Some may have come since.
    # Since the draw, a holder may have left, or moved up for somebody who was disqualified.
    changed = Q(entrant__withdrawn=True) | Q(entrant__disqualified=True) | ~Q(goes="")
    excused = Berth.objects.filter(changed, round__in=feeders.feeders(draw.round))
    known = earned.keys() | set(excused.values_list("entrant__number", flat=True))
    return held.keys() <= known and all(
        0 <= tickets - held.get(number, -math.inf) <= extra.get(number, 0)
        for number, tickets in earned.items()
    )


def _round_problems(round_: Round) -> Iterator[str]:
    berths = round_.berths.filter(match__session__playoff=0)
    by_place = (
        berths.exclude(route=Berth.Route.WILDCARD_SEAT) if round_.number > 1 else berths.none()
    )
    unearned = by_place.filter(Q(came_from=None) | Q(came_from__goes=""), replaces=None)
    owners = feeders.qualified(round_).values("entrant")
    unearned |= by_place.exclude(replaces=None).exclude(replaces__in=owners)
    for number in unearned.values_list("entrant__number", flat=True):
        yield f"entrant {number} did not earn their seat"
    for session in round_.sessions.filter(arrivals__isnull=False):
        if not _is_seated_by_its_seed(session):
            yield "its tables are not those that its seed draws"
    yield from _result_problems(round_)
    for lot in round_.lots.all():
        order = [lots.Candidate(*row) for row in lot.rows]
        if lots.draw_order(Stream(bytes.fromhex(lot.seed), lot.label), order) != order:
            yield f"the lot “{lot.label}” is not what its seed draws"


def _is_seated_by_its_seed(session: Session) -> bool:
    if not seat_cards.follow_from_seed(session):
        return False
    tables = seating.drawn_tables(session, feeders.arrivals_of(session))
    drawn = [set(table) for table in tables if table]
    stored: dict[int, set[int]] = {
        spot: set() for (spot,) in bulk.fetch(session.matches.all(), "spot")
    }
    by_lot = Berth.objects.filter(match__session=session, moved="")
    for spot, number in bulk.fetch(by_lot, "match__spot", "entrant__number"):
        stored[spot].add(number)
    if session.status == Session.Status.SEATING:
        del drawn[len(stored) :]
    return len(stored) == len(drawn) and all(map(set.issubset, stored.values(), drawn))


def _result_problems(round_: Round) -> Iterator[str]:
    berths = fates.played(round_)
    seats = Seat.objects.filter(table__match__round=round_)
    rows = bulk.fetch(seats, "table__match__number", "entrant", "place", "half_chips")
    logged = {(row[0], row[1]): tuple(row[2:]) for row in rows}
    due = fates.work_out(round_, berths).fates
    for one in berths:
        stored = (one.place, one.half_chips)
        if logged.get((one.table, one.entrant), stored) != stored:
            yield f"entrant {one.entrant} has another place than table {one.table}, or stack"
        if one.fate != due[one.pk]:
            yield f"entrant {one.entrant}'s seat or tickets do not follow from table {one.table}"
