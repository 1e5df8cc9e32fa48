"""The best way to play a box, for any measure of what its results are worth.

A worth is an array [case, column]. Cases are solved side by side. Column 0 is what the player
wants most of, and any other columns are carried along with the choice.

While a box is being split, worths have one more axis in front for the ending of each holding
that has been played, in order of stake.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import TypeAlias

import numpy as np

from analysis.amounts import Offer, written
from analysis.arrays import Array
from analysis.hand import odds
from analysis.hand.boxes import Box, Finished, Results, blackjack_pays, results
from analysis.hand.odds import CARD_ODDS, ENDINGS, FINALS, ROW, WINS, total_of
from blackjack.hand.checks import MAX_HOLDINGS
from blackjack.rules import Rules

# From results, and whether a Power Chip went into them, to [way, case, column].
Judge: TypeAlias = Callable[[Results, bool], Array]
Cards: TypeAlias = tuple[int, ...]
Stakes: TypeAlias = tuple[float, ...]
# The stakes played so far, the split cards that wait, and whether a Power Chip is spent.
Spot: TypeAlias = tuple[Stakes, Cards, bool]

# Looking ahead, a player who has hit this often without using a Power Chip keeps it.
HITS_BEFORE_A_SWAP = 2


def better(one: Array, other: Array) -> Array:
    if one.shape[-1] == 1:
        return np.maximum(one, other)
    return np.where(one[..., :1] >= other[..., :1], one, other)


def double_offer(rules: Rules, bet: float, free: float) -> Offer | None:
    step = rules.double_step
    least, most = rules.min_bet if rules.double_for_less else bet, min(bet, free)
    offer = Offer(least + -least % step, most - most % step, step)
    return offer if offer.least <= offer.most else None


def doubles_face_down(rules: Rules, cards: Cards) -> bool:
    setting = rules.face_down_doubles
    return setting == "always" or (setting == "unbustable" and sum(cards) <= 11)


class Solver:
    """`doubles` are the amounts to try on the holding in play. Later ones are for the most."""

    def __init__(
        self,
        rules: Rules,
        box: Box,
        judge: Judge,
        doubles: Sequence[float] = (),
        most_holdings: int = MAX_HOLDINGS,
    ) -> None:
        self.rules, self.box, self.judge, self.doubles = rules, box, judge, doubles
        self.most_holdings = most_holdings
        self._after: dict[Spot, Array] = {}
        self._hitting: dict[Spot, Array] = {}
        self._swapped: dict[Cards, Array] = {}

    def best(self, cards: Cards | None = None) -> Array:
        """The box's worth, or what it would be with these cards in play instead."""
        if not self.box.cards:
            return self._outright(0)
        return reduce(better, self.moves(cards).values())

    def moves(self, cards: Cards | None = None) -> dict[str, Array]:
        box, cards = self.box, cards or self.box.cards
        if box.previewing:
            return self._previewed(cards)
        moves = self._plain(((), box.waiting, False), cards, first=True)
        points = total_of(cards).points
        if box.as_dealt and points == 21:
            moves["stand"] = self._outright(box.bet * blackjack_pays(self.rules))
        elif box.as_dealt and self.rules.surrender:
            moves["surrender"] = self._outright(-box.bet / 2)
        if box.power_chips:
            moves |= self._with_power_chip(cards, HITS_BEFORE_A_SWAP)
            for amount in self._amounts(((), box.waiting, True), cards, first=True):
                ends = self._ends(((), box.waiting, True), box.bet + amount)
                moves[f"double {written(amount)} power"] = self._keep_or_redraw(cards, ends)
        return moves

    def _plain(self, spot: Spot, cards: Cards, *, first: bool = False) -> dict[str, Array]:
        stakes, waiting, spent = spot
        bet, total = self.box.bet, total_of(cards)
        moves = {"stand": self._ends(spot, bet)[odds.ending(total)]}
        if total.points < 21:
            if spot not in self._hitting:
                self._hitting[spot] = odds.hitting(self._ends(spot, bet), better)
            moves["hit"] = self._hitting[spot][ROW[total]]
        alone = not stakes and not waiting
        for amount in self._amounts(spot, cards, first=first):
            if alone and doubles_face_down(self.rules, cards):
                worth = self._outright(0, Finished(bet + amount, cards, 1), spent=spent)
            else:
                worth = _mix(odds.endings_after(total), self._ends(spot, bet + amount))
            moves[f"double {written(amount)}"] = worth
        if self._may_split(spot, cards, first=first):
            if alone and cards[0] == 1 and self.rules.face_down_split_aces:
                ace = Finished(bet, (1,), 1)
                moves["split"] = self._outright(0, ace, ace, spent=spent)
            else:
                moves["split"] = self._play_on((stakes, cards + waiting, spent))
        return moves

    def _free(self, spot: Spot) -> float:
        stakes, waiting, _ = spot
        return self.box.free + self.box.bet * (len(self.box.waiting) - len(waiting)) - sum(stakes)

    def _amounts(self, spot: Spot, cards: Cards, *, first: bool) -> Sequence[float]:
        if len(cards) != 2 or (total_of(cards).points == 21 and not self.rules.double_21):
            return ()
        offer = double_offer(self.rules, self.box.bet, self._free(spot))
        if offer is None:
            return ()
        return self.doubles if first and self.doubles else (offer.most,)

    def _may_split(self, spot: Spot, cards: Cards, *, first: bool) -> bool:
        stakes, waiting, _ = spot
        holdings = len(self.box.finished) + len(stakes) + 1 + len(waiting)
        room = holdings < (MAX_HOLDINGS if first else self.most_holdings)
        return (
            room and len(cards) == 2 and cards[0] == cards[1] and self._free(spot) >= self.box.bet
        )

    def _ends(self, spot: Spot, stake: float) -> Array:
        """By the ending of the holding in play."""
        stakes = tuple(sorted((*spot[0], stake)))
        return np.moveaxis(self._play_on((stakes, *spot[1:])), stakes.index(stake), 0)

    def _play_on(self, spot: Spot) -> Array:
        """The worth once a holding is over, and any split cards are still to be played."""
        if spot in self._after:
            return self._after[spot]
        stakes, waiting, spent = spot
        rest = (stakes, waiting[1:], spent)
        if not waiting:
            nets = np.full(FINALS, float(self.box.banked))
            for stake in stakes:
                nets = nets[..., None, :] + stake * WINS
            worth = self.judge(results(nets.reshape(-1, FINALS), self.box.finished), spent)
            worth = worth.reshape((ENDINGS,) * len(stakes) + worth.shape[1:])
        elif waiting[0] == 1:
            worth = _mix(odds.endings_after(total_of((1,))), self._ends(rest, self.box.bet))
        else:
            hands = [self._plain(rest, (waiting[0], card)).values() for card in odds.VALUES]
            worth = _mix(CARD_ODDS, np.array([reduce(better, moves) for moves in hands]))
        self._after[spot] = worth
        return worth

    def _outright(self, net: float, *unseen: Finished, spent: bool = False) -> Array:
        nets = np.full((1, FINALS), float(self.box.banked + net))
        return self.judge(results(nets, self.box.finished + unseen), spent)[0]

    def _with_power_chip(self, cards: Cards, hits: int) -> dict[str, Array]:
        if total_of(cards).points >= 21:
            return {}
        moves = {
            f"swap {place + 1}": self._swap(tuple(sorted(cards[:place] + cards[place + 1 :])))
            for place in range(len(cards))
        }
        if hits:
            spot, drawn = ((), self.box.waiting, False), []
            for card in odds.VALUES:
                more = (*cards, card)
                later = self._plain(spot, more) | self._with_power_chip(more, hits - 1)
                drawn.append(reduce(better, later.values()))
            moves["hit"] = _mix(CARD_ODDS, np.array(drawn))
        return moves

    def _swap(self, kept: Cards) -> Array:
        spot = ((), self.box.waiting, True)
        if len(kept) > 1:  # No double or split can follow, so this is a hit on what is kept.
            total = total_of(kept)
            if total.points < 21:
                return self._plain(spot, (*kept, 0))["hit"]
        if kept not in self._swapped:
            hands = [self._plain(spot, (*kept, card)).values() for card in odds.VALUES]
            self._swapped[kept] = _mix(CARD_ODDS, np.array([reduce(better, m) for m in hands]))
        return self._swapped[kept]

    def _previewed(self, cards: Cards) -> dict[str, Array]:
        box = self.box
        # The double's amount is no longer among the free chips, but `_free` takes it off again.
        paid = Solver(self.rules, box._replace(free=box.free + box.previewing), self.judge)
        paid.most_holdings = self.most_holdings
        ends = paid._ends(((), box.waiting, False), box.bet + box.previewing)
        if box.preview is None:
            return {"keep": self._keep_or_redraw(cards, ends)}
        return {
            "keep": ends[odds.ending(total_of((*cards, box.preview)))],
            "redraw": _mix(odds.endings_after(total_of(cards)), ends),
        }

    def _keep_or_redraw(self, cards: Cards, ends: Array) -> Array:
        endings = odds.endings_after(total_of(cards))
        return _mix(endings, better(ends, _mix(endings, ends)))


