"""Before the deal: the first player's chance for many pairs of bets at once.

Every start of both players is solved against every up card. To keep that quick, a player chooses
among three amounts for a double and a few for insurance, and among the stored ways to play a split.

A *row* is one way for a box to end: the odds of each *level* of net, given the dealer's final.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from analysis.arrays import Array
from analysis.duel.playing import first_wins
from analysis.hand import odds
from analysis.hand.boxes import blackjack_pays
from analysis.hand.odds import CARD_ODDS, DEALER_BLACKJACK, ENDINGS, FINALS, WINS, total_of
from analysis.hand.outcomes import NETS, SPLIT_AIMS, SPLIT_FUNDS, STARTS, split_outcomes
from analysis.hand.solver import Cards, doubles_face_down
from blackjack.rules import Rules

DOUBLES = 3
LEVELS = len(NETS) + 2 * DOUBLES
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


class Side(NamedTuple):
    """One player in each of many games."""

    chips: Array  # less any insurance
    bet: Array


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


def chances_by_deal(
    rules: Rules, first: Side, second: Side, deals: Iterable[tuple[Cards, Cards, int]]
) -> list[float]:
    """What `chances` averages over, for one game: each deal's chance at its first decision."""
    ace = _under_an_ace(rules, first, second).values[0]
    by_up = np.dstack([ace, _solve(rules, first, second, range(1, 10)).values[0]])
    start = {_kind(cards): index for index, cards in enumerate(_STARTS)}
    return [
        float(by_up[start[_kind(one)], start[_kind(other)], up - 1]) for one, other, up in deals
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
    solved = _solve(
        rules,
        Side((first.chips[:, None] - ones).ravel(), first.bet.repeat(len(pairs))),
        Side((second.chips[:, None] - others).ravel(), second.bet.repeat(len(pairs))),
        range(1),
    )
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


def _distinct(rows: Array) -> tuple[Array, Array]:
    """One of each kind of row of whole numbers, and each row's kind."""
    mixer = np.random.default_rng(0).integers(1, 2**62, rows.shape[1])
    _, distinct, back = np.unique(rows.astype(np.int64) @ mixer, True, True)
    return distinct, back


def _solve(rules: Rules, first: Side, second: Side, ups: range) -> _Solved:
    """Games in which the same results beat each other are solved once."""
    repeats, again = _distinct(2 * np.array([*first, *second]).T)
    first, second = (Side(side.chips[repeats], side.bet[repeats]) for side in (first, second))
    ones, funds_one, doubles_one = _levels(rules, first, second)
    others, funds_other, doubles_other = _levels(rules, second, first)
    order = np.sign(ones[:, :, None] - others[:, None, :]).astype(np.int8)
    rare = np.isin(np.arange(LEVELS), np.flatnonzero((NETS < -2) | (NETS > 3)))
    telling = order[:, ~rare][:, :, ~rare].reshape(len(order), -1)
    abilities = np.array([funds_one, funds_other, doubles_one, doubles_other]).T
    distinct, back = _distinct(np.hstack([telling, abilities.astype(np.int8)]))
    values = np.empty((len(distinct), len(_STARTS), len(_STARTS), len(ups)), np.float32)
    for kind in np.unique(abilities[distinct], axis=0):
        alike = np.flatnonzero((abilities[distinct] == kind).all(axis=1))
        for start in range(0, len(alike), GAMES_AT_ONCE * 9 // len(ups)):
            batch = alike[start : start + GAMES_AT_ONCE * 9 // len(ups)]
            wins = (1 - order[distinct[batch]].astype(np.float32)) / 2
            values[batch] = _play(rules, wins, ups, *kind.tolist())
    return _Solved(values, back[again])


def _levels(rules: Rules, side: Side, rival: Side) -> tuple[Array, Array, Array]:
    """The stack at each level, how many bets it can stake, and whether it can double."""
    step, lead = rules.double_step, side.chips - rival.chips
    least = np.full_like(side.bet, rules.min_bet) if rules.double_for_less else side.bet
    least = np.ceil(least / step) * step
    most = np.minimum(side.bet, side.chips - side.bet) // step * step
    keeps_low = (np.ceil((lead + rival.bet - side.bet) / step) - 1) * step
    keeps_push = (np.ceil((lead - side.bet) / step) - 1) * step
    takes_high = ((rival.bet - lead - side.bet) // step + 1) * step
    other = np.where(keeps_push >= least, keeps_push, takes_high)
    amounts = np.array([most, keeps_low, other])
    amounts = np.where((amounts >= least) & (amounts <= most), amounts, most)
    stakes = (side.bet + amounts).T * (most >= least)[:, None]
    funds = np.minimum(side.chips // side.bet, SPLIT_FUNDS[-1])
    bets = np.where(
        NETS == 1.5, blackjack_pays(rules), np.clip(NETS, -funds[:, None], funds[:, None])
    )
    nets = np.hstack([bets * side.bet[:, None], -stakes, stakes])
    return side.chips[:, None] + nets, funds.astype(int), most >= least


@cache
def _rows(hit_soft_17: bool, funds: int, face_down: tuple[int, ...]) -> Array:
    """[up card, row, final, level]. `face_down` are the starts whose double card is hidden."""
    level = {net: np.eye(LEVELS)[index] for index, net in enumerate(NETS.tolist())}

    def staked(lose: Array, win: Array) -> Array:
        return np.array([lose, level[0], win])[WINS.astype(int) + 1]

    ends = np.eye(LEVELS)[len(NETS) :].reshape(2, DOUBLES, LEVELS)
    doubles = np.array([staked(*ends[:, amount]) for amount in range(DOUBLES)])
    fixed = np.array([[level[-0.5]] * FINALS, [level[1.5]] * FINALS])
    rows = np.zeros((10, _FACE_DOWN + DOUBLES * len(face_down), FINALS, LEVELS), np.float32)
    rows[:, :_SPLITS] = np.concatenate([staked(level[-1], level[1]), fixed, *doubles])
    if funds in SPLIT_FUNDS:
        splits = split_outcomes(Rules(hit_soft_17=hit_soft_17))[SPLIT_FUNDS.index(funds)]
        by_up = np.moveaxis(splits, 2, 0).reshape(10, -1, FINALS, len(NETS))
        rows[:, _SPLITS:_FACE_DOWN, :, : len(NETS)] = by_up
    hidden = np.einsum("se,aefl->asfl", _DOUBLED[list(face_down)], doubles)
    rows[:, _FACE_DOWN:] = hidden.reshape(-1, FINALS, LEVELS)
    return rows


def _play(
    rules: Rules,
    second_wins: Array,
    ups: range,
    funds_one: int,
    funds_other: int,
    doubles_one: bool,
    doubles_other: bool,
) -> Array:
    """From [game, first's level, second's level] to [game, first's start, second's start, up]."""
    face_down = tuple(
        start
        for start, cards in enumerate(_STARTS)
        if doubles_one and doubles_face_down(rules, cards)
    )
    ones = _rows(rules.hit_soft_17, funds_one, face_down)[list(ups)]
    others = _rows(rules.hit_soft_17, funds_other, ())[list(ups)]
    finals = odds.dealer_finals(rules.hit_soft_17)[list(ups)].astype(np.float32)
    games, rows = len(second_wins), ones.shape[1]
    weighted = (ones * finals[:, None, :, None]).reshape(len(ups), 1, -1, LEVELS)
    by_level = (weighted @ second_wins).reshape(len(ups), games * rows, -1)
    meetings = others.reshape(len(ups), _FACE_DOWN, -1) @ by_level.transpose(0, 2, 1)
    second = _best(rules, meetings.transpose(1, 0, 2), funds_other, doubles_other, ())
    answered = 1 - second.reshape(-1, rows).T
    first = _best(rules, answered, funds_one, doubles_one, face_down)
    return first.reshape(len(_STARTS), len(_STARTS), len(ups), games).transpose(3, 0, 1, 2)


def _best(
    rules: Rules, worth: Array, funds: int, doubles: bool, face_down: tuple[int, ...]
) -> Array:
    """From the worth of each row to the worth of each start."""
    worth = np.ascontiguousarray(worth).reshape(len(worth), -1)
    standing = worth[:ENDINGS]
    best = odds.hitting(standing, np.maximum)[[odds.ROW[total] for total in _TOTALS]]
    np.maximum(best, standing[[odds.ending(total) for total in _TOTALS]], out=best)
    if rules.surrender:
        np.maximum(best, worth[_SURRENDER], out=best)
    best[_NATURAL] = worth[_BLACKJACK]
    if doubles:
        doubled = (_DOUBLED @ worth[_OPEN_DOUBLES:_SPLITS].reshape(DOUBLES, ENDINGS, -1)).max(
            axis=0
        )
        if face_down:
            hidden = worth[_FACE_DOWN:].reshape(DOUBLES, len(face_down), -1)
            doubled[list(face_down)] = hidden.max(axis=0)
        doubled[_NATURAL] *= rules.double_21
        np.maximum(best, doubled, out=best)
    if funds in SPLIT_FUNDS:
        split = worth[_SPLITS:_FACE_DOWN].reshape(10, SPLIT_AIMS, -1).max(axis=1)
        np.maximum(best[:10], split, out=best[:10])
    return best
