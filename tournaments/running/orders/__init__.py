"""The director's orders, by name. `giving.give` carries one out."""

from collections.abc import Callable
from functools import partial

from tournaments.running.orders import (
    dealmaking,
    entrants,
    moving,
    rulings,
    seats,
    sessions,
    stopping,
    timing,
)
from tournaments.running.orders.order import Order, Target

ORDERS: dict[str, Callable[[Target], Order]] = {
    "start": timing.start,
    "end-sales": sessions.end_sales,
    "delay": timing.delay,
    "pause": timing.pause,
    "resume": timing.resume,
    "pause-table": partial(timing.switch_table, paused=True),
    "resume-table": partial(timing.switch_table, paused=False),
    "announce": rulings.announce,
    "ruling": rulings.ruling,
    "move": moving.move,
    "substitute": seats.substitute,
    "seats": seats.record_choices,
    "refund": entrants.refund,
    "tickets": entrants.tickets,
    "wishes": entrants.wishes,
    "refuse": rulings.refuse,
    "disqualify": rulings.disqualify,
    "cancel": stopping.cancel,
    "share": stopping.share,
    "deal": dealmaking.deal,
}
