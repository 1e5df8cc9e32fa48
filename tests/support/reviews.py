"""Finished tables to review, and to try again."""

from random import Random

from django.db import transaction

from blackjack import engine, views
from blackjack.bots import choose_move
from blackjack.commands import StartHand
from core import clock
from tables import control
from tables.live import steps
from tests.support.finished_tables import play_out
from tests.support.tables import begin, make_table, seat_in_order, stack_shoes, state_of

# With no amounts to compare, a review is quick.
ONE_BET = {"min_bet": 100, "max_bet": 100}


def thrown_away(monkeypatch, users, bots=0):
    """One hand. Seat 1 hits a 20 and busts, and seat 2 wins."""
    with transaction.atomic():
        seat_in_order(monkeypatch)
        stack_shoes(monkeypatch, "TS TH 9D KS 8H 8D 5C")
        table = begin(make_table(users, bots, "cruise", hands=1, **ONE_BET))
        play_out(table, ["1 bet 100", "2 bet 100", "1 hit", "2 stand"])
    return table


def play_as_bots(table, seed=1, choose=choose_move):
    """Every seat, to the end."""
    live, run, dice = state_of(table), [], Random(seed)
    while not live.ended:
        game, turn = live.table, engine.decision(live.table)
        seen = turn and (views.see_table(game), views.see_own(game, turn.seat))
        order = choose(game.rules, *seen, dice) if seen else StartHand()
        run.append(steps.advance(live, order, clock.milliseconds()))
        live = run[-1].live
    with transaction.atomic():
        assert control.store(run)
    table.refresh_from_db()
    return table
