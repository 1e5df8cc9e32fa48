"""What the server does by itself: bots' moves, timeouts, new hands, and fresh clocks."""

from random import Random
from typing import NamedTuple

from blackjack import engine, views
from blackjack.bots import choose_move
from blackjack.commands import Action, Move, StartHand
from blackjack.randomness import mix
from blackjack.shoe import ShuffledShoe
from tables.live import timing
from tables.live.orders import Control, TableOrder
from tables.live.state import Live


class Attendance(NamedTuple):
    present: frozenset[int] = frozenset()
    outage_at: int = 0
    slow_at: int = 0  # when a process last kept a player waiting for long
    # Every process has dealt with the sockets and moves that reached it by then. None: by now.
    heard_until: int | None = None

    def joined_with(self, other: "Attendance") -> "Attendance":
        heard = [at for at in (self.heard_until, other.heard_until) if at is not None]
        return Attendance(
            self.present | other.present,
            max(self.outage_at, other.outage_at),
            max(self.slow_at, other.slow_at),
            min(heard, default=None),
        )

    def has_heard(self, moment: int) -> bool:
        return self.heard_until is None or self.heard_until >= moment

    def may_miss_somebody(self, due: int, now: int) -> bool:
        """Whoever is missing may have come unreported, or be held up on their way."""
        return not self.has_heard(due) or self.slow_at > max(0, now - timing.RECONNECT_MS)


class Thought(NamedTuple):
    """What an expert has said of its turn. With neither part, an ordinary bot plays it."""

    move: Move | None = None
    is_coming: bool = False


NO_THOUGHT = Thought()


def awaited_expert(live: Live, now: int) -> int | None:
    """The seat of an expert whose turn it is, until it is late."""
    if not live.setup.has_experts:
        return None
    turn, due = engine.decision(live.table), timing.due(live)
    if turn is None or due is None or now >= due + timing.EXPERT_PATIENCE_MS:
        return None
    return turn.seat if turn.seat in live.setup.bots and not live.is_played_for(turn.seat) else None


def humans_in(live: Live) -> set[int]:
    return {seat for seat in live.setup.humans if engine.is_playing(live.table, seat)}


def needs_restart(live: Live, outage_at: int) -> bool:
    if not live.setup.humans or timing.due(live) is None:
        return False
    return outage_at > max(live.restarted_at, live.clock_started - timing.RECONNECT_MS)


def due_order(
    live: Live, now: int, attendance: Attendance, thought: Thought = NO_THOUGHT
) -> TableOrder | None:
    """None if there is nothing to do yet."""
    if needs_restart(live, attendance.outage_at):
        return Control.RESTART
    due = timing.due(live)
    if due is None or now < due:
        return None
    turn = engine.decision(live.table)
    if turn is None:
        return _next_hand(live, now, attendance)
    if turn.seat in live.setup.bots and not live.is_played_for(turn.seat):
        return None if thought.is_coming else thought.move or _bot_move(live, turn.seat)
    if not live.is_played_for(turn.seat):
        if attendance.slow_at > live.deadline - timing.full_clock(live.table):
            return Control.RESTART  # The server used up some of this clock.
        if not attendance.has_heard(due):
            return None  # Their move may be in a process that is behind, or has just died.
    return Move(turn.seat, Action.TIMEOUT)


def _next_hand(live: Live, now: int, attendance: Attendance) -> StartHand | None:
    playing = humans_in(live)
    missing = playing - attendance.present - live.sitting_out
    if missing and (now < live.hold_until or attendance.may_miss_somebody(live.deadline, now)):
        return None
    return StartHand(frozenset(missing | (live.sitting_out & playing)))


def bot_dice(live: Live) -> Random:
    """Keyed, so that two processes agree on the move and no opponent can foresee it."""
    assert isinstance(live.table.shoe, ShuffledShoe)
    return Random(mix(live.table.shoe.key, ["bot", live.turn_seq]))


def _bot_move(live: Live, seat: int) -> Move:
    table, dice = live.table, bot_dice(live)
    return choose_move(table.rules, views.see_table(table), views.see_own(table, seat), dice)
