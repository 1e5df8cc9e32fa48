"""Whole tables on the real engine."""

from collections.abc import Callable, Iterator
from random import Random
from typing import TypeAlias

from blackjack import engine
from blackjack.bots import choose_move
from blackjack.chips import halves
from blackjack.commands import Command, Move, StartHand
from blackjack.rules import Rules
from blackjack.shoe import first_shoe
from blackjack.table.state import Table
from blackjack.view_types import OwnView, SeatView, TableView
from blackjack.views import see_centre, see_own, see_seats

Chooser: TypeAlias = Callable[[Rules, TableView, OwnView, Random], Move]


def opened(rules: Rules, dice: Random, cut: int = 1) -> Table:
    stacks = [halves(rules.chips)] * rules.table_size
    shoe, button = first_shoe(dice.randbytes(32), rules), dice.randint(1, rules.table_size)
    return engine.open_table(rules, stacks, shoe, cuts=[cut], button=button)


def play(
    table: Table, dice: Random, choosers: dict[int, Chooser] | None = None
) -> Iterator[tuple[Command, Table]]:
    """Each command and the table after it. A seat with no chooser is an ordinary bot."""
    seats: dict[int, SeatView] = {}
    seen = None
    while not table.over:
        command: Command = StartHand()
        if hand := table.open_hand:
            seats |= {seat["seat"]: seat for seat in see_seats(table, seen)}
            view: TableView = {**see_centre(table), "seats": list(seats.values())}
            choose = (choosers or {}).get(hand.box.seat, choose_move)
            command, seen = choose(table.rules, view, see_own(table, hand.box.seat), dice), table
        table, _ = engine.apply(table, command)
        yield command, table
