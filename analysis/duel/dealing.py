"""Before the deal: the first player's chance for many pairs of bets at once.

Every start of both players is solved against every up card. To keep that quick, a player chooses
among four amounts for a double and a few for insurance, and among the stored ways to play a split.

A *row* is one way for a box to end: the odds of each *level* of net, given the dealer's final.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from analysis.arrays import Array
from analysis.duel.playing import MOST_POWER_CHIPS, first_wins
from analysis.hand import odds
from analysis.hand.boxes import blackjack_pays
from analysis.hand.odds import CARD_ODDS, DEALER_BLACKJACK, ENDINGS, FINALS, WINS, total_of
from analysis.hand.outcomes import NETS, SPLIT_AIMS, SPLIT_FUNDS, STARTS, split_outcomes
from analysis.hand.solver import Cards, doubles_face_down
from blackjack.rules import Rules

DOUBLES = 4
# The nets of `NETS`, then each amount of a double lost, each pushed, and each won.
LEVELS = len(NETS) + 3 * DOUBLES
GAMES_AT_ONCE = 8  # More would not fit the processor's cache.
_SURRENDER, _BLACKJACK, _OPEN_DOUBLES = ENDINGS, ENDINGS + 1, ENDINGS + 2
_SPLITS = _OPEN_DOUBLES + DOUBLES * ENDINGS
_FACE_DOWN = _SPLITS + 10 * SPLIT_AIMS


def _kind(cards: Cards) -> object:
    return total_of(cards), len(set(cards))


def _distinct_starts() -> tuple[list[tuple[int, ...]], Array]:
    """Pairs first, from aces up. Other starts differ only by their total."""
    found: dict[object, tuple[tuple[int, ...], float]] = {}
    for cards, chance in sorted(STARTS, key=lambda start: len(set(start[0]))):
        key = _kind(cards)
        found[key] = cards, chance + found.get(key, (cards, 0))[1]
    return [cards for cards, _ in found.values()], np.array([p for _, p in found.values()])


_STARTS, _START_ODDS = _distinct_starts()
_NATURAL = _STARTS.index((1, 10))
_TOTALS = [total_of(cards) for cards in _STARTS]
_DOUBLED = np.array([odds.endings_after(total) for total in _TOTALS], np.float32)
_START_OF = {_kind(cards): start for start, cards in enumerate(_STARTS)}
# [card, card]: the start that they make.
_MADE = np.array([[_START_OF[_kind((one, other))] for other in odds.VALUES] for one in odds.VALUES])


class Side(NamedTuple):
    """One player in each of many games."""

    chips: Array  # less any insurance
    bet: Array
    power_chips: int = 0


class _Means(NamedTuple):
    """What a player can do, besides hit, stand and surrender."""

    funds: int  # how many bets they can stake
    doubles: bool
    power_chips: int


class _Solved(NamedTuple):
    values: Array  # [distinct game, first's start, second's start], perhaps by up card too
    games: Array  # which of them each game is


def chances(rules: Rules, first: Side, second: Side) -> Array:
    by_start = _solve(rules, first, second, range(1, 10))
    no_blackjack = CARD_ODDS[1:] * (1 - DEALER_BLACKJACK[1:])
    played = (by_start.values @ no_blackjack @ _START_ODDS @ _START_ODDS)[by_start.games]
    either = np.array([1 - _START_ODDS[_NATURAL], _START_ODDS[_NATURAL]])
    beaten = first_wins(_lead_after_blackjack(first, second)) @ either @ either
    under_ten = CARD_ODDS[9] * DEALER_BLACKJACK[9] * beaten
    ace = _under_an_ace(rules, first, second)
    under_ace = CARD_ODDS[0] * (ace.values @ _START_ODDS @ _START_ODDS)[ace.games]
    return played + under_ten + under_ace


def rough_chances(rules: Rules, first: Side, second: Side) -> Array:
    """Against a six and a ten alone, for a tenth of the work."""
    by_start = _solve(rules, first, second, range(5, 10, 4))
    return (by_start.values @ np.array([0.4, 0.6]) @ _START_ODDS @ _START_ODDS)[by_start.games]


def chances_by_deal(
    rules: Rules, first: Side, second: Side, deals: Iterable[tuple[Cards, Cards, int]]
) -> list[float]:
    """What `chances` averages over, for one game: each deal's chance at its first decision."""
    ace = _under_an_ace(rules, first, second).values[0]
    by_up = np.dstack([ace, _solve(rules, first, second, range(1, 10)).values[0]])
    return [
        float(by_up[_START_OF[_kind(one)], _START_OF[_kind(other)], up - 1])
        for one, other, up in deals
    ]


