import pytest

from blackjack.formats import default_rules
from bracket.in_person.scoring import SeatScore, largest_stack, place, with_broke_marked
from tests.blackjack.scripting import solo

CRUISE, SERIES = default_rules("cruise"), default_rules("series")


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
