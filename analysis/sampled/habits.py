"""The numbers in the betting policy. `python -m analysis.sampled.tuning` finds them."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from analysis.arrays import Array

FILE = Path(__file__).with_name("habits.json")
# While they are being tuned, every row of every table has a number of its own.
Number: TypeAlias = float | Array


class Racing(NamedTuple):
    """For a hand that decides nothing. The defaults are where tuning starts.

    A name ending in `_late` counts more as the end nears, `_crowd` with more rivals to each place,
    `_power` with a Power Chip, `_need` when few maximum bets are left to catch up with, and
    `_danger` as a removal nears.
    """

    # The chance of going for a lead in this hand.
    go: Number = 0.0
    go_late: Number = 0.8
    go_crowd: Number = 0.1
    go_crowd_late: Number = 0.0
    go_power: Number = 0.0
    go_need: Number = 1.0
    go_danger: Number = 0.0
    go_behind: Number = 0.1
    go_ahead: Number = -0.1
    go_far_ahead: Number = -1.5
    # The lead to go for, as a share of the mark or of the maximum bet, whichever is less.
    lead: Number = 0.2
    lead_late: Number = 0.0
    lead_crowd: Number = 0.4
    lead_power: Number = 0.3
    lead_unlimited: Number = 0.0
    # The most of the stack to stake on it.
    risk: Number = 0.8
    risk_late: Number = 0.0
    risk_need: Number = 0.3
    # The lowest stack's chance of trying to pass the next, and its margin as a share of the stack.
    escape: Number = 0.2
    escape_danger: Number = 0.5
    escape_margin: Number = 0.1
    # The share of a lead to bet, so as to win along with the rivals.
    shadow_late: Number = 0.3
    shadow_crowd_late: Number = 0.0


class Deciding(NamedTuple):
    """For a hand after which places are settled, or the lowest stack leaves."""

    # What a rival who has yet to bet is expected to win or lose, as a share of their most.
    unseen_high: Number = 0.8
    unseen_low: Number = 0.1
    # Over zero, these together choose being ahead if all win over being ahead if all lose.
    high: Number = -0.3
    high_crowd: Number = 0.3
    high_early: Number = 0.0
    high_behind: Number = 0.0
    both: Number = 0.7  # where to bet between the least and the most that do both
    cover: Number = 0.2  # how much more than the high needs, as a share of the most
    neither: Number = 1.0  # the share of the most to bet when neither can be had


class Habits(NamedTuple):
    racing: Racing
    last_hand: Deciding
    removal: Deciding


@cache
def stored_habits() -> Habits:
    racing, last_hand, removal = json.loads(FILE.read_text()).values()
    return Habits(Racing(**racing), Deciding(**last_hand), Deciding(**removal))
