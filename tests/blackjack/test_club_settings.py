"""Payouts, changing limits and eight seats (E16), no cut (E5) and bought Power Chips (E15)."""

import json

import pytest

from blackjack.formats import default_rules
from blackjack.rules import RulesError, rules_from
from tests.blackjack.scripting import Run, hand, showdown, solo, table


def limits(*changes):
    return [dict(zip(("hand", "min_bet", "max_bet"), one, strict=True)) for one in changes]


RISING = limits((2, 50, 400))


@pytest.mark.parametrize(("pays", "net"), [("3:2", 37.5), ("2:1", 50), ("1:1", 25)])
def test_e16_only_a_blackjack_wins_the_blackjack_payout(pays, net):
    assert solo("AK / T9", "bet 25, stand", blackjack_pays=pays).net == net
    assert solo("AK / T9 / T", "bet 25, double", blackjack_pays=pays).net == 50
    assert solo("TK / T9", "bet 25, stand", blackjack_pays=pays).net == 25


def test_e16_limits_apply_from_their_hand_on_to_bets_timeouts_and_doubles():
    moves = "2 bet 45, 2 bet 405, 2 bet 400, 1 timeout, 2 double 45"
    second = hand("5 T T 6 T 9", moves)
    run = table(showdown("1=5 2=200"), second, chips=[500, 900], limits_from=RISING, refusals=3)
    assert run.reasons == [
        "The least you can bet for is 50.",
        "The most you can bet for is 400.",
        "The least you can double for is 50.",
    ]
    assert [run.box(seat)["bet"] for seat in (1, 2)] == [50, 400]


def test_e16_whoever_cannot_cover_the_next_hands_minimum_is_broke():
    run = table(showdown("1=5 2=5 3=5"), chips=[45, 50, 500], limits_from=RISING)
    assert run.out == {"1": "broke"}


def test_e16_limits_beyond_the_last_hand_break_nobody():
    run = table(showdown("1=5 2=5"), chips=[45, 500], limits_from=RISING, last_hand=1)
    assert (run.out, run.places) == ({}, [2, 1])


def test_e16_a_falling_minimum_keeps_a_short_stack_in():
    run = table(showdown("1-50 2=50"), chips=[60, 500], min_bet=50, limits_from=limits((2, 5, 50)))
    assert run.out == {}


def test_e16_if_the_limits_break_everybody_the_larger_stack_wins():
    run = table(showdown("1=5 2=5"), chips=[30, 40], limits_from=RISING)
    assert (run.out, run.places) == ({"1": "broke", "2": "broke"}, [2, 1])


def test_e16_a_tie_break_keeps_the_limits_of_the_hand_before_it():
    settings = {"chips": [500, 100, 100], "limits_from": RISING, "elimination_hands": [1]}
    run = table(showdown("1=5 2=5 3=5"), showdown("2-70 3=5"), **settings)
    assert (run.chips, run.out, run.view["tiebreak"]["seats"]) == ([None, 30, 100], {}, [2, 3])
    last = table(showdown("1=50 2=50"), chips=[60, 60], first_hand=20, limits_from=RISING)
    assert [seat["tiebreak_chips"] for seat in last.view["seats"]] == [1_000, 1_000]


def test_e16_limits_are_sorted_and_survive_being_stored():
    rules = default_rules("cruise").changed({"limits_from": limits((9, 25, 50), (4, 10, 20))})
    assert [rules.on_hand(number).min_bet for number in (3, 4, 8, 9, 20)] == [5, 10, 10, 25, 25]
    assert rules_from(json.loads(json.dumps(rules.as_json()))) == rules == rules.changed({})


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ({"hand": 2}, "must be a list"),
        (limits(*((number, 5, 5) for number in range(1, 52))), "at most 50"),
        ([[2, 5, 10]], "must give hand, min_bet and max_bet"),
        ([{"hand": 2, "min_bet": 10}], "must give hand, min_bet and max_bet"),
        (limits((0, 5, 10)), "each hand as a whole number"),
        (limits((2, True, 10)), "each min_bet as a whole number"),
        (limits((2, 5, 10), (2, 5, 20)), "hand 2 twice"),
        (limits((2, 20, 10)), "max_bet under its min_bet from hand 2"),
        (limits((2, 7, 10)), "no multiple of bet_step"),
        (limits((1, 505, 900)), "nobody could bet"),
    ],
)
def test_e16_limits_that_cannot_work_are_refused(value, reason):
    with pytest.raises(RulesError, match=f"^limits_from .*{reason}"):
        default_rules("cruise").changed({"limits_from": value})


def test_e16_eight_play_at_a_table():
    bets = " ".join(f"{seat}+{5 * seat}" for seat in range(1, 9))
    run = table(showdown(bets), chips=[500] * 8, last_hand=1, table_size=8)
    assert run.places == [8, 7, 6, 5, 4, 3, 2, 1]


def test_e5_the_last_player_left_plays_every_hand():
    hands = showdown("1-5 2+5"), showdown("2+5"), showdown("2+5")
    run = table(*hands, chips=[5, 500], cuts=[], last_hand=3)
    assert (run.chips, run.places) == ([None, 515], [2, 1])


def test_e5_a_table_of_one_ends_when_its_player_is_broke():
    run = table(showdown("1-5"), showdown("1-5"), chips=[10], cuts=[])
    assert (len(run.hands), run.out, run.places) == (2, {"1": "broke"}, [1])


def test_e5_nobody_is_removed_for_being_lowest_and_equal_stacks_share():
    hands = showdown("1=5 2=5 3-5", knockouts=1), showdown("2=5 3=5 1=5")
    special = {"knockout_cards": 1, "elimination_hands": [1], "last_hand": 2}
    run = table(*hands, chips=[500] * 3, cuts=[], **special)
    assert (run.out, run.places) == ({}, [1, 1, 3])


def test_e15_a_bought_power_chip_is_that_seats_alone():
    moves = "1 bet 1000, 2 bet 1000, 1 swap 1, 1 stand, 2 swap 1, 2 swap 2, 2 swap 1"
    fields = {"seats": 2, "extra_power_chips": [0, 2], "rules": {"power_chips": 0}}
    run = Run("series", hand("5 5 9 6 6 9 2 3", moves), refusals=2, **fields)
    assert run.result["refused"] == [[0, 2], [0, 6]]
    assert run.cards(2, by=2) == ["23"]
