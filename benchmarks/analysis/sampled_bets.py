"""The sampler's model of a deciding hand, tried where the answer is known: a duel's bets."""

import statistics
from collections.abc import Iterator
from random import Random
from typing import Any

from analysis.duel import solving
from analysis.goals import Goal
from analysis.positions import seen_by
from analysis.reviewing import DECISIONS
from analysis.sampled import sampling
from analysis.stages import read_stage
from blackjack.scripts.playing import play_script
from blackjack.scripts.reading import read_script


def measure(positions: int, seed: int) -> Iterator[dict[str, Any]]:
    """Cruise rules, with stacks within 250 of each other. The first and second bet take turns."""
    dice, misses, costs = Random(seed), list[float](), list[float]()
    for number in range(positions):
        chips = dice.randrange(350, 900, 5)
        opening = [f"1 bet {dice.choice([200, dice.randrange(5, 200, 5)])}"] * (number % 2)
        script = {
            "format": "cruise",
            "chips": [chips, chips + dice.randrange(-250, 250, 5)],
            "first_hand": 20,
            "hands": [{"cards": "", "moves": opening}],
        }
        *_, last = play_script(read_script(script))
        stage = read_stage(seen_by(last.table, 1 + len(opening), Goal()))
        solved = solving.solve(stage, stage.turn, DECISIONS, ()).moves
        sampled = sampling.estimate(stage, stage.turn, DECISIONS, (), seed).moves
        misses += [abs(price.chance - solved[move].chance) for move, price in sampled.items()]
        chosen = max(sampled, key=lambda move: sampled[move].merit)
        costs.append(max(price.chance for price in solved.values()) - solved[chosen].chance)
    yield {
        "positions": positions,
        "bets": len(misses),
        "mean_miss": statistics.mean(misses),
        "largest_miss": max(misses),
        "mean_cost": statistics.mean(costs),
    }
