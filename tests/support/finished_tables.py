"""Playing a stored table without sockets."""

from blackjack.commands import StartHand, parse_move
from core import clock
from tables import control
from tables.live import steps
from tests.support.tables import state_of


def play_out(table, *hands):
    """Each hand is a list of "SEAT MOVE"."""
    live, run = state_of(table), []
    for moves in hands:
        orders = [parse_move(int(move[0]), move[2:]) for move in moves]
        for order in [StartHand(frozenset()), *orders]:
            run.append(steps.advance(live, order, clock.milliseconds()))
            live = run[-1].live
    assert control.store(run)
    table.refresh_from_db()
