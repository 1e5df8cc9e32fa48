"""Applying an order. The same log always gives the same table, clocks included."""

from blackjack import engine
from blackjack.commands import Action, Command, Move, RefusedError, StartHand
from blackjack.events import Event
from blackjack.table.state import Table
from tables.live import timing
from tables.live.orders import Bar, Control, SitOut, TableOrder
from tables.live.state import Live, Setup, Step

BARRED = "You can no longer play at this table."


def begin(setup: Setup, table: Table, at: int) -> Live:
    deadline = at + round(setup.pace * timing.FIRST_HAND_MS)
    return Live(
        setup, table, seq=1, turn_seq=1, clock_started=at, deadline=deadline, restarted_at=at
    )


def advance(live: Live, order: TableOrder, at: int) -> Step:
    """Raises RefusedError if the order is not allowed now."""
    if live.ended:
        raise RefusedError("table_over", "This table has ended.")
    if isinstance(order, Control):
        after = _control(live, order, at)
    elif isinstance(order, SitOut):
        after = _sit_out(live, order)
    elif isinstance(order, Bar):
        after = bar(live, order.seat)
    elif live.paused_at is not None and isinstance(order, Move | StartHand):
        raise RefusedError("paused", "The director has paused this table.")
    else:
        return follow_engine(live, order, *engine.apply(live.table, order), at)
    return Step(order, at, [], after._replace(seq=live.seq + 1))


def bar(live: Live, seat: int) -> Live:
    if seat in live.barred:
        raise RefusedError("unchanged", "That seat is already barred.")
    return live._replace(barred=live.barred | {seat}, sitting_out=live.sitting_out | {seat})


def _check_not_barred(live: Live, seat: int) -> None:
    if seat in live.barred:
        raise RefusedError("barred", BARRED)


def check_fresh(live: Live, move: Move, seq: int) -> None:
    """A move counts only for the decision that its player saw."""
    _check_not_barred(live, move.seat)
    if not live.turn_seq <= seq <= live.seq:
        raise RefusedError("stale", "The table has moved on.")
    turn = engine.decision(live.table)
    if turn is None or turn.seat != move.seat or live.paused_at is not None:
        return  # `advance` gives the reason.
    if live.table.main.players[move.seat - 1].forfeiting:
        raise RefusedError("already_out", "You have left this table.")


def follow_engine(live: Live, command: Command, table: Table, events: list[Event], at: int) -> Step:
    """Set the clocks for what the engine has just done."""
    after = live._replace(table=table, seq=live.seq + 1)
    if isinstance(command, Move | StartHand):
        watching = timing.time_to_watch(live.setup.pace, events)
        deadline = live.deadline
        if not timing.clock_runs_on(live.table, table):
            deadline = at + timing.full_clock(table)
        after = after._replace(
            turn_seq=after.seq, clock_started=at + watching, deadline=deadline + watching
        )
    if isinstance(command, Move):
        after = _note_attention(after, command)
    return Step(command, at, events, after)


def _note_attention(live: Live, move: Move) -> Live:
    """Two hands in a row with every clock run out puts a player to sitting out (T10)."""
    if move.seat in live.setup.humans:
        if move.action is Action.TIMEOUT:
            live = live._replace(timed_out=live.timed_out | {move.seat})
        else:
            back = {move.seat} - live.staying_out
            live = live._replace(
                moved=live.moved | {move.seat}, sitting_out=live.sitting_out - back
            )
    if live.table.open_hand:
        return live
    idle = live.timed_out - live.moved
    return live._replace(
        sitting_out=live.sitting_out | (idle & live.idle),
        # Somebody else's tie-break is no hand of theirs, so it does not break the run.
        idle=idle | (live.idle - live.moved),
        moved=frozenset(),
        timed_out=frozenset(),
    )


def _sit_out(live: Live, order: SitOut) -> Live:
    _check_not_barred(live, order.seat)
    if not engine.is_playing(live.table, order.seat):
        raise RefusedError("already_out", "You have left this table.")
    if order.out == (order.seat in live.sitting_out):
        raise RefusedError("unchanged", f"You are {'already' if order.out else 'not'} sitting out.")
    seat, stays = {order.seat}, order.out and not order.until_move
    return live._replace(
        sitting_out=live.sitting_out ^ seat,
        staying_out=live.staying_out | seat if stays else live.staying_out - seat,
        idle=live.idle - seat,
    )


def _control(live: Live, order: Control, at: int) -> Live:
    if order is Control.ABANDON:
        return live._replace(abandoned=True)
    if order is Control.RESUME:
        if live.paused_at is None:
            raise RefusedError("unchanged", "This table is not paused.")
        frozen = at - live.paused_at
        return live._replace(
            paused_at=None,
            clock_started=live.clock_started + frozen,
            deadline=live.deadline + frozen,
        )
    if live.paused_at is not None:
        raise RefusedError("unchanged", "This table is already paused.")
    if order is Control.PAUSE:
        return live._replace(paused_at=at)
    back_by = at + timing.RECONNECT_MS
    clock = timing.full_clock(live.table)
    return live._replace(
        clock_started=at,
        deadline=back_by + clock if clock else at + timing.FIRST_HAND_MS,
        restarted_at=at,
        hold_until=back_by,
    )
