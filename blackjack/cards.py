"""Cards are two letters, rank then suit: `AS`, `TD`."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

Card: TypeAlias = str

RANKS = "A23456789TJQK"
SUITS = "SHDC"
# The order is part of the published shuffle algorithm.
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
KNOCKOUT: Card = "KO"

# An ace counts 1 here; `total` decides when it is worth 11.
VALUE: dict[Card, int] = {card: min(RANKS.index(card[0]) + 1, 10) for card in DECK}


class Total(NamedTuple):
    points: int
    soft: bool


def total(cards: Iterable[Card]) -> Total:
    hard, has_ace = 0, False
    for card in cards:
        value = VALUE[card]
        hard += value
        has_ace |= value == 1
    soft = has_ace and hard <= 11
    return Total(hard + 10 * soft, soft)


def is_ace(card: Card) -> bool:
    return VALUE[card] == 1
