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
    # Each connected seat, and when the process that holds its socket was last known to be alive.
    heard_at: dict[int, int]
    outage_at: int = 0


def humans_in(live: Live) -> set[int]:
    return {seat for seat in live.setup.humans if engine.is_playing(live.table, seat)}


def needs_restart(live: Live, outage_at: int) -> bool:
    if not live.setup.humans or timing.due(live) is None:
        return False
    return outage_at > max(live.restarted_at, live.clock_started - timing.RECONNECT_MS)


def due_order(live: Live, now: int, attendance: Attendance) -> TableOrder | None:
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
        return _bot_move(live, turn.seat)
    if attendance.heard_at.get(turn.seat, now) < due:
        return None  # Their process may have just died. Its next heartbeat, or none, will tell.
    return Move(turn.seat, Action.TIMEOUT)


def _next_hand(live: Live, now: int, attendance: Attendance) -> StartHand | None:
    playing = humans_in(live)
    missing = playing - attendance.heard_at.keys() - live.sitting_out
    if missing and now < live.hold_until:
        return None
    return StartHand(frozenset(missing | (live.sitting_out & playing)))


def _bot_move(live: Live, seat: int) -> Move:
    table = live.table
    assert isinstance(table.shoe, ShuffledShoe)
    # Keyed, so that two processes agree on the move and no opponent can foresee it.
    dice = Random(mix(table.shoe.key, ["bot", live.turn_seq]))
    return choose_move(table.rules, views.see_table(table), views.see_own(table, seat), dice)
