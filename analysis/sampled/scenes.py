"""The hand in play, dealt out many times over.

The tables of a scene come in equal blocks, one for each thing that the dealer can still do, and
each block in `GROUPS` groups, whose disagreement measures the sampling error.
"""

from typing import NamedTuple

import numpy as np

from analysis.arrays import Array
from analysis.hand.boxes import Box, Guesses, net_against_blackjack
from analysis.hand.odds import DEALER_BLACKJACK, FINALS, dealer_finals
from analysis.hand.outcomes import POWER_CHIP_WORTH, Style
from analysis.hand.solver import Foresight, Solver, reachable_nets, traced, tracing
from analysis.sampled import beliefs, policy, rollouts
from analysis.sampled.answering import BY_POLICY, Lines
from analysis.sampled.tables import Tables
from analysis.stages import Stage
from blackjack.cards import VALUE

GROUPS = 12
RIVALS_FORESIGHT = Foresight(holdings=2)


def block_odds(stage: Stage) -> Array:
    """Before the deal there is one block. After it, one for each final, and then a blackjack."""
    if stage.phase == "betting" or stage.up_card is None:
        return np.ones(1)
    finals = dealer_finals(stage.rules.hit_soft_17)[VALUE[stage.up_card] - 1]
    if stage.phase != "insurance":
        return finals
    return np.append(finals * (1 - DEALER_BLACKJACK[0]), DEALER_BLACKJACK[0])


