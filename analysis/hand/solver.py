"""The best way to play a box, for any measure of what its results are worth.

A worth is an array [case, column]. Cases are solved side by side. Column 0 is what the player
wants most of, and any other columns are carried along with the choice.

While a box is being split, worths have one more axis in front for the ending of each holding
that has been played, in order of stake.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple, TypeAlias

import numpy as np

from analysis.amounts import Offer, written
from analysis.arrays import Array
from analysis.hand import odds
from analysis.hand.boxes import Box, Finished, Results, blackjack_pays, results
from analysis.hand.odds import CARD_ODDS, ENDINGS, FINALS, ROW, WINS, total_of
from blackjack.cards import Total
from blackjack.hand.checks import MAX_HOLDINGS
from blackjack.rules import Rules

# From results, and whether a Power Chip went into them, to [way, case, column].
Judge: TypeAlias = Callable[[Results, bool], Array]
Cards: TypeAlias = tuple[int, ...]
Stakes: TypeAlias = tuple[float, ...]
# The stakes played so far, the split cards that wait, and the Power Chips spent.
Spot: TypeAlias = tuple[Stakes, Cards, int]

NO_SWAP = -1  # as a number of hits before one


class Foresight(NamedTuple):
    """How far to look ahead. Every move that is legal now is priced regardless."""

    holdings: int = MAX_HOLDINGS
    wagers: int = 2 * MAX_HOLDINGS  # holdings and doubles, of those not yet finished
    # Besides the most, what to double for later on in a split to two hands.
    later_doubles: tuple[float, ...] = ()
    # How many amounts of such a double may lie face down: the most, and then the least.
    face_down_amounts: int = 0
    power_chips: int = 1
    # A player who has hit this often without using a Power Chip keeps it.
    hits_before_a_swap: int = 2
    hits_after_a_split: int = NO_SWAP


USUAL_FORESIGHT = Foresight()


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
    """`doubles` are the amounts to try on the holding in play."""

    def __init__(
        self,
        rules: Rules,
        box: Box,
        judge: Judge,
        doubles: Sequence[float] = (),
        foresight: Foresight = USUAL_FORESIGHT,
    ) -> None:
        self.rules, self.box, self.judge, self.doubles = rules, box, judge, doubles
        self.foresight = foresight
        self._after: dict[Spot, Array] = {}
        self._endings: dict[tuple[Spot, float], Array] = {}
        self._hitting: dict[Spot, Array] = {}
        self._worths: dict[tuple[Spot, Cards, int], Array] = {}
        self._draws: dict[tuple[Spot, Cards, int], Array] = {}

    def best(self, cards: Cards | None = None) -> Array:
        """The box's worth, or what it would be with these cards in play instead."""
        if not self.box.cards:
            return self._outright(0)
        return reduce(better, self.moves(cards).values())

    def moves(self, cards: Cards | None = None) -> dict[str, Array]:
        box, cards = self.box, cards or self.box.cards
        if box.previewing:
            return self._previewed(cards)
        spot: Spot = (), box.waiting, 0
        moves = self._plain(spot, cards, first=True)
        points = total_of(cards).points
        if box.as_dealt and points == 21:
            moves["stand"] = self._outright(box.bet * blackjack_pays(self.rules))
        elif box.as_dealt and self.rules.surrender:
            moves["surrender"] = self._outright(-box.bet / 2)
        hits = self.foresight.hits_before_a_swap
        return moves | self._with_power_chip(spot, cards, hits, first=True)

    def _plain(self, spot: Spot, cards: Cards, *, first: bool = False) -> dict[str, Array]:
        stakes, waiting, spent = spot
        bet, total = self.box.bet, total_of(cards)
        moves = {"stand": self._ends(spot, bet)[odds.ending(total)]}
        if total.points < 21:
            moves["hit"] = self._hit(spot, total)
        alone = not stakes and not waiting
        amounts = self._amounts(spot, cards, first=first)
        face_down = amounts and doubles_face_down(self.rules, cards)
        in_a_pair = face_down and len(stakes) + len(waiting) == 1
        hidden = (amounts[-1], amounts[0])[: self.foresight.face_down_amounts] if in_a_pair else ()
        for amount in amounts:
            if alone and face_down:
                worth = self._outright(0, Finished(bet + amount, cards, 1), spent=spent)
            elif amount in hidden:
                worth = self._beside(spot, Finished(bet + amount, cards, 1))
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

    def _hit(self, spot: Spot, total: Total) -> Array:
        if spot not in self._hitting:
            self._hitting[spot] = odds.hitting(self._ends(spot, self.box.bet), better)
        return self._hitting[spot][ROW[total]]

    def _free(self, spot: Spot) -> float:
        stakes, waiting, _ = spot
        return self.box.free + self.box.bet * (len(self.box.waiting) - len(waiting)) - sum(stakes)

    def _foresees_a_wager(self, spot: Spot) -> bool:
        stakes, waiting, _ = spot
        doubled = sum(stake > self.box.bet for stake in stakes)
        return len(stakes) + doubled + 1 + len(waiting) < self.foresight.wagers

    def _amounts(self, spot: Spot, cards: Cards, *, first: bool) -> Sequence[float]:
        if len(cards) != 2 or (total_of(cards).points == 21 and not self.rules.double_21):
            return ()
        offer = double_offer(self.rules, self.box.bet, self._free(spot))
        if offer is None or not (first or self._foresees_a_wager(spot)):
            return ()
        if first:
            return self.doubles or (offer.most,)
        later = self.foresight.later_doubles if len(spot[0]) + len(spot[1]) <= 1 else ()
        return (*(amount for amount in later if amount < offer.most), offer.most)

    def _may_split(self, spot: Spot, cards: Cards, *, first: bool) -> bool:
        stakes, waiting, _ = spot
        holdings = len(self.box.finished) + len(stakes) + 1 + len(waiting)
        # Each further amount at stake multiplies the work.
        for_less = any(stake % self.box.bet for stake in stakes)
        most = min(self.foresight.holdings, 3) if for_less else self.foresight.holdings
        foreseen = holdings < most and self._foresees_a_wager(spot)
        room = holdings < MAX_HOLDINGS and (first or foreseen)
        return (
            room and len(cards) == 2 and cards[0] == cards[1] and self._free(spot) >= self.box.bet
        )

    def _ends(self, spot: Spot, stake: float) -> Array:
        """By the ending of the holding in play."""
        if (spot, stake) not in self._endings:
            stakes = tuple(sorted((*spot[0], stake)))
            worth = self._play_on((stakes, *spot[1:]))
            self._endings[spot, stake] = np.moveaxis(worth, stakes.index(stake), 0)
        return self._endings[spot, stake]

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
            worth = self.judge(results(nets.reshape(-1, FINALS), self.box.finished), spent > 0)
            worth = worth.reshape((ENDINGS,) * len(stakes) + worth.shape[1:])
        elif waiting[0] == 1:
            worth = _mix(odds.endings_after(total_of((1,))), self._ends(rest, self.box.bet))
        else:
            worth = self._drawing(rest, waiting[:1], self.foresight.hits_after_a_split)
        self._after[spot] = worth
        return worth

    def _beside(self, spot: Spot, unseen: Finished) -> Array:
        """The worth of the other holding of a split, once this one has a card face down."""
        box, usual = self.box, self.foresight
        rest = box._replace(free=box.free - unseen.stake, finished=(*box.finished, unseen))
        least = usual.later_doubles[: usual.face_down_amounts - 1]
        foresight = usual._replace(holdings=2, later_doubles=least)
        return Solver(self.rules, rest, self.judge, (), foresight)._play_on(spot)

    def _outright(self, net: float, *unseen: Finished, spent: int = 0) -> Array:
        nets = np.full((1, FINALS), float(self.box.banked + net))
        return self.judge(results(nets, self.box.finished + unseen), spent > 0)[0]

    def _worth(self, spot: Spot, cards: Cards, hits: int) -> Array:
        key = spot, tuple(sorted(cards)), hits
        if key not in self._worths:
            moves = self._plain(spot, cards) | self._with_power_chip(spot, cards, hits)
            self._worths[key] = reduce(better, moves.values())
        return self._worths[key]

    def _drawing(self, spot: Spot, cards: Cards, hits: int) -> Array:
        """The worth of one more card to these. `hits` is as in `_with_power_chip`."""
        if len(cards) > 1 and total_of(cards).points < 21 and not self._has_power_chip(spot, hits):
            return self._hit(spot, total_of(cards))
        key = spot, tuple(sorted(cards)), hits
        if key not in self._draws:
            drawn = [self._worth(spot, (*cards, card), hits) for card in odds.VALUES]
            self._draws[key] = _mix(CARD_ODDS, np.array(drawn))
        return self._draws[key]

    def _has_power_chip(self, spot: Spot, hits: int) -> bool:
        return hits >= 0 and spot[2] < min(self.box.power_chips, self.foresight.power_chips)

    def _with_power_chip(
        self, spot: Spot, cards: Cards, hits: int, *, first: bool = False
    ) -> dict[str, Array]:
        """The moves that a Power Chip adds or improves, if it is used within this many hits."""
        if not self._has_power_chip(spot, hits):
            return {}
        stakes, waiting, spent = spot
        used, moves = (stakes, waiting, spent + 1), {}
        if total_of(cards).points < 21:
            moves["hit"] = self._drawing(spot, cards, hits - 1)
            for place in range(len(cards)):
                kept = cards[:place] + cards[place + 1 :]
                moves[f"swap {place + 1}"] = self._drawing(used, kept, hits)
        for amount in self._amounts(used, cards, first=first):
            ends = self._ends(used, self.box.bet + amount)
            moves[f"double {written(amount)} power"] = self._keep_or_redraw(cards, ends)
        return moves

    def _previewed(self, cards: Cards) -> dict[str, Array]:
        box = self.box
        # The double's amount is no longer among the free chips, but `_free` takes it off again.
        unpaid = box._replace(free=box.free + box.previewing)
        solver = Solver(self.rules, unpaid, self.judge, (), self.foresight)
        ends = solver._ends(((), box.waiting, 0), box.bet + box.previewing)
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
    foresight: Foresight = USUAL_FORESIGHT,
    hands: Sequence[Cards] = (),
) -> Array:
    """All that a judge can be asked about, with the box's own cards or any of these in play."""
    seen = []

    def note(found: Results, spent: bool) -> Array:
        seen.append(found.nets)
        return np.zeros((len(found.odds), 1, 1))

    solver = Solver(rules, box, note, doubles, foresight)
    for cards in hands or [box.cards]:
        solver.best(cards)
    return np.unique(np.concatenate(seen))


def averaging(nets: Array, worths: Array) -> Judge:
    """A judge of one case. `worths` is [spent, final, net, column], times its final's odds."""

    def judge(found: Results, spent: bool) -> Array:
        reached = worths[int(spent)][:, np.searchsorted(nets, found.nets)]
        return np.tensordot(found.odds, reached, 2)[:, None]

    return judge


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
