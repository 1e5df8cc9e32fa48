"""The cards: the first player's, then the second's in answer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from analysis.arrays import Array
from analysis.hand.boxes import Box, Guesses, Results, results
from analysis.hand.odds import FINALS, dealer_finals
from analysis.hand.solver import Cards, Foresight, Solver, double_offer
from analysis.stages import Effort
from blackjack.hand.checks import MAX_HOLDINGS
from blackjack.rules import Rules

# A rival's likeliest results, in their bets.
USUAL_NETS = (-2, -1, -0.5, 0, 1, 1.5, 2)
# With more of the first player's results than this to answer, the second splits to three hands.
MANY_RESULTS = 150
# With more amounts than this to try for a double in a split, a player foresees four wagers.
MANY_AMOUNTS = 12
# With no more of the first player's nets than this, the second's splits may double for less.
FEW_NETS = 5
MOST_POWER_CHIPS = 2  # that a player is expected to use
# Only the amounts at which one result overtakes another, with the least and the most.
MARKS_ONLY = Effort(tables=0, lessons=0, deals=0, all_amounts=0, grid=2)


class Duel(NamedTuple):
    """Side 0 plays first. A tie counts as half, since it is played off."""

    rules: Rules
    up: int
    lead: float  # of side 0, before the bets
    sides: tuple[Guesses, Guesses]
    most_holdings: int = MAX_HOLDINGS

    def with_side(self, side: int, guesses: Guesses) -> "Duel":
        return self._replace(sides=(self.sides[0], guesses) if side else (guesses, self.sides[1]))


def first_wins(lead: Array | float) -> Array:
    return np.asarray((np.sign(lead) + 1) / 2)


def chance_in_play(duel: Duel, side: int = 0) -> float:
    """That of the side whose turn it is, once the dealer is known to have no blackjack."""
    priced = zip(duel.sides[side], moves_in_play(duel, side), strict=True)
    return sum(odds * max(moves.values()) for (odds, _), moves in priced)


def moves_in_play(
    duel: Duel, side: int, effort: Effort = MARKS_ONLY, also: Iterable[float] = ()
) -> list[dict[str, float]]:
    """For each guess at the box whose turn it is, its chance after each move."""

    def solver_of(box: Box) -> Solver:
        doubles = sorted({*_doubles(duel, side, box, effort), *also})
        return _second(duel, box, _played(duel), doubles) if side else _first(duel, box, doubles)

    return [
        {move: float(worth[0, 0]) for move, worth in solver.moves(cards).items()}
        for _, solver, cards in _solvers(duel.sides[side], solver_of)
    ]


def _solvers(
    guesses: Guesses, solver_of: Callable[[Box], Solver]
) -> Iterator[tuple[float, Solver, Cards]]:
    """Boxes that differ only by the cards in play share a solver."""
    made: dict[Box, Solver] = {}
    for odds, box in guesses:
        rest = box._replace(cards=())
        if rest not in made:
            made[rest] = solver_of(box)
        yield odds, made[rest], box.cards


def _played(duel: Duel) -> Results:
    """How the first player has ended, as one way."""
    guesses = [
        (odds, results(np.full((1, FINALS), float(box.banked)), box.finished))
        for odds, box in duel.sides[0]
    ]
    nets = np.unique(np.concatenate([found.nets for _, found in guesses]))
    mixed = np.zeros((1, FINALS, len(nets)))
    for odds, found in guesses:
        mixed[..., np.searchsorted(nets, found.nets)] += odds * found.odds
    return Results(nets, mixed)


def _doubles(duel: Duel, side: int, box: Box, effort: Effort) -> list[float]:
    offer = double_offer(duel.rules, box.bet, box.free)
    if offer is None:
        return []
    nets = set()
    for _, rival in duel.sides[1 - side]:
        nets |= {rival.banked + rival.bet * bets for bets in USUAL_NETS}
        if answer := double_offer(duel.rules, rival.bet, rival.free):
            nets |= {rival.banked + sign * (rival.bet + answer.most) for sign in (-1, 1)}
    return offer.selection(effort.all_amounts, effort.grid, _double_marks(duel, side, box, nets))


def _double_marks(duel: Duel, side: int, box: Box, rivals_nets: Iterable[float]) -> list[float]:
    """The amounts at which a double, won or lost, draws level with one of the rival's results."""
    ahead = (-duel.lead if side else duel.lead) + box.banked
    others = len(box.finished) + len(box.waiting)
    return [
        abs(net - ahead - bets * box.bet) - box.bet
        for net in rivals_nets
        for bets in range(-others, others + 1)
    ]