class Scene:
    def __init__(self, stage: Stage, at_least: int, dice: np.random.Generator) -> None:
        self.stage, self.odds = stage, block_odds(stage)
        each = GROUPS * -(-at_least // (GROUPS * len(self.odds)))
        self.blocks = np.arange(len(self.odds)).repeat(each)
        self.weights = self.odds[self.blocks] / each
        self.tables = Tables.at(stage, len(self.blocks), dice)
        self.placed = beliefs.placed_bets(self.tables, dice)

    def _settled(self, nets: Array, spent: Array | None) -> Tables:
        for row, player in enumerate(self.stage.players):
            if player.late:
                nets[row] = -min(self.stage.rules.late_penalty, player.chips)
        return self.tables.settled(nets, spent)


class BeforeTheDeal(Scene):
    def __init__(self, stage: Stage, at_least: int, dice: np.random.Generator) -> None:
        super().__init__(stage, at_least, dice)
        self.cards = rollouts.deal(self.tables, dice)

    def after(self, lines: Lines) -> Tables:
        """Once the hand is settled, with each table taking the next of these lines."""
        given = lines.picked(np.arange(len(self.blocks)) % lines.bets.shape[1])
        amounts = np.where(given.bets > 0, given.bets, self.placed.amounts)
        placed = policy.Bets(amounts.astype(self.tables.chips.dtype), self.placed.hidden)
        bets = policy.bet(self.tables, self.cards.whims, placed)
        bets.amounts[[player.late for player in self.stage.players]] = 0
        styles = np.where(given.styles == BY_POLICY, policy.styles(self.tables, bets), given.styles)
        styles[[player.absent for player in self.stage.players]] = Style.STAND
        return self._settled(*rollouts.play_hand(self.tables, bets, styles, self.cards))


class Play(NamedTuple):
    """How a row's hand ends."""

    nets: Array
    odds: Array  # [spent a Power Chip, block, net]


class AfterTheDeal(Scene):
    def __init__(
        self, stage: Stage, at_least: int, dice: np.random.Generator, plays: dict[int, Play]
    ) -> None:
        super().__init__(stage, at_least, dice)
        self.luck = dice.random(self.tables.chips.shape)
        self.nets = np.zeros_like(self.tables.chips)
        self.spent = np.zeros(self.nets.shape, bool)
        for row, play in plays.items():
            self.follow(row, play)

    def follow(self, row: int, play: Play) -> None:
        odds = np.moveaxis(play.odds, 0, -1).reshape(len(self.odds), -1)
        drawn = beliefs.draw(odds, self.blocks, self.luck[row])
        nets, player = play.nets[drawn // 2], self.stage.players[row]
        if player.box and player.box["bet"] is None:
            bets = self.placed.amounts[row]
            nets = nets * bets / self.stage.limits.min_bet
            nets = np.clip(nets, -player.chips, np.maximum(player.chips, 2 * bets))
        self.nets[row], self.spent[row] = nets, drawn % 2

    def after(
        self, row: int | None = None, net: Array | float = 0, spent: Array | bool = False
    ) -> Tables:
        """Once the hand is settled, if this is the row's result."""
        nets, all_spent = self.nets.copy(), self.spent.copy()
        if row is not None:
            nets[row], all_spent[row] = net, spent
        return self._settled(nets, all_spent)


def plays_of_all(stage: Stage, dice: np.random.Generator) -> dict[int, Play]:
    """Each row plays for chips. If this hand decides, it then plays to pass what the rest do."""
    boxes = {
        row: beliefs.possible_boxes(stage, row)
        for row, player in enumerate(stage.players)
        if not player.late
    }
    plays = {row: _play(stage, row, boxes[row], None) for row in boxes}
    if stage.deciding:
        scene = AfterTheDeal(stage, 1000, dice, plays)
        for row in stage.playing_order:
            view = stage.players[row].box
            if view and view["bet"] and boxes[row][0][1].cards:
                stacks = scene.tables.chips + scene.nets
                marks = policy.marks(scene.tables, stacks, lowest=not stage.is_last_hand)[row]
                needs = (marks - stage.players[row].chips).reshape(len(scene.odds), -1)
                plays[row] = _play(stage, row, boxes[row], needs[:FINALS])
                scene.follow(row, plays[row])
    return plays


def _play(stage: Stage, row: int, boxes: Guesses, needs: Array | None) -> Play:
    """`needs` is [final, sample]: the net that draws level with the row's mark."""
    player, limits, box = stage.players[row], stage.limits, boxes[0][1]
    if player.absent or not (stage.deciding or box.bet >= policy.BIG_BET * player.chips):
        boxes = [(odds, each._replace(power_chips=0)) for odds, each in boxes]
    # Boxes that differ only by the cards in play share a solver.
    alike: dict[Box, list[tuple[float, tuple[int, ...]]]] = {}
    for odds, each in boxes:
        shared = each._replace(cards=box.cards) if each.cards else each
        alike.setdefault(shared, []).append((odds, each.cards))
    reachable = [
        reachable_nets(
            limits, shared._replace(power_chips=0), (), RIVALS_FORESIGHT, _hands(shared, hands)
        )
        for shared, hands in alike.items()
    ]
    nets = np.unique(np.concatenate(reachable))
    wanted = np.tile(nets / box.bet, (2, FINALS, 1))
    wanted[1] -= 0 if stage.is_last_hand else POWER_CHIP_WORTH
    if needs is not None:
        passes = (1 + np.sign(nets[:, None] - needs[:, None])).mean(axis=2) / 2
        wanted = passes + wanted * (0.001 if stage.is_last_hand else box.bet / player.chips / 2)
    judge = tracing(nets, (wanted * block_odds(stage)[:FINALS, None])[None])
    found = np.zeros((2, FINALS, len(nets)))
    for shared, hands in alike.items():
        solver = Solver(limits, shared, judge, (), RIVALS_FORESIGHT)
        for odds, cards in hands:
            stands = player.absent and cards and not shared.previewing
            found += (
                odds * traced(solver.moves(cards)["stand"] if stands else solver.best(cards))[0]
            )
    return with_dealers_blackjack(stage, box, Play(nets, found))


def _hands(box: Box, hands: list[tuple[float, tuple[int, ...]]]) -> list[tuple[int, ...]]:
    """A swap can make any pair, and a pair can do all that other cards can."""
    return [cards for _, cards in hands] + [(2, 2)] * bool(box.power_chips and box.cards)


def with_dealers_blackjack(stage: Stage, box: Box, play: Play) -> Play:
    """Add the last block, while insurance is on offer."""
    if stage.phase != "insurance":
        return play
    odds = np.pad(play.odds, ((0, 0), (0, 1), (0, 1)))
    odds[0, -1, -1] = 1
    return Play(np.append(play.nets, net_against_blackjack(box)), odds)
