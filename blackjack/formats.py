"""The three formats: named sets of settings. The engine never asks which one it is playing."""

from typing import NamedTuple

from blackjack.rules import Rules


class Format(NamedTuple):
    title: str
    rules: Rules
    final_rules: Rules


_CRUISE = Rules(
    table_size=6,
    chips=500,
    min_bet=5,
    max_bet=200,
    bet_step=5,
    double_step=5,
    hands=20,
    decks=6,
    shuffle="cut_card",
    cut_card=52,
    hit_soft_17=False,
    insurance=True,
    surrender=True,
    double_for_less=True,
    double_21=True,
    first_button="drawn",
    play_from="button",
    face_down_doubles="unbustable",
    face_down_split_aces=False,
    player_hole_card=False,
    seconds=30,
    long_seconds=45,
    long_hands=(16, 17, 18, 19, 20),
    clock_per="hand",
    count_after=(15, 19),
    elimination_hands=(),
    secret_bets=0,
    knockout_cards=0,
    power_chips=0,
    late_penalty=100,
    tiebreak="extra_hands",
    add_on_chips=100,
    add_on_fee=5,
)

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
