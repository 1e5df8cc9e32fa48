"""Predicted against actual, over whole tables on the real engine.

Every seat still in is forecast twice: before one of the last three hands, and before an earlier
one, both drawn beforehand. The formats take turns, with a cut of one and of two.
"""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from analysis import expert
from analysis.estimating import estimate
from analysis.goals import Goal
from analysis.positions import Position, seen_by
from analysis.stages import Effort
from benchmarks.analysis.playing import Chooser, opened, play
from blackjack.bots import choose_move
from blackjack.commands import Move, parse_move
from blackjack.formats import FORMATS, default_rules
from blackjack.rules import Rules
from blackjack.view_types import OwnView, TableView

EFFORT = Effort(tables=1500, lessons=0, deals=0, all_amounts=10, grid=6)


def by_habit(rules: Rules, view: TableView, own: OwnView, dice: Random) -> Move:
    """The expert without its search, which is about how the engine expects a table to be played."""
    move = expert.habitual_move(Position(rules, view, own, Goal()), dice.getrandbits(32))
    return parse_move(own["seat"], move)


def among_good_players(tables: int, seed: int) -> Iterator[dict[str, Any]]:
    return _tenths(by_habit, tables, seed)


def among_ordinary_bots(tables: int, seed: int) -> Iterator[dict[str, Any]]:
    return _tenths(choose_move, tables, seed)


def _tenths(chooser: Chooser, tables: int, seed: int) -> Iterator[dict[str, Any]]:
    dice, forecasts = Random(seed), []
    for number in range(tables):
        rules, cut = default_rules(list(FORMATS)[number % 3]), 1 + number // 3 % 2
        when = {dice.randrange(1, rules.hands - 3), dice.randrange(rules.hands - 3, rules.hands)}
        choosers = dict.fromkeys(range(1, rules.table_size + 1), chooser)
        steps = [table for _, table in play(opened(rules, dice, cut), dice, choosers)]
        places = steps[-1].places or ()
        between = {t.main.hand_number: t for t in steps if not (t.open_hand or t.over)}
        for table in (between[hand] for hand in sorted(when) if hand in between):
            chances = estimate(seen_by(table, None, Goal()), EFFORT, number).chances
            for player in table.main.remaining:
                forecasts.append((number, chances[player.seat - 1], places[player.seat - 1] <= cut))
    numbers, predicted, actual = np.array(forecasts).T
    yield {"tables": tables, "with_a_forecast": len(set(numbers.tolist()))}
    for tenth in range(10):
        inside = np.minimum(predicted * 10, 9).astype(int) == tenth
        if inside.any():
            gaps = actual[inside] - predicted[inside]
            # Seats at one table are not independent, so the error is taken over tables.
            by_table = np.bincount(numbers[inside].astype(int), gaps - gaps.mean())
            yield {
                "tenth": tenth + 1,
                "forecasts": len(gaps),
                "predicted": float(predicted[inside].mean()),
                "actual": float(actual[inside].mean()),
                "standard_error": float(np.linalg.norm(by_table) / len(gaps)),
            }
