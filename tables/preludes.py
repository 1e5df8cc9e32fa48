"""A practice table may start in the middle of another table's game.

Its prelude is logged like any other play as the table begins, so replays, scripts and the audit
need know nothing of it.
"""

from typing import TypedDict

from tables.live import steps
from tables.live.orders import SitOut, read_order
from tables.live.state import Live, Step


class Prelude(TypedDict):
    """The seats are in order of entrant. It holds hidden values, and is as secret as the seed."""

    origin: str  # the other table's code, and the move that is played again
    button: int
    cards: str  # dealt before any of the table's own
    orders: list[str]  # as a log writes them
    score_to_beat: float | None


def play(prelude: Prelude, live: Live) -> list[Step]:
    """`live` is the table as it opened."""
    run, at = [], live.clock_started
    for text in prelude["orders"]:
        run.append(steps.advance(live, read_order(text), at))
        live = run[-1].live
    for seat in sorted(live.sitting_out - live.barred):  # Those timeouts were at the other table.
        run.append(steps.advance(live, SitOut(seat, out=False), at))
        live = run[-1].live
    return run
