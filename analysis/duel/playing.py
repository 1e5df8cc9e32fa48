"""From the deal on: insurance, then the first player's cards, then the second's in answer."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from analysis.amounts import Offer, written
from analysis.arrays import Array
from analysis.hand.boxes import Box, Results
from analysis.hand.odds import DEALER_BLACKJACK, dealer_finals
from analysis.hand.solver import Solver, double_offer
from analysis.stages import Effort
from blackjack.hand.checks import MAX_HOLDINGS
from blackjack.rules import Rules

# A rival's likeliest results, in their bets.
USUAL_NETS = (-2, -1, -0.5, 0, 1, 1.5, 2)
# With more of the first player's results than this to answer, the second splits to three hands.
MANY_RESULTS = 150


class Duel(NamedTuple):
    """Side 0 plays first. A tie counts as half, since it is played off."""

    rules: Rules
    up: int
    lead: float  # of side 0, before the bets
    boxes: tuple[Box, Box]
    blackjacks: tuple[bool, bool]
    most_holdings: int = MAX_HOLDINGS


def first_wins(lead: Array | float) -> Array:
    return np.asarray((np.sign(lead) + 1) / 2)


def chance_in_play(duel: Duel) -> float:
    """Side 0's chance, once the dealer is known to have no blackjack."""
    return float(_first(duel, _doubles(duel, 0, 0, 2)).best()[0, 0])


def moves_in_play(duel: Duel, side: int, effort: Effort, also: Iterable[float]) -> dict[str, float]:
    """The chance of the side whose turn it is, after each move."""
    doubles = sorted({*_doubles(duel, side, effort.all_amounts, effort.grid), *also})
    if side == 0:
        solver = _first(duel, doubles)
    else:
        seen: list[Results] = []

        def note(found: Results, spent: bool) -> Array:
            seen.append(found)
            return np.zeros((1, 1, 1))

        Solver(duel.rules, duel.boxes[0], note).best()
        marks = _double_marks(duel, 1, seen[0].nets)
        offer = double_offer(duel.rules, duel.boxes[1].bet, duel.boxes[1].free)
        solver = _second(duel, seen[0], sorted(offer.around(marks).union(doubles)) if offer else [])
    return {move: float(worth[0, 0]) for move, worth in solver.moves().items()}


def _doubles(duel: Duel, side: int, all_up_to: int, grid: int) -> list[float]:
    box, rival = duel.boxes[side], duel.boxes[1 - side]
    offer = double_offer(duel.rules, box.bet, box.free)
    if offer is None:
        return []
    nets = [rival.banked + rival.bet * bets for bets in USUAL_NETS]
    if answer := double_offer(duel.rules, rival.bet, rival.free):
        nets += [rival.banked + sign * (rival.bet + answer.most) for sign in (-1, 1)]
    return offer.selection(all_up_to, grid, _double_marks(duel, side, nets))


def _double_marks(duel: Duel, side: int, rivals_nets: Iterable[float]) -> list[float]:
    """The amounts at which a double, won or lost, draws level with one of the rival's results."""
    box = duel.boxes[side]
    ahead = (-duel.lead if side else duel.lead) + box.banked
    others = len(box.finished) + len(box.waiting)
    return [
        abs(net - ahead - bets * box.bet) - box.bet
        for net in rivals_nets
        for bets in range(-others, others + 1)
    ]


def _first(duel: Duel, doubles: list[float]) -> Solver:
    box = duel.boxes[1]
    offer = double_offer(duel.rules, box.bet, box.free)

    def judge(found: Results, spent: bool) -> Array:
        # Many ways of playing a split come to the same thing.
        flat = found.odds.reshape(len(found.odds), -1)
        keys = flat @ np.sqrt(np.arange(2, flat.shape[1] + 2) + np.pi)
        _, distinct, back = np.unique(keys, return_index=True, return_inverse=True)
        answers = offer.selection(0, 2, _double_marks(duel, 1, found.nets)) if offer else []
        second = _second(duel, Results(found.nets, found.odds[distinct]), answers)
        return 1 - second.best()[back, None]

    return Solver(duel.rules, duel.boxes[0], judge, doubles, duel.most_holdings)


def _second(duel: Duel, first: Results, doubles: list[float]) -> Solver:
    """One case for each way in which the first player has ended."""
    weighted = first.odds * dealer_finals(duel.rules.hit_soft_17)[duel.up - 1, :, None]

    def judge(found: Results, spent: bool) -> Array:
        wins = 1 - first_wins(duel.lead + first.nets[:, None] - found.nets)
        by_net = (weighted @ wins).reshape(len(weighted), -1)
        return (found.odds.reshape(len(found.odds), -1) @ by_net.T)[..., None]

    most = min(duel.most_holdings, 3) if len(weighted) > MANY_RESULTS else duel.most_holdings
    return Solver(duel.rules, duel.boxes[1], judge, doubles, most)


def insurance_moves(
    duel: Duel, side: int, effort: Effort, also: Iterable[float]
) -> dict[str, float]:
    """The chance of the side that is asked, after each answer."""
    pairs = sum(len(set(box.cards)) == 1 and box.free >= box.bet for box in duel.boxes)
    duel = duel._replace(most_holdings=MAX_HOLDINGS - pairs)
    box, offer = duel.boxes[side], _insurance_offer(duel.boxes[side])
    amounts = {0.0, *also}
    if offer:
        level = _insurance_to_draw_level(duel, side)
        answer = _insurance_offer(duel.boxes[1]) if side == 0 else None
        marks = [level, level + (answer.most if answer else 0), box.free - box.bet]
        amounts.update(offer.selection(min(effort.all_amounts, 40), min(effort.grid, 8), marks))
    chances = {}
    for amount in sorted(amounts):
        insured = _insured(duel, side, amount)
        chance = 1 - _before_peek(insured) if side else _answered(insured)
        chances[f"insure {written(amount)}" if amount else "decline"] = chance
    return chances


def _insurance_offer(box: Box) -> Offer | None:
    return Offer(0.5, min(box.bet / 2, box.free), 0.5) if box.free else None


def _insured(duel: Duel, side: int, amount: float) -> Duel:
    boxes = list(duel.boxes)
    box = boxes[side]
    boxes[side] = box._replace(free=box.free - amount, banked=box.banked - amount)
    return duel._replace(boxes=(boxes[0], boxes[1]))


def _lead_after_blackjack(duel: Duel) -> float:
    nets = [
        -2 * box.banked - (0 if blackjack else box.bet)
        for box, blackjack in zip(duel.boxes, duel.blackjacks, strict=True)
    ]
    return duel.lead + nets[0] - nets[1]


def _insurance_to_draw_level(duel: Duel, side: int) -> float:
    return _lead_after_blackjack(duel) / (2 if side else -2)


def _answered(duel: Duel) -> float:
    """The second player insures for the least that draws level or passes, or not at all."""
    offer, level = _insurance_offer(duel.boxes[1]), _insurance_to_draw_level(duel, 1)
    amounts = [amount for amount in offer.around([level]) if amount >= level] if offer else []
    return min(_before_peek(_insured(duel, 1, amount)) for amount in [0, *amounts])


def _before_peek(duel: Duel) -> float:
    blackjack = float(DEALER_BLACKJACK[0])
    beaten = float(first_wins(_lead_after_blackjack(duel)))
    return blackjack * beaten + (1 - blackjack) * chance_in_play(duel)
