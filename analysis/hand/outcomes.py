"""How a hand ends under each of a few ways to play it, solved once and stored.

`python -m analysis.hand.outcomes` makes the stored file again.
"""

from enum import IntEnum
from functools import cache
from itertools import combinations_with_replacement, product
from pathlib import Path

import numpy as np

from analysis.arrays import Array
from analysis.hand.boxes import Box
from analysis.hand.odds import CARD_ODDS, FINALS, VALUES, dealer_finals
from analysis.hand.solver import Solver, traced, tracing
from blackjack.rules import Rules

FILE = Path(__file__).with_name("outcomes.npz")
# In bets. 1.5 is a blackjack, whatever the table pays for one.
NETS = np.array([-4, -3, -2, -1, -0.5, 0, 1, 1.5, 2, 3, 4])
SPLIT_FUNDS = (2, 3, 4)  # in bets, the first included
# A split is played to win at least one of these numbers of bets, or else for the most on average.
SPLIT_TARGETS = (0, 1, 2, 3)
SPLIT_AIMS = len(SPLIT_TARGETS) + 1
# What keeping a Power Chip is worth, in bets of a hand that is large enough to spend it on.
POWER_CHIP_WORTH = 0.1


class Style(IntEnum):
    BASIC = 0  # the most chips on average
    FLAT = 1  # the same, staking nothing more
    WIN = 2  # a push is as bad as a loss, and nothing more is staked
    DOUBLE = 3  # needs two bets
    SURRENDER = 4
    STAND = 5  # an absent player


STARTS = [
    (cards, CARD_ODDS[cards[0] - 1] * CARD_ODDS[cards[1] - 1] * len(set(cards)))
    for cards in combinations_with_replacement(VALUES, 2)
]
_RULES = Rules(min_bet=1, bet_step=1, double_step=1, face_down_doubles="never")


@cache
def _stored() -> dict[str, Array]:
    with np.load(FILE) as file:
        return dict(file)


def style_outcomes(rules: Rules) -> Array:
    """[has a Power Chip, style, up card, spent it, final, net], from before the deal."""
    return _stored()["styles"][int(rules.hit_soft_17), int(rules.surrender)]


def split_outcomes(rules: Rules) -> Array:
    """[funds, pair, aim, up card, final, net]."""
    return _stored()["splits"][int(rules.hit_soft_17)]


def _solver(rules: Rules, box: Box, worth: Array) -> Solver:
    """One case for each up card."""
    kept = np.array([worth, worth - POWER_CHIP_WORTH])
    wanted = dealer_finals(rules.hit_soft_17)[:, None, :, None] * kept[:, None]
    return Solver(rules, box, tracing(NETS, wanted))


def solve_style(rules: Rules, style: Style, power_chips: int) -> Array:
    needs = {Style.WIN: 2 * (NETS >= 1), Style.DOUBLE: 3 * (NETS >= 2) + 0.7 * (NETS >= 1)}
    worth = needs[style] + NETS / 100 if style in needs else NETS
    free = 3 if style in (Style.BASIC, Style.DOUBLE) else 0
    solver = _solver(rules, Box(1, free, (2, 2), power_chips=power_chips), worth)
    forced = {Style.SURRENDER: "surrender", Style.STAND: "stand"}.get(style)
    found = np.zeros((len(VALUES), 2, FINALS, len(NETS)))
    for cards, odds in STARTS:
        chosen = solver.moves(cards).get(forced) if forced else None
        found += odds * traced(solver.best(cards) if chosen is None else chosen)
    return found


def solve_split(rules: Rules, funds: int, pair: int) -> Array:
    aims = [(target <= NETS) + NETS / 100 for target in SPLIT_TARGETS] + [NETS]
    box = Box(1, funds - 1, (pair, pair))
    return np.array([traced(_solver(rules, box, aim).moves()["split"])[:, 0] for aim in aims])


def main() -> None:
    both = (False, True)
    styles = [
        solve_style(_RULES._replace(hit_soft_17=hits, surrender=surrender), style, int(power))
        for hits, surrender, power, style in product(both, both, both, Style)
    ]
    splits = [
        solve_split(_RULES._replace(hit_soft_17=hits), funds, pair)
        for hits, funds, pair in product(both, SPLIT_FUNDS, VALUES)
    ]
    np.savez_compressed(
        FILE,
        styles=np.array(styles, np.float32).reshape(2, 2, 2, len(Style), *styles[0].shape),
        splits=np.array(splits, np.float32).reshape(
            2, len(SPLIT_FUNDS), len(VALUES), *splits[0].shape
        ),
    )


if __name__ == "__main__":
    main()