def _later_doubles(duel: Duel, side: int, box: Box, nets: Sequence[float]) -> tuple[float, ...]:
    """The least, half the most, and what passes the best few of the rival's nets in a split."""
    offer = double_offer(duel.rules, box.bet, box.free)
    if offer is None:
        return ()
    ahead = (-duel.lead if side else duel.lead) + box.banked
    gaps = [net - ahead - bets * box.bet for net in nets[::-1] for bets in (2, 1, 0)]
    passing = [(gap // offer.step + 1) * offer.step for gap in gaps]
    useful = [amount for amount in dict.fromkeys(passing) if offer.least < amount < offer.most]
    return tuple(sorted({*offer.spread(3), *useful[:3]}))


def _foresight(
    duel: Duel, side: int, doubles: Sequence[float], later: tuple[float, ...], ways: int = 1
) -> Foresight:
    """All of it, unless there are too many amounts to try or ways of the first player to answer."""
    boxes = [box for _, box in duel.sides[side]]
    holdings = min(duel.most_holdings, 3) if ways > MANY_RESULTS else duel.most_holdings
    usual = Foresight(holdings, power_chips=MOST_POWER_CHIPS)
    if any(box.waiting for box in boxes) and len(doubles) > MANY_AMOUNTS:
        usual, later = usual._replace(wagers=4), later if side else ()
    if all(box.waiting or box.finished or len(set(box.cards)) == 1 for box in boxes):
        # Only the first player has somebody to hide a card from, and a pair is slow to answer.
        against_a_pair = len(set(duel.sides[1][0][1].cards)) == 1
        hidden = 0 if side or duel.most_holdings < MAX_HOLDINGS else 1 if against_a_pair else 2
        return usual._replace(later_doubles=later, face_down_amounts=hidden, hits_after_a_split=1)
    # A split would take a swap or a lucky hole card.
    return usual._replace(holdings=min(holdings, 3 if side else 2))


def _first(duel: Duel, box: Box, doubles: Sequence[float]) -> Solver:
    judged: dict[tuple[bytes, bytes], Array] = {}

    def judge(found: Results, spent: bool) -> Array:
        # Many ways of playing a split come to the same thing.
        flat = found.odds.reshape(len(found.odds), -1)
        ways = flat @ np.sqrt(np.arange(2, flat.shape[1] + 2) + np.pi)
        key = found.nets.tobytes(), ways.tobytes()
        if key not in judged:
            _, distinct, back = np.unique(ways, return_index=True, return_inverse=True)
            judged[key] = 1 - _answered(duel, Results(found.nets, found.odds[distinct]))[back, None]
        return judged[key]

    rival = duel.sides[1][0][1]
    later = _later_doubles(duel, 0, box, [rival.banked + rival.bet * bets for bets in (0, 1, 2)])
    return Solver(duel.rules, box, judge, doubles, _foresight(duel, 0, doubles, later))


def _answered(duel: Duel, first: Results) -> Array:
    """The second player's chance, for each way in which the first has ended."""
    solvers = _solvers(duel.sides[1], lambda box: _second(duel, box, first, ()))
    return np.sum([odds * solver.best(cards) for odds, solver, cards in solvers], axis=0)


def _second(duel: Duel, box: Box, first: Results, doubles: Sequence[float]) -> Solver:
    """One case for each way in which the first player has ended."""
    weighted = first.odds * dealer_finals(duel.rules.hit_soft_17)[duel.up - 1, :, None]

    def judge(found: Results, spent: bool) -> Array:
        wins = 1 - first_wins(duel.lead + first.nets[:, None] - found.nets)
        by_net = (weighted @ wins).reshape(len(weighted), -1)
        return (found.odds.reshape(len(found.odds), -1) @ by_net.T)[..., None]

    if offer := double_offer(duel.rules, box.bet, box.free):
        marks = _double_marks(duel, 1, box, first.nets)
        doubles = sorted({*offer.selection(0, 2, marks), *doubles})
    later = _later_doubles(duel, 1, box, first.nets.tolist()) if len(first.nets) <= FEW_NETS else ()
    return Solver(
        duel.rules, box, judge, doubles, _foresight(duel, 1, doubles, later, len(weighted))
    )