def _lead_after_blackjack(first: Side, second: Side) -> Array:
    """[game, whether the first has one too, whether the second has]."""
    lost = np.array([1, 0])
    lead = (first.chips - second.chips)[:, None, None]
    return lead - first.bet[:, None, None] * lost[:, None] + second.bet[:, None, None] * lost


def _under_an_ace(rules: Rules, first: Side, second: Side) -> _Solved:
    lead = _lead_after_blackjack(first, second)
    plain, nothing = lead[:, 0, 0], np.zeros(len(lead))
    most = [np.minimum(side.bet / 2, side.chips - side.bet) for side in (first, second)]

    def to_pass(behind: Array, limit: Array) -> Array:
        least = np.maximum(np.floor(behind) + 1, 0) / 2
        return np.where(least <= limit, least, 0)

    pairs, answers = [(nothing, nothing)], 1
    if rules.insurance:
        offers = nothing, to_pass(-plain, most[0]), to_pass(2 * most[1] - plain, most[0]), most[0]
        pairs, answers = [], 3
        for offer in offers:
            pairs += [(offer, a) for a in (nothing, to_pass(plain + 2 * offer, most[1]), most[1])]
    ones, others = np.moveaxis(np.array(pairs), 0, 2)  # [game, pair]
    solved = _solve(rules, _insured(first, ones), _insured(second, others), range(1))
    games = solved.games.reshape(ones.shape)
    beaten = first_wins(lead[:, None] + 2 * (ones - others)[..., None, None])
    distinct, back = _distinct(np.hstack([games, 2 * beaten.reshape(len(games), -1)]))
    natural = (np.arange(len(_STARTS)) == _NATURAL).astype(int)
    found = []
    for game in distinct:
        worth = (1 - DEALER_BLACKJACK[0]) * solved.values[games[game], ..., 0]
        worth += DEALER_BLACKJACK[0] * beaten[game][:, natural][:, :, natural]
        best = worth.reshape(-1, answers, *worth.shape[1:]).min(axis=1).max(axis=0)
        found.append(best.astype(np.float32))
    return _Solved(np.array(found), back)


def _insured(side: Side, amounts: Array) -> Side:
    """`amounts` is [game, case], and each case becomes a game."""
    chips = (side.chips[:, None] - amounts).ravel()
    return side._replace(chips=chips, bet=side.bet.repeat(amounts.shape[1]))


def _distinct(rows: Array) -> tuple[Array, Array]:
    """One of each kind of row of whole numbers, and each row's kind."""
    mixer = np.random.default_rng(0).integers(1, 2**62, rows.shape[1])
    _, distinct, back = np.unique(rows.astype(np.int64) @ mixer, True, True)
    return distinct, back


