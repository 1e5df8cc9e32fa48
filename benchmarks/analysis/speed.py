"""The simulation against the real engine, a table's chances, and a review."""

import statistics
import time
from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from analysis import api
from analysis.sampled.rollouts import play_out
from analysis.sampled.tables import Tables
from analysis.sampled.tuning import opening
from benchmarks.analysis.playing import opened, play
from blackjack import engine
from blackjack.commands import StartHand
from blackjack.formats import default_rules
from blackjack.scripts.writing import write_script

TABLES = 10_000


def measure(repeats: int, seed: int) -> Iterator[dict[str, Any]]:
    yield _hands_a_second(repeats, seed)
    script = {"format": "elimination", "seats": 7, "first_hand": 6}
    seconds, errors = [], []
    for number in range(repeats):
        started = time.process_time()
        errors.append(api.analyse(script, "public", seed=seed + number)["error"])
        seconds.append(time.process_time() - started)
    yield {"seconds_for_all_chances": max(seconds), "standard_error": max(errors)}
    yield _reviews(repeats, seed)


def _hands_a_second(repeats: int, seed: int) -> dict[str, Any]:
    """Seven deep stacks and no elimination hands, so that every hand has seven seats."""
    changes = {"elimination_hands": [], "max_bet": 1000, "chips": 100_000}
    rules, dice = default_rules("elimination").changed(changes), Random(seed)
    hands, real = 0, 0.0
    for _ in range(4 * repeats):
        table = opened(rules, dice)
        commands = [command for command, _ in play(table, dice)]
        hands += sum(isinstance(command, StartHand) for command in commands)
        started = time.process_time()
        for command in commands:
            table, _ = engine.apply(table, command)
        real += time.process_time() - started
    stage = opening("elimination", 7, 1)._replace(rules=rules, elimination_hands=())
    stage = stage._replace(players=tuple(p._replace(chips=rules.chips) for p in stage.players))
    cards, started = np.random.default_rng(seed), time.process_time()
    for _ in range(repeats):
        play_out(Tables.at(stage, TABLES, cards), cards)
    simulated = repeats * TABLES * rules.hands / (time.process_time() - started)
    return {
        "engine_hands_a_second": hands / real,
        "simulated_hands_a_second": simulated,
        "times_faster": simulated * real / hands,
    }


def _reviews(repeats: int, seed: int) -> dict[str, Any]:
    """Of the winner of a seven-seat table that lasted all of its 30 hands."""
    rules, dice = default_rules("elimination"), Random(seed)
    seconds: list[float] = []
    while len(seconds) < repeats:
        table = opened(rules, dice)
        steps = list(play(table, dice))
        ended = steps[-1][1]
        if ended.places and ended.main.hand_number == rules.hands:
            script = write_script("elimination", table, [command for command, _ in steps])
            started = time.process_time()
            api.review(script, ended.places.index(1) + 1)
            seconds.append(time.process_time() - started)
    return {"median_review_seconds": statistics.median(seconds), "longest": max(seconds)}
