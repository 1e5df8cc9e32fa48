"""What each player has, and has riding on the hand, reduced to what a sentence can say."""

from typing import NamedTuple

import numpy as np

from analysis.amounts import amount_of
from analysis.arrays import Array
from analysis.hand.boxes import blackjack_pays, read_box
from analysis.hand.odds import ENDINGS, WINS, endings_after, total_of
from analysis.stages import Player, Stage

WIN, PUSH, LOSE = 1, 0, -1
ANY_ENDING = np.ones(ENDINGS, bool)


class Stake(NamedTuple):
    """A stack, and what rides on the dealer."""

    chips: float
    least: float  # A bet that is hidden, or still to come, is known only to lie between these.
    most: float
    endings: Array = ANY_ENDING  # those that the cards can still come to

    def at_best(self, result: int) -> float:
        return self.chips + result * (self.most if result == WIN else self.least)

    def finals(self, result: int) -> Array:
        """The dealer's finals against which this result can come about."""
        return (WINS[self.endings] == result).any(axis=0) | (self.most == 0)


class Rival(NamedTuple):
    name: str
    stake: Stake
    before: float = 0  # their stack as the hand started


def own_stake(stage: Stage, player: Player, move: str) -> Stake | None:
    word, amount = move.split()[0], amount_of(move) or 0
    if word == "bet":
        return Stake(player.chips, amount, amount)
    box = read_box(stage.limits, player)
    if box.finished or box.waiting or box.previewing:
        return None
    chips, total = player.chips + box.banked - amount * (word == "insure"), total_of(box.cards)
    if word == "surrender":
        return Stake(chips - box.bet / 2, 0, 0)
    if box.as_dealt and total.points == 21 and word != "double":
        return Stake(chips + box.bet * blackjack_pays(stage.rules), 0, 0)
    staked = box.bet + {"double": amount, "split": box.bet}.get(word, 0)
    cards = {"stand": 0, "double": 1}.get(word)
    endings = ANY_ENDING if cards is None else endings_after(total, cards) > 0
    return Stake(chips, staked, staked, endings)


def rivals_of(stage: Stage) -> list[Rival] | None:
    """None if a split or a Secret Bet in play leaves nothing simple to say."""
    if stage.score is not None:
        return [Rival("the score to beat", Stake(stage.score, 0, 0), stage.score)]
    rivals = []
    for row, player in enumerate(stage.players):
        if row != stage.turn:
            stake = _rivals_stake(stage, row, player)
            if stake is None:
                return None
            rivals.append(Rival(f"seat {player.seat}", stake, player.chips))
    return rivals or None


def _rivals_stake(stage: Stage, row: int, player: Player) -> Stake | None:
    view, offer = player.box, stage.bet_offer(row)
    if view is None:
        return Stake(max(player.chips - stage.rules.late_penalty, 0), 0, 0)
    if stage.phase == "betting":
        known = view["bet"] or player.absent * offer.least
        return Stake(player.chips, known or offer.least, known or offer.most)
    if view["bet"] is None or len(view["hands"]) > 1:
        return None
    box, holding = read_box(stage.limits, player), view["hands"][0]
    chips = player.chips + box.banked
    if holding["blackjack"] and box.cards:
        return Stake(chips + box.bet * blackjack_pays(stage.rules), 0, 0)
    if box.cards:
        return Stake(chips, box.bet, box.bet)
    if not box.finished:
        return Stake(chips, 0, 0)
    staked, cards, unseen = box.finished[0]
    if not unseen and total_of(cards).points > 21:
        return Stake(chips - staked, 0, 0)
    return Stake(chips, staked, staked, endings_after(total_of(cards), unseen) > 0)


def mark_among(stage: Stage, rivals: list[Rival], result: int) -> Rival:
    """The one to be ahead of, if they all have this result."""
    order = sorted(rivals, key=lambda rival: -rival.stake.at_best(result))
    return order[-1 if stage.takes_lowest else min(stage.cut, len(order)) - 1]
