"""Bots. They are given a seat's view and nothing else, so they cannot cheat."""

from random import Random

from blackjack.commands import Move, parse_move
from blackjack.rules import Rules
from blackjack.view_types import OwnView, TableView


def choose_move(rules: Rules, table: TableView, own: OwnView, dice: Random) -> Move:
    options = own["options"]
    if "bet" in options:
        bet = options["bet"]
        return parse_move(own["seat"], f"bet {min(bet['max'], bet['min'] * dice.randint(1, 9))}")
    return parse_move(own["seat"], next(w for w in ("decline", "keep", "stand") if w in options))
