"""A deciding hand as its players foresee it once the bets are made, worked out and not sampled.

Arrays are [row, line], where a *line* is one way for the betting to have gone.
"""

from functools import cache
from typing import Any

import numpy as np

from analysis.arrays import Array
from analysis.hand.outcomes import NETS, Style
from analysis.sampled import rollouts
from analysis.stages import Stage
from blackjack.rules import Rules

# Up cards that are played against alike: the ace and the high ones, the low ones, and the rest.
UP_CARDS = ([0, 8, 9], [1, 2, 3, 4, 5], [6, 7])
# Winning or losing more than two bets is too rare to plan for.
PLANNED = np.abs(NETS) <= 2
# How much the rivals on average count in picking a style, beside the one who must be passed.
OTHER_RIVALS = 0.5


class Forecast:
    def __init__(self, stage: Stage) -> None:
        self.stage, rules = stage, stage.rules
        self.chips = np.array([[player.chips] for player in stage.players], dtype=float)
        self.deals, self.odds, self.under = _odds(rules.hit_soft_17, rules.surrender)
        self.powers = [len(Style) * bool(player.power_chips) for player in stage.players]

    def rough_styles(self, bets: Array) -> Array:
        """Each row picks against the rival that it must pass, who can reply if they play later."""
        stage, ends, order = self.stage, self._ends(bets), self.stage.playing_order
        allowed = [self.allowed(row, amounts).T for row, amounts in enumerate(bets)]
        styles, lines = np.zeros(bets.shape, np.int8), np.arange(bets.shape[1])
        for turn, row in enumerate(order):
            duels = [
                *(self._duel(row, one, ends)[lines, :, styles[one]] for one in order[:turn]),
                *(
                    (self._duel(row, one, ends) + ~allowed[one][:, None]).min(axis=2)
                    for one in order[turn + 1 :]
                ),
            ]
            mark = np.sort(duels, axis=0)[-1 if stage.takes_lowest else stage.cut - 1]
            stack = self._stack_worth(ends[row]) @ (self._odds_of(row) @ self.deals).T
            worths = (mark + OTHER_RIVALS * np.mean(duels, axis=0) + 1e-3) * stack
            styles[row] = np.where(allowed[row], worths, -1).argmax(axis=1)
        return styles

    def _duel(self, row: int, rival: int, ends: Array) -> Array:
        """[line, the row's style, the rival's]: the chance that the row ends ahead."""
        meetings = np.einsum("snd,tmd->nmst", self._odds_of(row) * self.deals, self._odds_of(rival))
        ahead = (1 + np.sign(ends[row][:, :, None] - ends[rival][:, None])) / 2
        return np.tensordot(ahead.astype(np.float32), meetings, 2)

    def _odds_of(self, row: int) -> Array:
        return self.odds[self.powers[row] :][: len(Style)]

    def worths(self, row: int, bets: Array, styles: Array) -> Array:
        """[style, line]: what the hand is worth to the row. One that it cannot play is -1."""
        ends = self._ends(bets)
        safe = self._safe(row, ends, styles) * self._stack_worth(ends[row])[..., None]
        odds = self._odds_of(row) * self.deals
        worths = odds.reshape(len(Style), -1) @ safe.reshape(len(safe), -1).T
        return np.where(self.allowed(row, bets[row]), worths, -1)

    def _ends(self, bets: Array) -> Array:
        """[row, line, net]: the stack."""
        chips, bets = self.chips[..., None], bets[..., None]
        ends = chips + rollouts.in_chips(self.stage.rules, 2 * NETS[PLANNED], bets, chips)
        ends[[player.leaving for player in self.stage.players]] = 0
        return ends

    def _safe(self, row: int, ends: Array, styles: Array) -> Array:
        """[line, net, deal]: the chance of being inside the cut, or of not being the lowest."""
        lowest = self.stage.takes_lowest
        # The chance that none, one, two... of the rivals are on the side that is counted.
        counts: list[Any] = [1.0] + [0.0] * (0 if lowest else self.stage.cut - 1)
        for rival, stacks in enumerate(ends):
            if rival != row:
                gaps = np.sign(ends[row].T - stacks.T[:, None]).astype(np.int8)
                kinds = self.powers[rival] + styles[rival].astype(np.intp)
                steps = gaps.sum(axis=0, dtype=np.int8).T + len(gaps)
                below = self.under.reshape(-1, len(self.deals)).take(
                    kinds[:, None] * self.under.shape[1] + steps, axis=0
                )
                counted = below if lowest else 1 - below
                counts = [
                    now + (fewer - now) * counted
                    for now, fewer in zip(counts, [0.0, *counts], strict=False)
                ]
        return np.asarray(1 - counts[0] if lowest else sum(counts))

    def _stack_worth(self, stacks: Array) -> Array:
        """With hands to come, a stack is worth about its share of the chips, for each place."""
        share = np.minimum(stacks / self.chips.sum(), 1).astype(np.float32)
        return 1 + share * 1e-4 if self.stage.is_last_hand else 1 - (1 - share) ** self.stage.cut

    def allowed(self, row: int, bets: Array) -> Array:
        limits, absent = self.stage.limits, self.stage.players[row].absent
        allowed = np.full((len(Style), len(bets)), not absent)
        short = self.chips[row] - bets < (limits.min_bet if limits.double_for_less else bets)
        allowed[[Style.BASIC, Style.DOUBLE]] &= ~short
        allowed[Style.SURRENDER] &= limits.surrender
        allowed[Style.STAND] = True
        return allowed


@cache
def _odds(hit_soft_17: bool, surrender: bool) -> tuple[Array, Array, Array]:
    """The odds of each deal; of each net, [kind, net, deal]; and of ending under a stack.

    A *kind* is a style without or with a Power Chip. The last is [kind, step, deal]: an odd step
    is level with one of the nets, which counts as half, and an even one lies between two.
    """
    rules = Rules().changed({"hit_soft_17": hit_soft_17, "surrender": surrender})
    deals, odds = rollouts.deals_and_results(rules)
    joint = odds.sum(axis=-1).reshape(-1, *deals.shape, len(NETS)) * deals[..., None]
    joint = np.concatenate([joint[:, cards].sum(axis=1) for cards in UP_CARDS], axis=1)
    joint = joint[:, joint[0].sum(axis=1) > 0] @ (
        np.clip(NETS, -2, 2)[:, None] == NETS[PLANNED]
    ).astype(float)
    deals = joint[0].sum(axis=1)
    odds = np.swapaxes(joint, 1, 2) / deals
    under = np.pad(np.cumsum(odds.repeat(2, axis=1) / 2, axis=1), ((0, 0), (1, 0), (0, 0)))
    return deals.astype(np.float32), odds.astype(np.float32), under.astype(np.float32)
