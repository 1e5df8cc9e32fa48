"""The chance of a seat for each number of tickets (B7)."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

MOST_EXACT_STATES = 20_000


class Chances(NamedTuple):
    by_tickets: dict[int, float]
    exact: bool


def chances(tickets: Iterable[int], seats: int) -> Chances:
    """`tickets` has each holder's count."""
    holders = Counter(tickets)
    if seats >= holders.total():
        return Chances(dict.fromkeys(holders, 1.0), exact=True)
    if math.comb(seats + len(holders), len(holders)) <= MOST_EXACT_STATES:
        return Chances(_exact(holders, seats), exact=True)
    return Chances(_for_a_large_draw(holders, seats), exact=False)


def _exact(holders: Counter[int], seats: int) -> dict[int, float]:
    """Follows how many holders of each kind are left, ticket by ticket."""
    kinds = list(holders)
    states = {tuple(holders.values()): 1.0}
    won = dict.fromkeys(kinds, 0.0)
    for _ in range(seats):
        following: defaultdict[tuple[int, ...], float] = defaultdict(float)
        for left, likelihood in states.items():
            tickets_left = sum(kind * count for kind, count in zip(kinds, left, strict=True))
            for index, kind in enumerate(kinds):
                if chance := likelihood * kind * left[index] / tickets_left:
                    won[kind] += chance
                    following[(*left[:index], left[index] - 1, *left[index + 1 :])] += chance
        states = following
    return {kind: won[kind] / holders[kind] for kind in kinds}


def _for_a_large_draw(holders: Counter[int], seats: int) -> dict[int, float]:
    """Treats each ticket as coming up by itself, at the rate that fills exactly these seats."""
    low, high = 0.0, 1.0
    for _ in range(50):
        missed = (low + high) / 2
        if sum(count * (1 - missed**kind) for kind, count in holders.items()) > seats:
            low = missed
        else:
            high = missed
    return {kind: 1 - low**kind for kind in holders}
