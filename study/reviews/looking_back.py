"""A decision at a finished table, as a position for the analysis board."""

import math
from itertools import takewhile

from blackjack.chips import as_number
from blackjack.commands import Move
from blackjack.events import Event
from core.errors import NotAllowedError
from study.positions import observing
from study.positions.position import Position
from study.reviews import stakes
from tables import history
from tables.live.orders import read_order
from tables.models import Table


def seat_that_moved(table: Table, seq: int) -> int | None:
    """None unless that line of a finished table's log is a decision."""
    logged = table.moves.filter(seq=seq).first() if table.status == Table.Status.FINISHED else None
    move = read_order(logged.order) if logged else None
    return move.seat if isinstance(move, Move) else None


def position_before(table: Table, seq: int) -> Position:
    """As the seat that made that move saw it."""
    if (seat := seat_that_moved(table, seq)) is None:
        raise NotAllowedError("That is no decision of a finished table.")
    events: list[Event] = []
    for step in takewhile(lambda step: step.live.seq < seq, history.all_steps(table)):
        game = step.live.table
        events = [*events, *step.events] if game.open_hand else []
    score = stakes.score_to_beat(table, stakes.standing_score(table.seats.get(number=seat)))
    score = score and as_number(math.floor(2 * score))
    return observing.seen_by(seat, table.format, game, events, score)
