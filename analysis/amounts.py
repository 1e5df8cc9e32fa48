"""Which of a move's amounts are worth trying."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from blackjack.chips import as_number


class Offer(NamedTuple):
    least: float
    most: float
    step: float

    @property
    def size(self) -> int:
        return round((self.most - self.least) / self.step) + 1

    def spread(self, count: int) -> list[float]:
        """All the amounts, or this many at even distances, with the least and the most."""
        count, last = min(max(count, 2), self.size), self.size - 1
        steps = (round(last * number / max(count - 1, 1)) for number in range(count))
        return [self.least + self.step * step for step in steps]

    def around(self, marks: Iterable[float]) -> set[float]:
        """The nearest amounts under, on and over each mark."""
        found = set()
        for mark in marks:
            steps = (mark - self.least) / self.step
            found |= set(range(math.ceil(steps) - 1, math.floor(steps) + 2))
        return {self.least + self.step * steps for steps in found if 0 <= steps < self.size}

    def selection(self, all_up_to: int, grid: int, marks: Iterable[float]) -> list[float]:
        if self.size <= all_up_to:
            return self.spread(all_up_to)
        return sorted(self.around(marks).union(self.spread(grid)))


def written(amount: float) -> str:
    return str(as_number(round(amount * 2)))


def amount_of(move: str) -> float | None:
    word, *rest = move.split()
    return float(rest[0]) if rest and word != "swap" else None


def kind_of(move: str) -> str:
    """The move without its amount."""
    words = move.split()
    return move if amount_of(move) is None else " ".join([words[0], *words[2:]])
