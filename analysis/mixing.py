"""A game in which two sides choose at once, and what one gains the other loses."""

import numpy as np

from analysis.arrays import Array

ROUNDS = 1500  # of regret matching


def equilibrium(payoff: Array) -> tuple[Array, Array]:
    """How often to pick each row, for the side that is paid, and each column, for the other."""
    payoffs, regrets = (payoff, -payoff.T), [np.zeros(size) for size in payoff.shape]
    mixes = [np.full(len(regret), 1 / len(regret)) for regret in regrets]
    sums = [np.zeros(len(regret)) for regret in regrets]
    for number in range(1, ROUNDS + 1):
        for side in (0, 1):
            gains = payoffs[side] @ mixes[1 - side]
            regrets[side] = np.maximum(regrets[side] + gains - gains @ mixes[side], 0)
            if total := regrets[side].sum():
                mixes[side] = regrets[side] / total
            sums[side] += number * mixes[side]
    return sums[0] / sums[0].sum(), sums[1] / sums[1].sum()
