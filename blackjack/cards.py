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
    values = [VALUE[card] for card in cards]
    hard = sum(values)
    if hard <= 11 and 1 in values:
        return Total(hard + 10, soft=True)
    return Total(hard, soft=False)


def is_ace(card: Card) -> bool:
    return VALUE[card] == 1