def _mix(weights: Array, worths: Array) -> Array:
    return (weights @ worths.reshape(len(weights), -1)).reshape(worths.shape[1:])


def reachable_nets(
    rules: Rules,
    box: Box,
    doubles: Sequence[float] = (),
    most_holdings: int = MAX_HOLDINGS,
    hands: Sequence[Cards] = (),
) -> Array:
    """All that a judge can be asked about, with the box's own cards or any of these in play."""
    seen = []

    def note(found: Results, spent: bool) -> Array:
        seen.append(found.nets)
        return np.zeros((len(found.odds), 1, 1))

    solver = Solver(rules, box, note, doubles, most_holdings)
    for cards in hands or [box.cards]:
        solver.best(cards)
    return np.unique(np.concatenate(seen))


def tracing(nets: Array, wanted: Array) -> Judge:
    """A judge that carries the odds of every result along. `traced` reads them back.

    `wanted` is [case, spent, final, net]: what each result is worth, times its final's odds.
    """

    def judge(found: Results, spent: bool) -> Array:
        ways, columns = len(found.odds), np.searchsorted(nets, found.nets)
        trace = np.zeros((ways, 2, FINALS, len(nets)))
        trace[:, int(spent)][..., columns] = found.odds
        flat = trace.reshape(ways, -1)
        worth = np.empty((ways, len(wanted), 1 + flat.shape[1]))
        worth[..., 0], worth[..., 1:] = flat @ wanted.reshape(len(wanted), -1).T, flat[:, None]
        return worth

    return judge


def traced(worth: Array) -> Array:
    """[case, spent, final, net]: the odds of each result, given the final."""
    return worth[:, 1:].reshape(len(worth), 2, FINALS, -1)
