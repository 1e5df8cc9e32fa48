"""Holding a Second Chance draw (B7)."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from blackjack import lots
from bracket.models import Bracket, Draw, Holders, Round, Winners
from bracket.rounds import feeders
from core import clock

SECONDS_AFTER_LAST_TICKET = 5


def standing_draw(round_: Round) -> Draw | None:
    return round_.draws.filter(void_reason="").first()


def voided_for_now(draws: Iterable[Draw]) -> list[Draw]:
    """Of these, each round's latest voided one, while that round waits for its new draw."""
    voided = (draw for draw in draws if draw.void_reason and draw.round.awaits_players)
    return list({draw.round_id: draw for draw in voided}.values())


def holders(draw: Draw) -> list[lots.Holder]:
    """As fixed when the draw was held, or else as they stand now."""
    if draw.held_at is None:
        return feeders.holders(draw.round)
    return [lots.Holder(*row) for row in Holders.objects.get(draw=draw.pk).rows]


def winners(draw: Draw) -> list[lots.DrawnTicket]:
    rows = Winners.objects.get(draw=draw.pk).rows if draw.held_at else ()
    return [lots.DrawnTicket(*row) for row in rows]


def drawn_from_seed(draw: Draw, held: list[lots.Holder]) -> list[lots.DrawnTicket]:
    return lots.draw_tickets(lots.draw_key(draw.seed_bytes, draw.seats, held), draw.seats, held)


def ticket_at(draw: Draw, held_at: datetime, order: int) -> datetime:
    """When that ticket comes up, if there is no further pause."""
    return held_at + draw.paused_for + timedelta(seconds=order * draw.seconds_per_ticket)


def shown_by(draw: Draw, held_at: datetime) -> datetime:
    """When those who watch have had time to take in the last ticket."""
    return ticket_at(draw, held_at, draw.seats) + timedelta(seconds=SECONDS_AFTER_LAST_TICKET)


def hold(draw: Draw, held: list[lots.Holder], drawn: list[lots.DrawnTicket]) -> None:
    assert draw.held_at is None
    Holders.objects.create(draw_id=draw.pk, rows=held)
    Winners.objects.create(draw_id=draw.pk, rows=drawn)
    draw.held_at = clock.now()
    draw.save(update_fields=["held_at"])


def pause(bracket: Bracket) -> None:
    """No more tickets come up until `resume`."""
    on_show = bracket.draws.filter(round__status=Round.Status.NEXT).exclude(held_at=None)
    on_show.filter(paused_at=None).update(paused_at=clock.now())


def resume(bracket: Bracket) -> None:
    for draw in bracket.draws.all():
        if draw.paused_at:
            draw.paused_for += clock.now() - draw.paused_at
            draw.paused_at = None
            draw.save(update_fields=["paused_at", "paused_for"])


def void(draw: Draw, reason: str) -> Draw:
    """The old draw stays public with its reason, and the new one has a seed of its own."""
    draw.void_reason = reason
    draw.save(update_fields=["void_reason"])
    return Draw.objects.create(bracket_id=draw.bracket_id, round=draw.round, seats=draw.seats)


def set_seats(round_: Round, seats: int) -> None:
    """Give a round so many wildcard seats, and a draw for them if it needs one."""
    if seats != round_.drawn:
        round_.drawn = seats
        round_.save(update_fields=["drawn"])
    draw = standing_draw(round_)
    if not seats or round_.fill != Round.Fill.DRAW:
        round_.draws.filter(void_reason="", held_at=None).delete()
    elif draw is None:
        Draw.objects.create(bracket_id=round_.bracket_id, round=round_, seats=seats)
    elif draw.held_at is None and draw.seats != seats:
        draw.seats = seats
        draw.save(update_fields=["seats"])
