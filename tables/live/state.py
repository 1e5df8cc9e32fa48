"""Times here are milliseconds since 1970."""

from typing import NamedTuple

from blackjack.events import Event
from blackjack.records import often_replaced
from blackjack.table.state import Table
from tables.live.orders import TableOrder


class Setup(NamedTuple):
    """What never changes once play has begun."""

    table_id: int = 0
    page: str = ""
    pace: float = 1
    humans: frozenset[int] = frozenset()
    bots: frozenset[int] = frozenset()
    has_experts: bool = False  # Its bots' moves come from `tables.experts`.


@often_replaced
class Live(NamedTuple):
    setup: Setup
    table: Table
    seq: int
    turn_seq: int  # the step that opened the present decision
    clock_started: int
    deadline: int  # of the decision, or of the pause between hands
    restarted_at: int
    hold_until: int = 0  # after an outage, the next hand waits this long for missing players
    paused_at: int | None = None
    abandoned: bool = False
    sitting_out: frozenset[int] = frozenset()
    # In this hand: who made a move, and who let a clock run out. Then who did only that last hand.
    moved: frozenset[int] = frozenset()
    timed_out: frozenset[int] = frozenset()
    idle: frozenset[int] = frozenset()
    # Of those who sit out: who stays out even after making a move, and who can never come back.
    staying_out: frozenset[int] = frozenset()
    barred: frozenset[int] = frozenset()

    @property
    def ended(self) -> bool:
        return self.abandoned or self.table.over

    def is_played_for(self, seat: int) -> bool:
        """Nobody waits for this seat's clock: it has been given up, or its owner is barred."""
        return seat in self.barred or self.table.main.players[seat - 1].forfeiting


class Step(NamedTuple):
    order: TableOrder
    at: int
    events: list[Event]
    live: Live  # after the order

    @property
    def ends_a_hand(self) -> bool:
        return self.live.table.open_hand is None and self.live.turn_seq == self.live.seq
