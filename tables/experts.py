"""Expert bots think in another process. Their moves are logged like any other."""

from blackjack import engine
from blackjack.commands import MoveSyntaxError, RefusedError
from core import clock
from tables import hooks
from tables.live import dealer
from tables.live.state import Live


def consult(live: Live) -> dealer.Thought:
    """It never waits for the answer, but it does use the database."""
    seat = dealer.awaited_expert(live, clock.milliseconds())
    if seat is None:
        return dealer.NO_THOUGHT
    try:
        thought = next((ask(live, seat) for ask in hooks.experts), dealer.NO_THOUGHT)
        if thought.move:
            engine.apply(live.table, thought.move)
    except (MoveSyntaxError, RefusedError):
        return dealer.NO_THOUGHT  # No mistake of an expert's may stop the table.
    return thought
