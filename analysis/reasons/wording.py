"""Moves and amounts as a sentence has them."""

from analysis.amounts import amount_of, kind_of
from blackjack.chips import as_text


def chips_text(chips: float) -> str:
    return as_text(round(2 * chips))


def sentence(move: str) -> str:
    words = doing(move)
    return words[0].upper() + words[1:]


def doing(move: str) -> str:
    amount = chips_text(amount_of(move) or 0)
    return {
        "bet": f"betting {amount}",
        "bet secret": f"betting {amount} in secret",
        "insure": f"insuring for {amount}",
        "decline": "declining insurance",
        "hit": "hitting",
        "stand": "standing",
        "double": f"doubling for {amount}",
        "double power": f"doubling for {amount} with a Power Chip",
        "split": "splitting",
        "surrender": "surrendering",
        "keep": "keeping the card",
        "redraw": "redrawing",
    }.get(kind_of(move), f"swapping card {move.split()[-1]}")
