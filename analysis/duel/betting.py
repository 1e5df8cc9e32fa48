"""The two bets. The second bettor answers the first, unless that was a Secret Bet."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

import numpy as np

from analysis.amounts import written
from analysis.arrays import Array
from analysis.duel import dealing
from analysis.mixing import equilibrium
from analysis.stages import Effort, Player, Stage
from blackjack.rules import Rules

GUESSES = 16  # amounts that each side weighs in a Secret Bet, besides the marks
LIKELY_BETS = 5  # that a Secret Bet is taken to be one of, once the cards are out
ROUGH_MARGIN = 0.03
AS_GOOD = 0.01  # as the best answer, to somebody who guesses at it


def settled(
    stage: Stage,
    pairs: Sequence[tuple[float, float]],
    solve: Callable[[Rules, dealing.Side, dealing.Side], Array] = dealing.chances,
) -> Array:
    """The first bettor's chance after each pair of bets, in betting order."""
    bets = np.array(pairs, dtype=float).T
    players = [stage.players[row] for row in stage.betting_order]
    sides = [
        dealing.Side(np.full(len(pairs), float(player.chips)), bet, player.power_chips)
        for player, bet in zip(players, bets, strict=True)
    ]
    if stage.playing_order == stage.betting_order:
        return solve(stage.limits, *sides)
    return 1 - solve(stage.limits, *reversed(sides))


def opening_bets(stage: Stage, effort: Effort, also: Iterable[float]) -> dict[str, float]:
    opener, answerer = stage.betting_order
    offer, answers = stage.bet_offer(opener), stage.bet_offer(answerer)
    marks = _opening_marks(stage)
    bets = sorted({*offer.selection(effort.all_amounts, effort.grid, marks), *also})
    pairs = [
        (bet, answer)
        for bet in bets
        for answer in answers.selection(0, 2, _marks(stage, answerer, bet))
    ]
    pairs = _serious(stage, pairs)
    moves: dict[str, float] = {}
    for (bet, _), chance in zip(pairs, settled(stage, pairs).tolist(), strict=True):
        move = f"bet {written(bet)}"
        moves[move] = min(chance, moves.get(move, 1))
    if stage.players[opener].secret_bets:
        for bet, chance in zip(bets, after_secret_bets(stage, bets), strict=True):
            move = f"bet {written(bet)}"
            moves[f"{move} secret"] = max(chance, moves[move])
    return moves


def _serious(stage: Stage, pairs: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Without the answers that a rough look shows to be far from the best."""
    rough = settled(stage, pairs, dealing.rough_chances)
    bets = np.array([bet for bet, _ in pairs])
    least = {bet: rough[bets == bet].min() for bet in set(bets.tolist())}
    return [
        pair
        for pair, chance in zip(pairs, rough, strict=True)
        if chance <= least[pair[0]] + ROUGH_MARGIN
    ]


def answering_bets(
    stage: Stage, opening: float | None, effort: Effort, also: Iterable[float]
) -> dict[str, float]:
    """`opening` is None if it was secret."""
    answerer = stage.betting_order[1]
    mix = secret_mixes(stage)[0] if opening is None else {opening: 1.0}
    marks = [mark for bet in mix for mark in _marks(stage, answerer, bet)]
    offer = stage.bet_offer(answerer)
    bets = sorted({*offer.selection(effort.all_amounts, effort.grid, marks), *also})
    chances = 1 - np.array(list(mix.values())) @ _matrix(stage, list(mix), bets)
    kinds = ["", " secret"] if stage.players[answerer].secret_bets else [""]
    return {
        f"bet {written(bet)}{kind}": chance
        for kind in kinds
        for bet, chance in zip(bets, chances.tolist(), strict=True)
    }


def after_secret_bets(stage: Stage, bets: list[float]) -> list[float]:
    """The first bettor's chance after each of these, if the second cannot see it."""
    mix = secret_mixes(stage)[1]
    return list((_matrix(stage, bets, list(mix)) @ np.array(list(mix.values()))).tolist())


def secret_mixes(stage: Stage) -> tuple[dict[float, float], dict[float, float]]:
    """How often each side should make each bet, if neither sees the other's."""
    players = tuple(Player(each.seat, each.chips, each.power_chips) for each in stage.players)
    return _secret_mixes(stage._replace(players=players, phase="betting", turn=None, up_card=None))


@lru_cache(maxsize=8)  # Every later move of the hand asks again.
def _secret_mixes(stage: Stage) -> tuple[dict[float, float], dict[float, float]]:
    opener, answerer = stage.betting_order
    offer = stage.bet_offer(opener)
    bets = offer.selection(GUESSES, GUESSES, _opening_marks(stage)[:4])
    marks = [mark for bet in offer.spread(2) for mark in _marks(stage, answerer, bet)[:3]]
    answers = stage.bet_offer(answerer).selection(GUESSES, GUESSES, marks)
    opening, answering = equilibrium(_matrix(stage, bets, answers))
    return _usual(bets, opening), _usual(answers, answering)


def hidden_bets(stage: Stage, row: int) -> dict[float, float]:
    """The likeliest few amounts of the row's Secret Bet, with their weights."""
    opener = stage.players[stage.button].box
    assert opener is not None
    if opener["secret"] or opener["bet"] is None:
        mix = secret_mixes(stage)[row != stage.button]
        return {bet: mix[bet] for bet in sorted(mix, key=lambda bet: -mix[bet])[:LIKELY_BETS]}
    answers = stage.bet_offer(row).selection(GUESSES, GUESSES, _marks(stage, row, opener["bet"]))
    conceded = _matrix(stage, [opener["bet"]], answers)[0]
    good = np.array(answers)[conceded <= conceded.min() + AS_GOOD]
    picks = np.linspace(0, len(good) - 1, LIKELY_BETS).round().astype(int)
    return dict.fromkeys(good[picks].tolist(), 1.0)


def _usual(amounts: list[float], weights: Array) -> dict[float, float]:
    kept = np.where(weights >= weights.max() / 50, weights, 0)
    shares = zip(amounts, (kept / kept.sum()).tolist(), strict=True)
    return {amount: share for amount, share in shares if share}


def _matrix(stage: Stage, bets: list[float], answers: list[float]) -> Array:
    pairs = [(bet, answer) for bet in bets for answer in answers]
    return settled(stage, pairs).reshape(len(bets), len(answers))


def _marks(stage: Stage, row: int, rivals_bet: float) -> list[float]:
    """The bets at which one of this row's results draws level with one of the rival's."""
    chips, rivals = stage.players[row].chips, stage.players[1 - row].chips
    doubled = min(2 * rivals_bet, rivals)
    nets = (-rivals_bet, rivals_bet, 0, doubled, -rivals_bet / 2, 1.5 * rivals_bet, -doubled)
    gaps = [abs(rivals + net - chips) for net in nets]
    return [gap / bets for bets in (1, 2, 1.5, 0.5) for gap in gaps] + [chips / 2, chips / 3]


def _opening_marks(stage: Stage) -> list[float]:
    opener, answerer = stage.betting_order
    answers = stage.bet_offer(answerer)
    low, high = _marks(stage, opener, answers.least), _marks(stage, opener, answers.most)
    gap = abs(stage.players[opener].chips - stage.players[answerer].chips)
    return [
        low[0],
        high[1],
        high[3],
        high[-2],
        gap,
        gap / 2,
        2 * gap,
        *low[1:2],
        *high[:6],
        high[8],
    ]
