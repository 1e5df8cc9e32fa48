"""Playing tables to their end. Given the dealer's cards, each row's result is one look-up."""

from functools import cache
from typing import NamedTuple

import numpy as np

from analysis.arrays import Array
from analysis.hand.boxes import blackjack_pays
from analysis.hand.odds import CARD_ODDS, DEALER_BLACKJACK, FINALS, dealer_finals
from analysis.hand.outcomes import NETS, Style, style_outcomes
from analysis.sampled import policy
from analysis.sampled.habits import Habits
from analysis.sampled.tables import Tables
from blackjack.rules import Rules

DEALS = 10 * (FINALS + 1)  # each up card with each final, or a blackjack
QUANTILES = 1024
NATURAL = 2 * CARD_ODDS[0] * CARD_ODDS[9]


class Cards(NamedTuple):
    """The luck of one hand. Moves are compared on the same."""

    dealer: Array  # [table]
    players: Array  # [row, table]: higher is better
    whims: Array  # [row, table]: for the policy


class _Lookup(NamedTuple):
    deals: Array
    half_bets: Array  # flattened [Power Chip, style, deal, quantile]
    spent: Array


def deal(tables: Tables, dice: np.random.Generator) -> Cards:
    rows, count = tables.chips.shape
    words = dice.bit_generator.random_raw((rows + 1) * count // 4 + 1).view(np.uint16)
    luck = words[: (rows + 1) * count].reshape(rows + 1, count)
    whims = ((luck[1:] // np.uint16(QUANTILES)) + np.float32(0.5)) * np.float32(QUANTILES / 2**16)
    return Cards(luck[0], luck[1:] & np.uint16(QUANTILES - 1), whims)


def play_hand(
    tables: Tables, bets: policy.Bets, styles: Array, cards: Cards
) -> tuple[Array, Array | None]:
    """Each row's net, and whether it spent a Power Chip."""
    rules = tables.stage.rules
    lookup = _lookup(rules.hit_soft_17, rules.surrender)
    powered = tables.power_chips.any()
    if powered:
        styles = styles + policy.uses_power_chip(tables, bets.amounts) * np.int8(len(Style))
    cells = styles * np.intp(DEALS * QUANTILES) + lookup.deals.take(cards.dealer) + cards.players
    nets = in_chips(rules, lookup.half_bets.take(cells), bets.amounts, tables.chips)
    return nets, lookup.spent.take(cells) if powered else None


def in_chips(rules: Rules, half_bets: Array, bets: Array, chips: Array) -> Array:
    """Three half bets are a blackjack. A row that cannot afford a double stakes what it has."""
    staked = np.minimum(np.maximum(half_bets * (bets / 2), -chips), chips)
    return np.where(half_bets == 3, bets * blackjack_pays(rules), staked)


def play_out(tables: Tables, dice: np.random.Generator, habits: Habits | None = None) -> Tables:
    while not tables.over:
        cards = deal(tables, dice)
        bets = policy.bet(tables, cards.whims, habits=habits)
        tables = tables.settled(*play_hand(tables, bets, policy.styles(tables, bets), cards))
    return tables


def deals_and_results(rules: Rules) -> tuple[Array, Array]:
    """The odds of each [up card, final], with a blackjack last, and of the results against it."""
    finals = dealer_finals(rules.hit_soft_17) * (1 - DEALER_BLACKJACK[:, None])
    deals = CARD_ODDS[:, None] * np.hstack([finals, DEALER_BLACKJACK[:, None]])
    # [Power Chip, style, up card, final, net, spent]
    odds = np.moveaxis(style_outcomes(rules), 3, -1)
    beaten = np.zeros_like(odds[:, :, :, :1])
    beaten[..., NETS == -1, 0], beaten[..., NETS == 0, 0] = 1 - NATURAL, NATURAL
    return deals, np.concatenate([odds, beaten], axis=3)


@cache
def _lookup(hit_soft_17: bool, surrender: bool) -> _Lookup:
    rules = Rules().changed({"hit_soft_17": hit_soft_17, "surrender": surrender})
    deals, odds = deals_and_results(rules)
    drawn = _quantiles(odds.reshape(-1, 2 * len(NETS)), QUANTILES)
    return _Lookup(
        _quantiles(deals.reshape(1, -1), 2**16) * QUANTILES,
        (2 * NETS).astype(np.int8)[drawn // 2],
        (drawn % 2).astype(bool),
    )


def _quantiles(odds: Array, count: int) -> Array:
    """For each row of odds in turn, `count` indexes that come up about as often as it says."""
    edges = np.rint(np.cumsum(odds, axis=1, dtype=float) * count).astype(int)
    edges[:, -1] = count
    times = np.diff(edges, axis=1, prepend=0)
    return np.tile(np.arange(odds.shape[1]), len(odds)).repeat(times.ravel())
