"""The odds of an endless shoe, in which every card is as likely as in a fresh one (A2).

A card is its value, with the ace as 1. The dealer has six *finals*: 17 to 21, and bust. A holding
has seven *endings*: bust, 16 or less, and 17 to 21.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from analysis.arrays import Array
from blackjack.cards import Total

VALUES = range(1, 11)
CARD_ODDS = np.array([1] * 9 + [4]) / 13
DRAWS = tuple(zip(VALUES, CARD_ODDS.tolist(), strict=True))
FINALS, ENDINGS = 6, 7
BUST = Total(22, False)
# By up card.
DEALER_BLACKJACK = np.array([4] + [0] * 8 + [1]) / 13
# What each ending wins against each final, for a stake of 1.
WINS = np.array(
    [[-1] * FINALS] + [[*np.sign(points - np.arange(17, 22)), 1] for points in range(16, 22)],
    dtype=float,
)

Better: TypeAlias = Callable[[Array, Array], Array]


@cache
def plus(total: Total, card: int) -> Total:
    hard = total.points - 10 * total.soft + card
    if hard > 21:
        return BUST
    soft = (total.soft or card == 1) and hard <= 11
    return Total(hard + 10 * soft, soft)


def total_of(cards: Sequence[int]) -> Total:
    total = Total(0, False)
    for card in cards:
        total = plus(total, card)
    return total


def ending(total: Total) -> int:
    return 0 if total.points > 21 else max(1, total.points - 15)


@cache
def endings_after(total: Total, cards: int = 1) -> Array:
    """The odds of each ending after exactly this many more cards."""
    if not cards:
        return np.array(np.arange(ENDINGS) == ending(total), dtype=float)
    return CARD_ODDS @ np.array([endings_after(plus(total, card), cards - 1) for card in VALUES])


@cache
def dealer_finals(hit_soft_17: bool) -> Array:
    """[up card, final], once the dealer is known to have no blackjack."""

    @cache
    def finals(total: Total) -> Array:
        if total.points > 17 or (total.points == 17 and not (total.soft and hit_soft_17)):
            return np.array(np.arange(FINALS) == total.points - 17, dtype=float)
        return CARD_ODDS @ np.array([finals(plus(total, card)) for card in VALUES])

    rows = []
    for up in VALUES:
        dealt = [(total_of((up, hole)), odds) for hole, odds in DRAWS]
        row = np.sum([odds * finals(total) for total, odds in dealt if total.points < 21], axis=0)
        rows.append(row / row.sum())
    return np.array(rows)


# Every total comes after all that a card can turn it into.
_TOTALS = [
    *(Total(points, False) for points in range(22, 10, -1)),
    *(Total(points, True) for points in range(21, 10, -1)),
    *(Total(points, False) for points in range(10, 1, -1)),
]
ROW = {total: row for row, total in enumerate(_TOTALS)}
_NEXT = np.array(
    [np.bincount([ROW[plus(t, card)] for card in VALUES], CARD_ODDS, len(ROW)) for t in _TOTALS]
)


def hitting(standing: Array, better: Better) -> Array:
    """By `ROW`, the worth of taking a card and then hitting or standing as is best.

    `standing` has the worth of each ending on its first axis. At 21 or more, it is what is given.
    """
    shape, odds = standing.shape[1:], _NEXT.astype(standing.dtype)
    hit, best = np.empty((2, len(ROW), *shape), standing.dtype)
    flat = best.reshape(len(ROW), -1)
    for row, total in enumerate(_TOTALS):
        stand = standing[ending(total)]
        hit[row] = stand if total.points >= 21 else (odds[row, :row] @ flat[:row]).reshape(shape)
        best[row] = better(stand, hit[row])
    return hit


def hitting_with_a_swap(standing: Array, spent: Array) -> Array:
    """As `hitting`, if the card just drawn may be swapped. `spent` is without that Power Chip."""
    hit, best = spent.copy(), np.empty_like(spent)
    for row, total in enumerate(_TOTALS):
        if total.points < 21:
            hit[row] = 0
            for after in np.flatnonzero(_NEXT[row]):
                over = _TOTALS[after].points >= 21
                worth = best[after] if over else np.maximum(best[after], spent[row])
                hit[row] += float(_NEXT[row, after]) * worth
        best[row] = np.maximum(standing[ending(total)], hit[row])
    return hit
