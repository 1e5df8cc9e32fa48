"""Two-player last hands: moves against a brute force, and bets against solving each deal."""

import statistics
from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from analysis import api
from analysis.duel import dealing
from benchmarks.analysis.brute_force import BruteForce
from blackjack.cards import DECK, VALUE
from blackjack.hand.state import Hand
from blackjack.scripts.playing import play_script
from blackjack.scripts.reading import read_script

DEALS = 150  # for each pair of bets


def measure(positions: int, seed: int) -> Iterator[dict[str, Any]]:
    yield _moves(positions, Random(seed))
    yield _bets(max(positions // 5, 1), Random(seed))


def open_hand(script: dict[str, Any]) -> Hand | None:
    return list(play_script(read_script(script)))[-1].table.open_hand


def _game(dice: Random, bets: list[int], unit: int) -> dict[str, Any]:
    chips = max(bets) + unit * dice.randint(0, 2 * max(bets) // unit)
    other = max(bets[1], chips + unit * dice.randint(-max(bets) // unit, max(bets) // unit))
    rules = {
        "hit_soft_17": dice.random() < 0.5,
        "surrender": dice.random() < 0.7,
        "double_for_less": dice.random() < 0.7,
        "face_down_doubles": dice.choice(["never", "unbustable", "always"]),
    }
    moves = [f"{seat} bet {bet}" for seat, bet in enumerate(bets, start=1)]
    return {
        "format": "cruise",
        "rules": rules,
        "chips": [chips, other],
        "first_hand": 20,
        "hands": [{"cards": "", "moves": moves}],
    }


def _deal(script: dict[str, Any], dice: Random, pair: bool = False) -> list[int]:
    cards = dice.choices(DECK, k=5)
    if pair:
        side = dice.randrange(2)
        cards[3 + side] = cards[side]
    script["hands"][0]["cards"] = " ".join([*cards, "5S"])
    return [VALUE[card] for card in cards]


def _moves(positions: int, dice: Random) -> dict[str, Any]:
    """Bets are of a few steps, so that every amount can be tried. A third have a pair."""
    misses: list[float] = []
    costs: list[float] = []
    while len(costs) < positions:
        script = _game(dice, [dice.choice([5, 10, 15]), dice.choice([5, 10, 15])], 5)
        one, other, up, second, fourth = _deal(script, dice, pair=len(costs) % 3 == 0)
        hand = open_hand(script)
        splitters = (
            [
                box
                for box, same in zip(hand.boxes, (one == second, other == fourth), strict=True)
                if same
            ]
            if hand
            else []
        )
        # The brute force would need minutes for these.
        if (
            hand is None
            or len(splitters) + (up == 1) > 1
            or any(b.stack >= 4 * b.bet for b in splitters)
        ):
            continue
        exact, found = BruteForce(hand).moves(), api.analyse(script)["moves"]
        misses += [abs(move["chance"] - exact[move["move"]]) for move in found]
        costs.append(max(exact.values()) - exact[found[0]["move"]])
    return {
        "positions": positions,
        "moves": len(misses),
        "largest_miss": max(misses),
        "mean_cost": statistics.mean(costs),
    }


def _bets(games: int, dice: Random) -> dict[str, Any]:
    misses, errors = [], []
    for _ in range(games):
        bets = [5 * dice.randint(4, 40), 5 * dice.randint(4, 40)]
        script, exact = _game(dice, bets, 5), []
        deals: list[tuple[tuple[int, int], tuple[int, int], int]] = []
        while len(deals) < DEALS:
            one, other, up, second, fourth = _deal(script, dice)
            if open_hand(script):
                deals.append(((one, second), (other, fourth), up))
                exact.append(api.analyse(script, "public")["chances"][0])
        sides = (
            dealing.Side(np.array([float(chips)]), np.array([float(bet)]))
            for chips, bet in zip(script["chips"], bets, strict=True)
        )
        first, last = sides
        gaps = np.subtract(
            dealing.chances_by_deal(read_script(script).rules, first, last, deals), exact
        )
        misses.append(abs(float(gaps.mean())))
        errors.append(float(gaps.std()) / DEALS**0.5)
    worst = misses.index(max(misses))
    return {
        "pairs_of_bets": games,
        "mean_miss": statistics.mean(misses),
        "largest_miss": misses[worst],
        "its_standard_error": errors[worst],
    }
