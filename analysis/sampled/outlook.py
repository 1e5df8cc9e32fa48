"""What the stacks after this hand are worth to one row.

After the last hand that is known. Before it, a sample of such stacks is played to the end, and a
smooth curve is fitted to who got through. Every move is then judged by the same curve, so the
luck of later hands cannot make one look better than another.
"""

from typing import NamedTuple

import numpy as np

from analysis.arrays import Array
from analysis.sampled import policy
from analysis.sampled.rollouts import play_out
from analysis.sampled.tables import Tables

NEAR = 3  # With so few hands left, small leads and the maximum bet shape the curve.
# How firmly each term but the first few is held to nothing, against the evidence of one table.
RESTRAINT = 1.5
FREE_TERMS = 3


class Worth(NamedTuple):
    chances: Array  # [table]
    prizes: Array
    doubts: Array  # [term, table]: how the chance moves with each independent error of the fit


class Outlook:
    def __init__(self, lessons: Tables, row: int, dice: np.random.Generator) -> None:
        """`lessons` are tables just after this hand, from all the moves that will be judged."""
        self.row = row
        if lessons.over:
            return
        _scatter(lessons, row, dice)
        undecided = self._undecided(lessons)
        terms = self._terms(lessons)[:, undecided].astype(float)
        ended = play_out(lessons, dice)
        self.weights, self.errors = _fit(terms, ended.successes(row)[undecided])
        self.top_prize = max(lessons.stage.prizes, default=0)
        if self.top_prize:
            self.prize_weights = _fit(terms, ended.prizes(row)[undecided] / self.top_prize)[0]

    def worth(self, tables: Tables) -> Worth:
        chances = tables.successes(self.row)
        prizes = tables.prizes(self.row) if tables.stage.prizes else np.zeros_like(chances)
        if tables.over:
            return Worth(chances, prizes, np.zeros((0, len(chances))))
        undecided, terms = self._undecided(tables), self._terms(tables)
        fitted = _logistic(self.weights @ terms)
        if self.top_prize:
            prizes = np.where(
                undecided, self.top_prize * _logistic(self.prize_weights @ terms), prizes
            )
        doubts = self.errors @ terms * (fitted * (1 - fitted) * undecided)
        return Worth(np.where(undecided, fitted, chances), prizes, doubts)

    def _undecided(self, tables: Tables) -> Array:
        return (tables.chips[self.row] > 0) & tables.playing

    def _terms(self, tables: Tables) -> Array:
        stage, limits = tables.stage, tables.stage.rules.on_hand(tables.hand)
        own = np.maximum(tables.chips[self.row], limits.min_bet)
        mark = np.maximum(policy.marks(tables, tables.chips, lowest=False)[self.row], 1)
        ratio, lead = np.log(own / mark), own - mark
        share = np.clip(own / np.maximum(tables.chips.sum(axis=0), 1), 1e-4, 0.999)
        swings = lead / np.minimum(np.maximum(own, mark), limits.max_bet)
        left = stage.last_hand - tables.hand + 1
        terms = [np.ones_like(own), ratio, np.log(share / (1 - share)) * (stage.score is None)]
        terms += [np.tanh(ratio / 0.4), np.clip(swings / left, -4, 4), np.tanh(swings / left**0.5)]
        if left <= NEAR or stage.score is not None:
            terms += [np.sign(lead), np.tanh(lead / (3 * limits.min_bet))]
            edges = (-2, -1, -0.5, -0.2, 0.2, 0.5, 1, 2)
            terms += [np.tanh((swings - edge) * 8) / 2 for edge in edges]
        if any(tables.hand <= hand < stage.last_hand for hand in stage.elimination_hands):
            lowest = policy.marks(tables, tables.chips, lowest=True)[self.row]
            terms.append(np.tanh((own - lowest) / (0.3 * own)))
        if stage.players[self.row].power_chips:
            terms.append(tables.power_chips[self.row] - stage.players[self.row].power_chips)
        return np.array(terms, dtype=own.dtype)


def _scatter(tables: Tables, row: int, dice: np.random.Generator) -> None:
    """Small bets move a stack too little to show a slope, so some are moved further."""
    limits, own = tables.stage.rules.on_hand(tables.hand), tables.chips[row]
    far = tables.stage.last_hand - tables.hand >= NEAR
    moved = (dice.random(len(own)) < (0.8 if far else 0.3)) & (own > 0)
    steps = np.rint(own * np.expm1(dice.normal(0, 0.4, len(own))) / limits.bet_step)
    own[moved] = np.maximum(own + steps * limits.bet_step, limits.min_bet)[moved]


def _logistic(score: Array) -> Array:
    return (1 + np.tanh(score / 2)) / 2


def _fit(terms: Array, outcomes: Array) -> tuple[Array, Array]:
    """Logistic regression by Newton's method: the weights, and a root of their covariance."""
    restraint = np.where(np.arange(len(terms)) < FREE_TERMS, 0.02, RESTRAINT)

    def loss(weights: Array) -> float:
        score = weights @ terms
        return float((np.logaddexp(0, score) - outcomes * score).sum() + restraint @ weights**2 / 2)

    weights = np.zeros(len(terms))
    least = loss(weights)
    for _ in range(20):
        fitted = _logistic(weights @ terms)
        curvature = terms * (fitted * (1 - fitted)) @ terms.T + np.diag(restraint)
        step = np.linalg.solve(curvature, terms @ (outcomes - fitted) - restraint * weights)
        while (now := loss(weights + step)) > least + 1e-6:
            step /= 2
        weights, gain, least = weights + step, least - now, now
        if gain < 0.01:
            break
    return weights, np.linalg.inv(np.linalg.cholesky(curvature))