def _solve(rules: Rules, first: Side, second: Side, ups: range) -> _Solved:
    """Games in which the same results beat each other are solved once."""
    repeats, again = _distinct(2 * np.array([first.chips, first.bet, second.chips, second.bet]).T)
    first, second = (
        side._replace(chips=side.chips[repeats], bet=side.bet[repeats]) for side in (first, second)
    )
    order = _order(rules, first, second)
    rare = np.isin(np.arange(LEVELS), np.flatnonzero((NETS < -2) | (NETS > 3)))
    telling = order[:, ~rare][:, :, ~rare].reshape(len(order), -1)
    abilities = np.array([*_abilities(rules, first), *_abilities(rules, second)]).T
    distinct, back = _distinct(np.hstack([telling, abilities.astype(np.int8)]))
    values = np.empty((len(distinct), len(_STARTS), len(_STARTS), len(ups)), np.float32)
    for kind in np.unique(abilities[distinct], axis=0):
        alike = np.flatnonzero((abilities[distinct] == kind).all(axis=1))
        one = _Means(int(kind[0]), bool(kind[1]), first.power_chips)
        other = _Means(int(kind[2]), bool(kind[3]), second.power_chips)
        for start in range(0, len(alike), GAMES_AT_ONCE * 9 // len(ups)):
            batch = alike[start : start + GAMES_AT_ONCE * 9 // len(ups)]
            wins = (1 - order[distinct[batch]].astype(np.float32)) / 2
            values[batch] = _play(rules, wins, ups, one, other)
    return _Solved(values, back[again])


def _doubling(rules: Rules, side: Side) -> tuple[Array, Array]:
    """The least and the most that it can double for."""
    step = rules.double_step
    least = np.full_like(side.bet, rules.min_bet) if rules.double_for_less else side.bet
    return np.ceil(least / step) * step, np.minimum(side.bet, side.chips - side.bet) // step * step


def _abilities(rules: Rules, side: Side) -> tuple[Array, Array]:
    """How many bets it can stake, and whether it can double."""
    least, most = _doubling(rules, side)
    return np.minimum(side.chips // side.bet, SPLIT_FUNDS[-1]).astype(int), most >= least


def _order(rules: Rules, first: Side, second: Side) -> Array:
    """[game, first's level, second's level]: 1 if the first is ahead, 0 if level, or else -1.

    The second player picks the amounts of a double after seeing what the first has at stake.
    """
    step = rules.double_step

    def to_pass(side: Side, stack: Array) -> Array:
        return ((stack - side.chips - side.bet) // step + 1) * step

    def to_stay_above(stack: Array) -> Array:
        return (np.ceil((first.chips - first.bet - stack) / step) - 1) * step

    least, most = _doubling(rules, first)
    answer = _doubling(rules, second)[1]
    safe = to_stay_above(second.chips)
    amounts = [
        most,
        to_pass(first, second.chips + second.bet),
        to_pass(first, second.chips + second.bet + answer),
        np.where(safe >= least, safe, to_stay_above(second.chips - second.bet)),
    ]
    ones = _levels(rules, first, np.array(amounts))
    # For each of the first's levels, the best that the same stake can come to.
    outright = np.isin(NETS, (-0.5, 1.5))[:, None]
    won = np.where(outright, ones[: len(NETS)], first.chips + first.bet)
    won = np.vstack([won, *[ones[-DOUBLES:]] * 3])
    answers = answer, to_pass(second, won), to_pass(second, won - 0.5), to_pass(second, first.chips)
    others = _levels(rules, second, np.array(np.broadcast_arrays(*answers)))
    return np.sign(ones - others).astype(np.int8).T


def _levels(rules: Rules, side: Side, amounts: Array) -> Array:
    """From the amounts that it would like to double for, to its stack at each level.

    Those are the first axis, and games are the last.
    """
    least, most = _doubling(rules, side)
    funds, doubles = _abilities(rules, side)
    stakes = (side.bet + np.clip(amounts, least, most)) * doubles
    bets = [blackjack_pays(rules) if net == 1.5 else np.clip(net, -funds, funds) for net in NETS]
    plain = [np.broadcast_to(net * side.bet, stakes.shape[1:]) for net in bets]
    return side.chips + np.concatenate([plain, -stakes, 0 * stakes, stakes])


@cache
def _rows(hit_soft_17: bool, funds: int, face_down: tuple[int, ...]) -> Array:
    """[up card, row, final, level]. `face_down` are the starts whose double card is hidden."""
    level = {net: np.eye(LEVELS)[index] for index, net in enumerate(NETS.tolist())}

    def staked(lose: Array, push: Array, win: Array) -> Array:
        return np.array([lose, push, win])[WINS.astype(int) + 1]

    ends = np.eye(LEVELS)[len(NETS) :].reshape(3, DOUBLES, LEVELS)
    doubles = np.array([staked(*ends[:, amount]) for amount in range(DOUBLES)])
    fixed = np.array([[level[-0.5]] * FINALS, [level[1.5]] * FINALS])
    rows = np.zeros((10, _FACE_DOWN + DOUBLES * len(face_down), FINALS, LEVELS), np.float32)
    rows[:, :_SPLITS] = np.concatenate([staked(level[-1], level[0], level[1]), fixed, *doubles])
    if funds in SPLIT_FUNDS:
        splits = split_outcomes(Rules(hit_soft_17=hit_soft_17))[SPLIT_FUNDS.index(funds)]
        by_up = np.moveaxis(splits, 2, 0).reshape(10, -1, FINALS, len(NETS))
        rows[:, _SPLITS:_FACE_DOWN, :, : len(NETS)] = by_up
    hidden = np.einsum("se,aefl->asfl", _DOUBLED[list(face_down)], doubles)
    rows[:, _FACE_DOWN:] = hidden.reshape(-1, FINALS, LEVELS)
    return rows


def _play(rules: Rules, second_wins: Array, ups: range, one: _Means, other: _Means) -> Array:
    """From [game, first's level, second's level] to [game, first's start, second's start, up]."""
    face_down = tuple(
        start
        for start, cards in enumerate(_STARTS)
        if one.doubles and doubles_face_down(rules, cards)
    )
    ones = _rows(rules.hit_soft_17, one.funds, face_down)[list(ups)]
    others = _rows(rules.hit_soft_17, other.funds, ())[list(ups)]
    finals = odds.dealer_finals(rules.hit_soft_17)[list(ups)].astype(np.float32)
    games, rows = len(second_wins), ones.shape[1]
    weighted = (ones * finals[:, None, :, None]).reshape(len(ups), 1, -1, LEVELS)
    by_level = (weighted @ second_wins).reshape(len(ups), games * rows, -1)
    meetings = others.reshape(len(ups), _FACE_DOWN, -1) @ by_level.transpose(0, 2, 1)
    second = _best(rules, meetings.transpose(1, 0, 2), other, ())
    answered = 1 - second.reshape(-1, rows).T
    first = _best(rules, answered, one, face_down)
    return first.reshape(len(_STARTS), len(_STARTS), len(ups), games).transpose(3, 0, 1, 2)


def _best(rules: Rules, worth: Array, means: _Means, face_down: tuple[int, ...]) -> Array:
    """From the worth of each row to the worth of each start."""
    worth = np.ascontiguousarray(worth).reshape(len(worth), -1)
    standing, rows = worth[:ENDINGS], [odds.ROW[total] for total in _TOTALS]
    hit = odds.hitting(standing, np.maximum)
    best = np.maximum(hit[rows], standing[[odds.ending(total) for total in _TOTALS]])
    amounts = DOUBLES if rules.double_for_less else 1
    ends = worth[_OPEN_DOUBLES:_SPLITS].reshape(DOUBLES, ENDINGS, -1)[:amounts]
    powered = _keeping_or_redrawing(rules, ends) if means.doubles and means.power_chips else 0
    if means.doubles:
        doubled = (_DOUBLED @ ends).max(axis=0)
        if face_down:
            hidden = worth[_FACE_DOWN:].reshape(DOUBLES, len(face_down), -1)
            doubled[list(face_down)] = hidden.max(axis=0)
        doubled[_NATURAL] *= rules.double_21
        np.maximum(best, doubled, out=best)
    if means.funds in SPLIT_FUNDS:
        split = worth[_SPLITS:_FACE_DOWN].reshape(10, SPLIT_AIMS, -1).max(axis=1)
        np.maximum(best[:10], split, out=best[:10])
    for _ in range(min(means.power_chips, MOST_POWER_CHIPS)):
        hit = odds.hitting_with_a_swap(standing, hit)
        best = _or_swapping(np.maximum(best, hit[rows]), best)
        np.maximum(best, powered, out=best)
    natural = np.maximum(best[_NATURAL], worth[_BLACKJACK])
    if rules.surrender:
        np.maximum(best, worth[_SURRENDER], out=best)
    best[_NATURAL] = natural
    return best


def _keeping_or_redrawing(rules: Rules, ends: Array) -> Array:
    """From [amount, ending] to the worth of each start's Power Chip double."""
    redrawn = _DOUBLED @ ends
    kept = [_DOUBLED[:, [end]] * np.maximum(ends[:, [end]], redrawn) for end in range(ENDINGS)]
    best = np.sum(kept, axis=0).max(axis=0)
    best[_NATURAL] *= rules.double_21
    return best


def _or_swapping(unswapped: Array, spent: Array) -> Array:
    """By start. `spent` is what each is worth with one Power Chip fewer."""
    draws = CARD_ODDS.astype(np.float32)
    keeping = [draws @ spent[made] for made in _MADE]
    best = np.zeros_like(unswapped)
    for (one, other), chance in STARTS:
        start = _MADE[one - 1, other - 1]
        swapped = np.maximum(keeping[one - 1], keeping[other - 1])
        best[start] += float(chance / _START_ODDS[start]) * np.maximum(unswapped[start], swapped)
    best[_NATURAL] = unswapped[_NATURAL]
    return best
