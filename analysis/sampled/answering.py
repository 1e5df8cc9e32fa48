"""How the others answer a bet in a deciding hand.

The policy is quick, but a search would find the bets that it answers badly and call them best.
So here each row that has yet to bet tries the amounts that matter, and takes its best.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.arrays import Array
from analysis.hand.outcomes import Style
from analysis.mixing import equilibrium
from analysis.sampled import marks, policy
from analysis.sampled.forecasts import Forecast
from analysis.sampled.tables import Tables
from analysis.stages import Effort, Stage

BY_POLICY = -1  # in place of a style
CANDIDATES = 12
# A row foresees the best answers of those after it, and not the policy's, if that means no more
# comparisons of one row with another than this.
FORESIGHT = 60_000
GUESSES = 24  # lines that stand for what the others make of a Secret Bet


class Lines(NamedTuple):
    """Ways for the hand to be bet and played: [row, line]. The policy fills in what is missing."""

    bets: Array  # 0 if it is missing
    styles: Array

    def picked(self, lines: Array | Sequence[int]) -> "Lines":
        return Lines(self.bets[:, lines], self.styles[:, lines])


def after_bets(stage: Stage, row: int, amounts: Sequence[float]) -> Lines:
    """A line for each amount that the row may bet."""
    bets = np.zeros((len(stage.players), len(amounts)))
    bets[row] = amounts
    if not is_answered(stage):
        return Lines(bets, np.full(bets.shape, BY_POLICY))
    return _without_hidden(stage, _lines(Forecast(stage), bets + _on_the_felt(stage)[:, None]))


def likeliest(stage: Stage, effort: Effort) -> Lines:
    """The one line that an onlooker expects. The next to bet looks as hard as a viewer would."""
    bets = _on_the_felt(stage)[:, None]
    if not is_answered(stage):
        return Lines(bets * 0, np.full(bets.shape, BY_POLICY))
    forecast, best = Forecast(stage), 0
    if waiting := _waiting(stage, bets):
        amounts = marks.bets_to_try(stage, waiting[0], effort)
        bets = bets.repeat(len(amounts), axis=1)
        bets[waiting[0]] = amounts
    lines = _lines(forecast, bets)
    if waiting:
        best = int(_worth(forecast, waiting[0], lines).argmax())
    return _without_hidden(stage, lines.picked([best]))


def _lines(forecast: Forecast, bets: Array) -> Lines:
    bets = _answered(forecast, bets, _waiting(forecast.stage, bets))
    return _styled(forecast, Lines(bets, forecast.rough_styles(bets)), forecast.stage.playing_order)


def _styled(forecast: Forecast, lines: Lines, order: list[int]) -> Lines:
    """Each of these rows in turn takes its best style, knowing that those after it will reply."""
    (rows, count), options = lines.bets.shape, len(Style)
    for turn, row in enumerate(order[:-1], start=1):
        tried, later = lines.picked(np.arange(count).repeat(options)), order[turn:]
        tried.styles[row] = np.tile(np.arange(options), count)
        foresees = count * options ** len(later) * (rows - 1) <= FORESIGHT
        ended = _styled(forecast, tried, later) if foresees else _replied(forecast, tried, later)
        best = _best_of_each(_worth(forecast, row, ended), count)
        if foresees:
            return ended.picked(best)
        lines = tried.picked(best)
    return _replied(forecast, lines, order[-1:])


def _replied(forecast: Forecast, lines: Lines, order: list[int]) -> Lines:
    lines = Lines(lines.bets, lines.styles.copy())
    for row in order:
        lines.styles[row] = forecast.worths(row, *lines).argmax(axis=0)
    return lines


def _best_of_each(worths: Array, count: int) -> Array:
    """The best line in each of this many equal runs."""
    runs = worths.reshape(count, -1)
    return np.arange(count) * runs.shape[1] + runs.argmax(axis=1)


def _waiting(stage: Stage, bets: Array) -> list[int]:
    return [row for row in stage.betting_order if not (bets[row, 0] or stage.players[row].late)]


def _worth(forecast: Forecast, row: int, lines: Lines) -> Array:
    return np.take_along_axis(forecast.worths(row, *lines), lines.styles[row][None], axis=0)[0]


def _without_hidden(stage: Stage, lines: Lines) -> Lines:
    hidden = [player.box is not None and player.box["bet"] is None for player in stage.players]
    lines.bets[hidden], lines.styles[hidden] = 0, BY_POLICY
    return lines


def after_secret_bets(stage: Stage, row: int, seen: Lines) -> list[Lines]:
    """For each of the lines that follow an open bet, those that follow the same bet in secret.

    The others answer a guess, and mix their guesses so as to be least open to any bet.
    """
    count, forecast = seen.bets.shape[1], Forecast(stage)
    pairs = seen.picked(np.tile(np.arange(count), count))
    pairs.bets[row] = seen.bets[row].repeat(count)
    bets = np.where(pairs.bets > 0, pairs.bets, _on_the_felt(stage)[:, None])
    worths = forecast.worths(row, bets, np.maximum(pairs.styles, 0))
    pairs.styles[row] = worths.argmax(axis=0)
    mix = equilibrium(worths.max(axis=0).reshape(count, count))[1]
    guesses = np.searchsorted(np.cumsum(mix), (np.arange(GUESSES) + 0.5) / GUESSES)
    return [pairs.picked(line * count + guesses) for line in range(count)]


def is_answered(stage: Stage) -> bool:
    return stage.deciding and stage.score is None


def _on_the_felt(stage: Stage) -> Array:
    """By row. A hidden bet is answered as if it were the most."""
    bets = np.zeros(len(stage.players))
    for row, player in enumerate(stage.players):
        if player.box is not None:
            offer, bet = stage.bet_offer(row), player.box["bet"]
            bets[row] = offer.most if bet is None else bet or player.absent * offer.least
    return bets


def _answered(forecast: Forecast, bets: Array, waiting: list[int]) -> Array:
    rows, count = bets.shape
    for turn, row in enumerate(waiting, start=1):
        tried, later = bets.repeat(CANDIDATES, axis=1), waiting[turn:]
        tried[row] = _candidates(forecast.stage, bets, row).T.ravel()
        foresees = count * CANDIDATES ** (len(later) + 1) * rows * (rows - 1) <= FORESIGHT
        ended = _answered(forecast, tried, later) if foresees else _by_policy(forecast.stage, tried)
        lines = Lines(ended, forecast.rough_styles(ended))
        best = _best_of_each(_worth(forecast, row, lines), count)
        if foresees:
            return ended[:, best]
        bets = tried[:, best]
    return bets


def _candidates(stage: Stage, bets: Array, row: int) -> Array:
    """[candidate, line]: the bets at which a result of the row's just passes one of its mark's."""
    tables, offer = _tables(stage, bets), stage.bet_offer(row)
    chips, usual = tables.chips, _by_policy(stage, bets)
    low, level, high, ceiling = (
        chips[row] - policy.marks(tables, chips + net, lowest=stage.takes_lowest)[row]
        for net in (-usual, 0, usual, np.minimum(2 * usual, chips))
    )
    # Each is a lead, so it is what a loss must stay under, or less than what a win must pass.
    under = np.array([low, level, high, 2 * level, 2 * low])
    over = -np.array([high, ceiling, high / 2, level])
    wanted = [
        usual[row],
        *(np.ceil(under / offer.step) - 1) * offer.step,
        *(np.floor(over / offer.step) + 1) * offer.step,
        np.full_like(level, chips[row, 0] // (2 * offer.step) * offer.step),
        np.full_like(level, offer.most),
    ]
    return np.clip(wanted, offer.least, offer.most)


def _tables(stage: Stage, bets: Array) -> Tables:
    return Tables.at(stage._replace(knockouts=0), bets.shape[1], np.random.default_rng(0))


def _by_policy(stage: Stage, bets: Array) -> Array:
    tables = _tables(stage, bets)
    placed = policy.Bets(bets.astype(tables.chips.dtype), np.zeros(bets.shape, bool))
    amounts = policy.bet(tables, np.zeros(bets.shape), placed).amounts
    amounts[[player.late for player in stage.players]] = 0
    return amounts
