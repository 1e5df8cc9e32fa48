"""Play the real engine and shuffle, and compare the odds with the exact six-deck figures.

Each shuffle is played once with a dealer who stands on soft 17 and once with one who hits it.
Hands from one shuffle are not independent, so errors are worked out from each shuffle's mean.
"""

import argparse
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.bots import flat_move
from blackjack import engine
from blackjack.cards import total
from blackjack.chips import halves
from blackjack.commands import StartHand
from blackjack.events import Log
from blackjack.formats import default_rules
from blackjack.hand import settlement
from blackjack.hand.state import Box, Hand
from blackjack.randomness import mix
from blackjack.rules import Rules
from blackjack.shoe import ShuffledShoe, first_shoe

SEATS = 3
DEALER_HANDS = 4
TOLERATED_ERRORS = 3
HITS = default_rules("elimination")
STANDS = HITS.changed({"hit_soft_17": False})

# In percent, written to as many places as they are known.
EXPECTED = {
    "blackjack": "4.749",
    "dealer busts, stands on soft 17": "28.19",
    "dealer busts, hits soft 17": "28.58",
    "house edge, stands on soft 17": "0.33",
    "house edge, hits soft 17": "0.53",
    "cost of hitting soft 17": "0.20",
}


class Figure(NamedTuple):
    name: str
    measured: float
    standard_error: float
    expected: float
    tolerance: float
    agrees: bool


class Tally:
    def __init__(self) -> None:
        self.count, self.sum, self.squares = 0, 0.0, 0.0

    def add(self, value: float) -> None:
        self.count += 1
        self.sum += value
        self.squares += value * value

    def figure(self, name: str) -> Figure:
        mean = self.sum / self.count
        error = math.sqrt((self.squares / self.count - mean**2) / (self.count - 1))
        expected = float(EXPECTED[name])
        rounding = 0.5 / 10 ** len(EXPECTED[name].split(".")[1])
        tolerance = TOLERATED_ERRORS * error + rounding
        return Figure(name, mean, error, expected, tolerance, abs(mean - expected) <= tolerance)


def play_hand(rules: Rules, shoe: ShuffledShoe) -> tuple[Box, ...]:
    table = engine.open_table(rules, [halves(rules.chips)] * SEATS, shoe)
    table, _ = engine.apply(table, StartHand())
    while hand := table.open_hand:
        table, _ = engine.apply(table, flat_move(hand))
    assert table.hand is not None
    return table.hand.boxes


def dealer_busts(rules: Rules, shoe: ShuffledShoe) -> float:
    """The share of hands that bust when the dealer plays alone, and always to the end."""
    hand, busts = Hand(rules, shoe, (), 0), 0
    for _ in range(DEALER_HANDS):
        hand = settlement.play_dealer(hand._replace(dealer=()), Log())
        busts += total(hand.dealer).points > 21
    return busts / DEALER_HANDS


def house_edge(boxes: tuple[Box, ...]) -> float:
    return -sum(box.net / box.bet for box in boxes) / len(boxes)


def observe(shoe: ShuffledShoe) -> Iterator[float]:
    """One shuffle's share of each figure, in the order of EXPECTED."""
    standing, hitting = play_hand(STANDS, shoe), play_hand(HITS, shoe)
    yield sum(box.holdings[0].blackjack for box in standing) / SEATS
    yield dealer_busts(STANDS, shoe)
    yield dealer_busts(HITS, shoe)
    yield house_edge(standing)
    yield house_edge(hitting)
    yield house_edge(hitting) - house_edge(standing)


def measure(hands: int, seed: int) -> list[Figure]:
    tallies: defaultdict[str, Tally] = defaultdict(Tally)
    for number in range(hands // SEATS):
        shoe = first_shoe(mix(b"odds", [seed, number]), HITS)
        for name, share in zip(EXPECTED, observe(shoe), strict=True):
            tallies[name].add(100 * share)
    return [tally.figure(name) for name, tally in tallies.items()]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.odds", description=__doc__)
    parser.add_argument("--hands", type=int, default=150_000, help="players' hands for each dealer")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if arguments.hands < 3_000:
        parser.error("--hands must be at least 3000, or the errors mean little")
    figures = measure(arguments.hands, arguments.seed)
    if arguments.json:
        listed = [figure._asdict() for figure in figures]
        print(json.dumps({"hands": arguments.hands, "seed": arguments.seed, "figures": listed}))
    else:
        print(f"{'in percent':32}{'measured':>9}{'error':>8}{'expected':>10}{'tolerance':>11}")
        for name, measured, error, expected, tolerance, agrees in figures:
            verdict = "agrees" if agrees else "DIFFERS"
            print(f"{name:32}{measured:9.3f}{error:8.3f}{expected:10g}{tolerance:11.3f}  {verdict}")
    return int(not all(figure.agrees for figure in figures))


if __name__ == "__main__":
    raise SystemExit(main())
