"""Bots. They are given a seat's view and nothing else, so they cannot cheat."""

from random import Random

from blackjack.bots.betting import choose_bet
from blackjack.bots.playing import choose_play, keep_or_redraw
from blackjack.bots.race import read_race
from blackjack.commands import Action, Move
from blackjack.rules import Rules
from blackjack.view_types import OwnView, TableView


def choose_move(rules: Rules, table: TableView, own: OwnView, dice: Random) -> Move:
    """A legal move for the seat whose turn it is."""
    seat, options = own["seat"], own["options"]
    if "decline" in options:
        return Move(seat, Action.DECLINE)
    race = read_race(rules, table, seat)
    if "bet" in options:
        return choose_bet(race, options["bet"], dice)
    box, turn, up_card = (
        own["box"] or table["seats"][seat - 1]["box"],
        table["turn"],
        table["dealer"]["cards"][:1],
    )
    if not (options and box and turn and up_card and up_card[0]):
        raise ValueError(f"It is not seat {seat}'s turn.")
    cards = [card for card in box["hands"][turn["hand"]]["cards"] if card]
    if box["preview"]:
        return Move(seat, keep_or_redraw(rules, cards, box["preview"], up_card[0]))
    return choose_play(rules, race, box, cards, up_card[0], options)
