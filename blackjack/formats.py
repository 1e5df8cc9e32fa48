"""The three formats: named sets of settings. The engine never asks which one it is playing."""

from typing import NamedTuple

from blackjack.rules import Rules


class Format(NamedTuple):
    title: str
    rules: Rules
    final_rules: Rules


_CRUISE = Rules()

_ELIMINATION = _CRUISE._replace(
    table_size=7,
    chips=25_000,
    min_bet=500,
    max_bet=25_000,
    bet_step=500,
    double_step=500,
    hands=30,
    shuffle="every_hand",
    hit_soft_17=True,
    first_button="first_seat",
    face_down_doubles="always",
    face_down_split_aces=True,
    seconds=15,
    long_seconds=30,
    long_hands=(8, 16, 25, 30),
    clock_per="decision",
    count_after=(),
    elimination_hands=(8, 16, 25),
    secret_bets=1,
    late_penalty=0,
    tiebreak="playoff",
    add_on_chips=0,
    add_on_fee=0,
)

_ELIMINATION_FINAL = _ELIMINATION._replace(
    chips=100_000, min_bet=1_000, max_bet=100_000, bet_step=1_000, double_step=1_000
)

_SERIES = _CRUISE._replace(
    table_size=5,
    chips=100_000,
    min_bet=1_000,
    max_bet=50_000,
    bet_step=500,
    double_step=500,
    hands=25,
    double_for_less=False,
    double_21=False,
    play_from="first_seat",
    face_down_doubles="never",
    player_hole_card=True,
    long_seconds=30,
    long_hands=(),
    clock_per="decision",
    count_after=(),
    knockout_cards=1,
    power_chips=1,
    late_penalty=0,
    tiebreak="playoff",
    add_on_chips=0,
    add_on_fee=0,
)

FORMATS = {
    "cruise": Format("Cruise rules", _CRUISE, _CRUISE),
    "elimination": Format("Elimination", _ELIMINATION, _ELIMINATION_FINAL),
    "series": Format("Series", _SERIES, _SERIES),
}


def default_rules(format_name: str, *, final: bool = False) -> Rules:
    chosen = FORMATS[format_name]
    return chosen.final_rules if final else chosen.rules
