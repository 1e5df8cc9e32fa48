"""Under an ace: the first player's insurance, then the second's in answer."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from analysis.amounts import Offer, written
from analysis.duel.playing import MARKS_ONLY, Duel, chance_in_play, first_wins
from analysis.hand.boxes import Box, net_against_blackjack
from analysis.hand.odds import DEALER_BLACKJACK
from analysis.stages import Effort
from blackjack.hand.checks import MAX_HOLDINGS

# In bets, all that a box can win or lose without a double for less.
WHOLE_NETS = np.array([*range(-2 * MAX_HOLDINGS, 2 * MAX_HOLDINGS + 1), -0.5, 1.5])


def chance(duel: Duel, side: int) -> float:
    """That of the side that is asked."""
    return sum(
        odds * max(moves(known, side, MARKS_ONLY).values()) for odds, known in _by_bet(duel, side)
    )


def moves(duel: Duel, side: int, effort: Effort, also: Iterable[float] = ()) -> dict[str, float]:
    """The chance of the side that is asked, after each answer. Its bet must be known."""
    boxes = [guesses[0][1] for guesses in duel.sides]
    pairs = sum(len(set(box.cards)) == 1 and box.free >= box.bet for box in boxes)
    powered = any(box.power_chips for box in boxes)
    duel = duel._replace(most_holdings=2 if powered else MAX_HOLDINGS - pairs)
    box, amounts = boxes[side], {0.0, *also}
    if offer := _offer(box):
        marks = [box.free - box.bet]
        for _, rival in duel.sides[1 - side]:
            level, answer = _to_draw_level(duel, side, box, rival), _offer(rival)
            marks += [level, level + answer.most] if answer and side == 0 else [level]
        amounts.update(offer.selection(min(effort.all_amounts, 40), min(effort.grid, 8), marks))
    chances, solved = {}, dict[object, float]()
    for amount in sorted(amounts):
        insured = _insured(duel, side, amount)
        found = 1 - _before_peek(insured, solved) if side else _answered(insured, solved)
        chances[f"insure {written(amount)}" if amount else "decline"] = found
    return chances


def _by_bet(duel: Duel, side: int) -> Iterator[tuple[float, Duel]]:
    """Each bet that the side may have made: its odds, and the duel if it has."""
    for bet in sorted({box.bet for _, box in duel.sides[side]}):
        alike = [(odds, box) for odds, box in duel.sides[side] if box.bet == bet]
        whole = sum(odds for odds, _ in alike)
        yield whole, duel.with_side(side, [(odds / whole, box) for odds, box in alike])


def _offer(box: Box) -> Offer | None:
    return Offer(0.5, min(box.bet / 2, box.free), 0.5) if box.free else None


def _insured(duel: Duel, side: int, amount: float) -> Duel:
    guesses = [
        (odds, box._replace(free=box.free - amount, banked=box.banked - amount))
        for odds, box in duel.sides[side]
    ]
    return duel.with_side(side, guesses)


def _to_draw_level(duel: Duel, side: int, box: Box, rival: Box) -> float:
    ahead = -duel.lead if side else duel.lead
    return (net_against_blackjack(rival) - net_against_blackjack(box) - ahead) / 2


def _answered(duel: Duel, solved: dict[object, float]) -> float:
    """The second player insures for the least that draws level or passes, or not at all."""
    found = 0.0
    for odds, known in _by_bet(duel, 1):
        first, second = (guesses[0][1] for guesses in known.sides)
        offer, level = _offer(second), _to_draw_level(known, 1, second, first)
        amounts = [amount for amount in offer.around([level]) if amount >= level] if offer else []
        found += odds * min(
            _before_peek(_insured(known, 1, amount), solved) for amount in [0, *amounts]
        )
    return found


def _before_peek(duel: Duel, solved: dict[object, float]) -> float:
    """The first player's chance. `solved` remembers it after the peek, by `_likeness`."""
    if (key := _likeness(duel)) not in solved:
        solved[key] = chance_in_play(duel)
    beaten = sum(
        odds * later * first_wins(-_to_draw_level(duel, 0, first, second))
        for odds, first in duel.sides[0]
        for later, second in duel.sides[1]
    )
    return float(DEALER_BLACKJACK[0] * beaten + (1 - DEALER_BLACKJACK[0]) * solved[key])


def _likeness(duel: Duel) -> object:
    """The same for two amounts of insurance that leave the same game to be played."""
    ones, others = ({(box.bet, box.free, box.banked) for _, box in side} for side in duel.sides)
    if duel.rules.double_for_less:
        return frozenset(ones), frozenset(others)
    found = set()
    for (bet, free, banked), (answer, left, lost) in product(ones, others):
        leads = duel.lead + banked - lost + WHOLE_NETS[:, None] * bet - WHOLE_NETS * answer
        found.add((bet, free // bet, answer, left // answer, first_wins(leads).sum()))
    return frozenset(found)
