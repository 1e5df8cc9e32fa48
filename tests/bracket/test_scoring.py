import pytest

from blackjack.formats import default_rules
from bracket.in_person.scoring import (
    SeatScore,
    largest_stack,
    place,
    with_broke_marked,
    with_result_marked,
)
from bracket.rounds.playoffs import rules_for
from tests.blackjack.scripting import solo

CRUISE, SERIES = default_rules("cruise"), default_rules("series")

RISING = CRUISE.changed({"limits_from": [{"hand": 11, "min_bet": 50, "max_bet": 400}]})


def stacks(*chips):
    return [SeatScore(seat, amount * 2) for seat, amount in enumerate(chips, start=1)]


def test_T7_those_still_in_rank_by_chips_then_leavers_by_hand_then_forfeits():
    lines = [
        SeatScore(1, 9_000, "disqualified"),
        SeatScore(2, 0, "broke", left_after=4),
        SeatScore(3, 200),
        SeatScore(4, 0, "broke", left_after=11),
        SeatScore(5, 201),
    ]
    assert place(lines, CRUISE, [1]) == ({5: 1, 3: 2, 4: 3, 2: 4, 1: 5}, [])


def test_T8_a_tie_that_crosses_no_cut_shares_the_place():
    assert place(stacks(900, 400, 400, 5), CRUISE, [1]) == ({1: 1, 2: 2, 3: 2, 4: 4}, [])


@pytest.mark.parametrize(
    ("rules", "chips", "told"),
    [
        (CRUISE, (600, 600, 5), "Deal 2 extra hands, from 600 chips each."),
        (CRUISE, (0, 0, 0), "Deal 3 extra hands, from 100 chips each."),
        (SERIES, (5_000, 5_000, 1_000), "Deal a playoff of 2 hands, with 20,000 chips each."),
    ],
)
def test_T9_a_tie_across_a_cut_names_its_tie_break(rules, chips, told):
    (tie,) = place(with_broke_marked(stacks(*chips), rules, 20), rules, [1]).ties
    assert tie.instructions.startswith(told)


def test_T9_a_tie_break_settles_it_only_once_all_in_it_are_placed():
    first, second, third = stacks(600, 600, 5)
    second = second._replace(tiebreak_place=1)
    assert place([first, second, third], CRUISE, [1]).ties
    settled = place([first._replace(tiebreak_place=2), second, third], CRUISE, [1])
    assert settled == ({2: 1, 1: 2, 3: 3}, [])


@pytest.mark.parametrize(
    ("chips", "cards", "moves"),
    [
        (200, "AT / 98", "bet 200, stand"),
        (
            5_000,
            "55 / 98 / 5 5 5T 5T 5T 5T",
            "bet 200, split, split, split, double, double, double, double",
        ),
    ],
)
def test_the_largest_stack_is_what_the_engine_pays_for_the_best_hand(chips, cards, moves):
    assert largest_stack(2 * chips, CRUISE, 1) == 2 * solo(cards, moves, chips=chips).chips[0]


@pytest.mark.parametrize("pays", ["2:1", "1:1"])
def test_e16_the_largest_stack_follows_the_payout(pays):
    paid = solo("AT / 98", "bet 200, stand", chips=200, blackjack_pays=pays).chips[0]
    assert largest_stack(400, CRUISE.changed({"blackjack_pays": pays}), 1) == 2 * paid


def test_e16_the_largest_stack_follows_the_limits():
    gains = [largest_stack(10**6, RISING, hands) for hands in (9, 10, 11)]
    assert (gains[1] - gains[0], gains[2] - gains[1]) == (2 * 8 * 200, 2 * 8 * 400)


@pytest.mark.parametrize(("hand", "out"), [(9, ""), (10, "broke"), (20, "broke")])
def test_e16_a_count_marks_as_broke_whoever_cannot_cover_the_next_minimum(hand, out):
    assert [line.out for line in with_broke_marked(stacks(45, 50), RISING, hand)] == [out, ""]


def test_e16_the_winner_of_a_table_that_ended_early_is_not_broke_by_later_limits():
    lines = [SeatScore(1, 60), SeatScore(2, 0, "broke", left_after=4)]
    assert with_result_marked(lines, RISING, [1]) == lines
    assert with_result_marked(lines, RISING, [])[0].out == "broke"


def test_e16_a_tie_break_has_the_limits_of_the_last_hand_dealt():
    (late,) = place(stacks(600, 600), RISING, [1]).ties
    assert "from 600 chips each. Bets are from 50 to 400." in late.instructions
    (early,) = place([SeatScore(seat, 0, "broke", 3) for seat in (1, 2)], RISING, [1]).ties
    assert "from 100 chips each. Bets are from 5 to 200." in early.instructions


def test_e16_a_leaderboards_playoff_has_the_last_hands_limits_and_no_timer():
    rules = rules_for(RISING.changed({"minutes": 60}), 3, tied_half_chips=80)
    assert (rules.chips, rules.min_bet, rules.max_bet) == (1_000, 50, 400)
    assert (rules.limits_from, rules.minutes) == ((), 0)


def test_e5_a_sheet_with_no_cut_has_no_tie_to_play_off():
    assert place(stacks(600, 600, 5), CRUISE, []) == ({1: 1, 2: 1, 3: 3}, [])
