"""Bets in a deciding hand of more than two players."""

import numpy as np
import pytest

from analysis import api
from analysis.goals import Goal
from analysis.positions import seen_by
from analysis.sampled import rollouts
from analysis.sampled.answering import Lines
from analysis.sampled.forecasts import Forecast
from analysis.sampled.scenes import BeforeTheDeal
from analysis.stages import read_stage
from blackjack.formats import default_rules
from tests.analysis.positions import by_move, script, table_of


# The figures are the duel solver's, for the first two stacks alone.
@pytest.mark.parametrize(
    ("chips", "solved"), [([825, 745], 0.624), ([450, 575], 0.249), ([400, 635], 0.142)]
)
def test_a_hopeless_third_player_leaves_about_the_chance_of_the_duel(chips, solved):
    data = script([*chips, 10])
    assert api.analyse(data)["chances"][0] == pytest.approx(solved, abs=0.03)
    assert api.analyse(data, "public")["chances"][0] == pytest.approx(solved, abs=0.03)


def test_a_leader_gains_by_hiding_a_bet_that_others_must_answer():
    moves = by_move(api.analyse(script([30_000, 27_000, 1000], name="elimination")))
    hidden, seen = ([c for m, c in moves.items() if ("secret" in m) == it] for it in (True, False))
    assert max(seen) + 0.02 < max(hidden) < 0.8


@pytest.mark.parametrize("cut", [1, 2, 3])
def test_a_forecast_agrees_with_dealing_the_hand(cut):
    stage = read_stage(seen_by(table_of(script([300, 420, 380, 150], cuts=[cut])), 1, Goal()))
    # Nobody here splits or doubles twice, which a forecast leaves out.
    line = Lines(np.array([[150.0], [40], [200], [100]]), np.array([[3], [2], [1], [3]]))
    ended = BeforeTheDeal(stage, 40_000, np.random.default_rng(1)).after(line)
    for row, [style] in enumerate(line.styles):
        foreseen = Forecast(stage).worths(row, *line)[style, 0]
        assert foreseen == pytest.approx(ended.successes(row).mean(), abs=0.012)


def test_a_double_wins_no_more_than_the_stack_but_a_blackjack_may():
    nets = rollouts.in_chips(default_rules("cruise"), np.array([-4, 2, 3, 4]), 80, 100)
    assert nets.tolist() == [-100, 80, 120, 100]
