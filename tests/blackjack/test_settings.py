"""Section S: the settings of the three formats, and those that are refused."""

import json

import pytest

from blackjack.formats import FORMATS, default_rules
from blackjack.rules import RANGES, RulesError, rules_from
from tests.blackjack.scripting import solo

# cruise, elimination, elimination's final table, series
DEFAULTS = {
    "table_size": (6, 7, 7, 5),
    "chips": (500, 25_000, 100_000, 100_000),
    "min_bet": (5, 500, 1_000, 1_000),
    "max_bet": (200, 25_000, 100_000, 50_000),
    "bet_step": (5, 500, 1_000, 500),
    "double_step": (5, 500, 1_000, 500),
    "hands": (20, 30, 30, 25),
    "decks": (6, 6, 6, 6),
    "shuffle": ("cut_card", "every_hand", "every_hand", "cut_card"),
    "cut_card": (52, 52, 52, 52),
    "hit_soft_17": (False, True, True, False),
    "insurance": (True, True, True, True),
    "surrender": (True, True, True, True),
    "double_for_less": (True, True, True, False),
    "double_21": (True, True, True, False),
    "first_button": ("drawn", "first_seat", "first_seat", "drawn"),
    "play_from": ("button", "button", "button", "first_seat"),
    "face_down_doubles": ("unbustable", "always", "always", "never"),
    "face_down_split_aces": (False, True, True, False),
    "player_hole_card": (False, False, False, True),
    "seconds": (30, 15, 15, 30),
    "long_seconds": (45, 30, 30, 30),
    "long_hands": ([16, 17, 18, 19, 20], [8, 16, 25, 30], [8, 16, 25, 30], []),
    "clock_per": ("hand", "decision", "decision", "decision"),
    "count_after": ([15, 19], [], [], []),
    "elimination_hands": ([], [8, 16, 25], [8, 16, 25], []),
    "secret_bets": (0, 1, 1, 0),
    "knockout_cards": (0, 0, 0, 1),
    "power_chips": (0, 0, 0, 1),
    "late_penalty": (100, 0, 0, 0),
    "tiebreak": ("extra_hands", "playoff", "playoff", "playoff"),
    "add_on_chips": (100, 0, 0, 0),
    "add_on_fee": (5, 0, 0, 0),
    "blackjack_pays": ("3:2", "3:2", "3:2", "3:2"),
    "limits_from": ([], [], [], []),
    "minutes": (0, 0, 0, 0),
}


@pytest.mark.parametrize(
    ("name", "final", "column"),
    [
        ("cruise", False, 0),
        ("cruise", True, 0),
        ("elimination", False, 1),
        ("elimination", True, 2),
        ("series", False, 3),
        ("series", True, 3),
    ],
)
def test_S_each_format_has_its_settings(name, final, column):
    expected = {setting: values[column] for setting, values in DEFAULTS.items()}
    assert default_rules(name, final=final).as_json() == expected


@pytest.mark.parametrize("name", FORMATS)
def test_S_settings_survive_being_stored_as_json(name):
    rules = default_rules(name)
    assert rules_from(json.loads(json.dumps(rules.as_json()))) == rules


@pytest.mark.parametrize(
    ("changes", "blamed"),
    [
        ({"player_hole_card": True}, "player_hole_card"),
        ({"player_hole_card": True, "face_down_doubles": "always"}, "player_hole_card"),
        ({"power_chips": 1}, "power_chips"),
        ({"min_bet": 205}, "max_bet"),
        ({"chips": 4}, "chips"),
        ({"min_bet": 7}, "min_bet"),
        ({"min_bet": 5.0}, "min_bet"),
        ({"hands": True}, "hands"),
        ({"hands": None}, "hands"),
        ({"surrender": 1}, "surrender"),
        ({"shuffle": "never"}, "shuffle"),
        ({"long_hands": 3}, "long_hands"),
        ({"count_after": [0]}, "count_after"),
        ({"jokers": 2}, "'jokers'"),
        ({"blackjack_pays": "6:5"}, "blackjack_pays"),
    ],
)
def test_S_settings_that_cannot_work_are_refused_by_name(changes, blamed):
    with pytest.raises(RulesError) as refusal:
        default_rules("cruise").changed(changes)
    assert refusal.value.setting == blamed


@pytest.mark.parametrize("name", RANGES)
def test_S_numbers_outside_their_range_are_refused(name):
    least, most = RANGES[name]
    for value in (least - 1, most + 1):
        with pytest.raises(RulesError, match=f"{name} must be a whole number from {least:,}"):
            default_rules("series").changed({name: value})


def test_S_the_old_cruise_limits_work():
    old = {"min_bet": 10, "bet_step": 10, "double_step": 5}
    run = solo("56 / T9 / T", "bet 5, bet 25, double 5, double 17", refusals=2, **old)
    assert run.net == 20 + 15


def test_S_stacks_are_exact_to_the_half_chip():
    run = solo("AK / T9", "bet 5, stand")
    assert (run.chips[0], run.table.main.players[0].chips) == (507.5, 1015)
