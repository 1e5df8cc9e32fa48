"""Many copies of one table, in step. Arrays are [row, table], and a row that is out has 0."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analysis.arrays import Array
from analysis.stages import Stage
from blackjack.cards import DECK
from blackjack.rules import MAX_HANDS

CARDS_PER_BOX = 2.7
NEVER = 2 * MAX_HANDS
# Stacks that start under this stay exact to the half chip in single precision.
SMALL_STACK = 2**20


@dataclass
class Tables:
    stage: Stage
    hand: int  # the next to be settled
    chips: Array
    power_chips: Array
    button: Array  # [table]
    knockouts: Array  # [card, table]: the hand in which each comes up
    departures: Array  # higher for those who left later, or with more chips

    @classmethod
    def at(cls, stage: Stage, count: int, dice: np.random.Generator) -> Self:
        stacks = np.array([player.chips for player in stage.players])
        stacks = stacks.astype(np.float32 if stacks.max() < SMALL_STACK else np.float64)
        power = np.minimum([player.power_chips for player in stage.players], 100).astype(np.int8)
        return cls(
            stage,
            stage.hand,
            np.repeat(stacks[:, None], count, axis=1),
            np.repeat(power[:, None], count, axis=1),
            np.full(count, stage.button, np.int8),
            _knockout_hands(stage, count, dice),
            np.zeros((len(stacks), count)),
        )

    @property
    def remaining(self) -> Array:
        return (self.chips > 0).sum(axis=0, dtype=np.int8)

    @property
    def playing(self) -> Array:
        """The tables that have not ended early (T5)."""
        return self.remaining > (self.stage.cut if self.stage.score is None else 0)

    @property
    def over(self) -> bool:
        return self.hand > self.stage.last_hand

    def settled(self, nets: Array, spent: Array | None) -> "Tables":
        """After a hand with these results: who is broke, who is taken, and whose button it is."""
        stage, chips = self.stage, self.chips + nets
        after = Tables(
            stage,
            self.hand + 1,
            chips,
            self.power_chips if spent is None else self.power_chips - spent,
            self.button,
            self.knockouts,
            self.departures.copy(),
        )
        broke = (chips < stage.rules.least_to_stay(self.hand)) & (self.chips > 0)
        for row, player in enumerate(stage.players):
            if player.leaving:
                broke[row], chips[row], after.departures[row] = False, 0, -1
        after._leave(np.flatnonzero(broke), self.hand)
        if after.over:
            return after
        if self.hand in stage.elimination_hands:
            after._take_lowest(broke.sum(axis=0) == 0, self.hand + 0.25)
        for ordinal, hands in enumerate(self.knockouts, start=1):
            if (due := hands == self.hand).any():
                after._take_lowest(due & (len(chips) - after.remaining < ordinal), self.hand + 0.5)
        after.button = after._next_button()
        return after

    def _leave(self, cells: Array, moment: float) -> None:
        left = self.chips.take(cells).astype(float)
        self.departures.put(cells, moment + left / (left + self.stage.rules.min_bet) / 4)
        self.chips.put(cells, 0)

    def _take_lowest(self, where: Array, moment: float) -> None:
        tables = np.flatnonzero(where & self.playing)
        stacks = self.chips[:, tables].astype(float)
        rows = len(stacks)
        # A tie for lowest is played off, which favours nobody: each table picks its own loser.
        lots = np.sin((np.arange(rows)[:, None] + 1) * (tables + moment) * 1e3) / 8
        lowest = np.where(stacks > 0, stacks + lots, np.inf).argmin(axis=0)
        self._leave(lowest * len(where) + tables, moment)

    def _next_button(self) -> Array:
        rows = len(self.chips)
        ahead = np.arange(rows, dtype=np.int8)[:, None] - self.button
        ahead += (ahead <= 0) * np.int8(rows) + (self.chips <= 0) * np.int8(2 * rows)
        return (self.button + ahead.min(axis=0)) % np.int8(rows)

    def standing(self, row: int) -> tuple[Array, Array]:
        """How many rows are above this one, and how many are level with it, itself included."""
        keys = np.where(self.chips > 0, self.chips + np.float64(NEVER), self.departures)
        return (keys > keys[row]).sum(axis=0), (keys == keys[row]).sum(axis=0)

    def share(self, row: int, by_place: Array) -> Array:
        """What the row gets of something that goes by place. Ties split it evenly."""
        above, level = self.standing(row)
        sums = np.concatenate([[0], np.cumsum(by_place)])
        return (sums[above + level] - sums[above]) / level

    def successes(self, row: int) -> Array:
        if self.stage.score is not None:
            return np.array(self.chips[row] > np.float64(self.stage.score), dtype=float)
        return self.share(row, np.arange(len(self.chips)) < self.stage.cut)

    def prizes(self, row: int) -> Array:
        rows = len(self.chips)
        return self.share(row, np.array((*self.stage.prizes, *[0] * rows)[:rows], dtype=float))

    def places(self, row: int, weights: Array) -> Array:
        above, level = self.standing(row)
        rows, each = len(self.chips), weights / level
        steps = np.bincount(above, each, rows + 1) - np.bincount(above + level, each, rows + 1)
        return np.maximum(np.cumsum(steps)[:rows], 0)


def _knockout_hands(stage: Stage, count: int, dice: np.random.Generator) -> Array:
    """A view does not say how many cards have been dealt, so that is guessed from the hands."""
    cards = stage.rules.decks * len(DECK)
    before_the_cut = cards - min(stage.rules.cut_card, cards // 2)
    span = before_the_cut / (CARDS_PER_BOX * (len(stage.players) + 1))
    start = stage.hand + (stage.phase != "betting") * 0.75
    hands = start + dice.random((stage.knockouts, count)) * max(span + 1 - start, 1)
    if start > 1.2 * span + 1:  # Only a position that was set up can be so late without it.
        hands[:] = NEVER
    hands.sort(axis=0)
    if stage.knockout_due:
        hands[0] = stage.hand
    return hands.astype(np.int16)
