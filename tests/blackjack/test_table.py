"""Rules T1 to T7: who leaves a table, when it ends, and the places."""

import pytest

from tests.blackjack.scripting import showdown, table

LEVEL = "1=5 2=5 3=5"


def test_T1_everyone_under_the_minimum_is_broke():
    run = table(showdown("1-10 2-10 3-10 4=5"), chips=[10, 14.5, 15, 100])
    assert run.out == {"1": "broke", "2": "broke"}


def test_T1_rules_11_and_12_come_first():
    assert table(showdown("1-10 2=5", forfeit=[1]), chips=[10, 50]).out == {"1": "disqualified"}
    missed = [showdown("1=5 2late")] * 5
    assert table(*missed, chips=[50, 500], late_penalty=100).out == {"2": "no_show"}


def test_T2_the_lowest_stack_after_an_elimination_hand_is_out():
    run = table(showdown("1-60 2=5 3=5"), chips=[100, 50, 60], elimination_hands=[1])
    assert run.out == {"1": "eliminated"}
    assert table(showdown(LEVEL), chips=[100, 50, 60], elimination_hands=[2]).out == {}


def test_T2_going_broke_on_that_hand_spares_the_lowest_stack():
    run = table(showdown("1-100 2=5 3=5"), chips=[100, 50, 60], elimination_hands=[1])
    assert run.out == {"1": "broke"}


def test_T2_going_broke_earlier_spares_nobody():
    hands = showdown("1-5 2=5 3=5 4=5"), showdown("2=5 3=5 4=5")
    run = table(*hands, chips=[5, 50, 60, 70], elimination_hands=[2])
    assert run.out == {"1": "broke", "2": "eliminated"}


def test_T2_leaving_just_before_the_hand_spares_nobody():
    orders = ["1= 2= 3= 4=", "2= 3= 4= 1=", "3= 4= 1= 2=", "4= 1= 2= 3=", "1= 2= 3= 4="]
    hands = [showdown(order.replace("=", "=5").replace("4=5", "4=")) for order in orders]
    last = showdown("2=5 3=5 1=5 4late")
    run = table(*hands, last, chips=[50, 60, 70, 80], elimination_hands=[6])
    assert run.out == {"1": "eliminated", "4": "no_show"}


def test_T2_a_disqualification_spares_nobody():
    dealt = showdown("1=5 2=5 3=5 4-80", forfeit=[4])
    run = table(dealt, chips=[50, 60, 70, 80], elimination_hands=[1])
    assert run.out == {"1": "eliminated", "4": "disqualified"}


def test_T3_the_knockout_card_is_shown_replaced_and_takes_the_lowest_stack():
    run = table(showdown("1+5 2=5 3=5", knockouts=1), chips=[50, 40, 60], knockout_cards=1)
    assert len(run.seen("knockout_card")) == 1
    assert (run.chips, run.out) == ([55, 40, 60], {"2": "knocked_out"})


@pytest.mark.parametrize(
    "hands",
    [
        [showdown("1-5 2=5 3=5", knockouts=1)],
        [showdown("1-5 2=5 3=5"), showdown("2=5 3=5", knockouts=1)],
        [showdown(LEVEL, forfeit=[1], knockouts=1)],
    ],
)
def test_T3_anyone_leaving_on_that_hand_or_before_spares_the_rest(hands):
    assert list(table(*hands, chips=[5, 40, 60], knockout_cards=1).out) == ["1"]


def test_T3_an_elimination_on_the_same_hand_spares_the_rest():
    dealt = showdown(LEVEL, knockouts=1)
    run = table(dealt, chips=[30, 40, 60], knockout_cards=1, elimination_hands=[1])
    assert run.out == {"1": "eliminated"}


def test_T3_the_second_card_takes_a_player_only_if_fewer_than_two_have_left():
    settings = {"chips": [5, 10, 60, 70], "knockout_cards": 2}
    run = table(showdown("1=5 2=5 3=5 4=5", knockouts=2), **settings)
    assert run.out == {"1": "knocked_out", "2": "knocked_out"}
    run = table(showdown("1-5 2=5 3=5 4=5", knockouts=2), **settings)
    assert run.out == {"1": "broke", "2": "knocked_out"}
    run = table(showdown("1-5 2-10 3=5 4=5", knockouts=2), **settings)
    assert run.out == {"1": "broke", "2": "broke"}


def test_T4_nobody_is_taken_on_the_last_hand():
    dealt = showdown(LEVEL, knockouts=1)
    run = table(dealt, chips=[30, 40, 60], last_hand=1, elimination_hands=[1], knockout_cards=1)
    assert (run.out, run.places) == ({}, [3, 2, 1])


@pytest.mark.parametrize(("last_hand", "threatens"), [(1, False), (2, True)])
def test_T4_the_view_warns_only_of_removals_that_can_happen(last_hand, threatens):
    dealt = showdown(LEVEL, knockouts=1)
    dealt["moves"].pop()
    settings = {"last_hand": last_hand, "elimination_hands": [1], "knockout_cards": 1}
    view = table(dealt, chips=[30, 40, 60], **settings).view
    assert view["knockout_due"] is view["knockout_live"] is threatens
    assert view["next_elimination"] == (1 if threatens else None)


def test_T4_nobody_is_taken_once_only_the_smallest_cut_remains():
    dealt = showdown(LEVEL, knockouts=2)
    run = table(dealt, chips=[30, 40, 60], cuts=[2], knockout_cards=2)
    assert (run.out, run.places) == ({"1": "knocked_out"}, [3, 2, 1])


def test_T5_the_table_ends_after_the_last_hand():
    hands = showdown("1+5 2=5"), showdown("2=5 1=5")
    assert table(hands[0], chips=[50, 50], last_hand=2).places is None
    run = table(*hands, chips=[50, 50], last_hand=2)
    assert (run.places, run.next) == ([1, 2], None)


@pytest.mark.parametrize(("cuts", "places"), [([2], [3, 2, 1]), ([1, 2], None)])
def test_T5_the_table_ends_as_soon_as_only_the_smallest_cut_remains(cuts, places):
    assert table(showdown("1-5 2=5 3=5"), chips=[5, 40, 60], cuts=cuts).places == places


def test_T5_a_table_with_no_more_players_than_go_on_is_over_at_once():
    run = table(chips=[50, 50], cuts=[2])
    assert (run.hands, run.places) == ([], [1, 1])


def test_T6_all_stacks_are_posted_after_the_listed_hands():
    hands = showdown("1+5 2=5"), showdown("2-5 1=5"), showdown("1=5 2=5")
    assert table(*hands, chips=[50, 50], count_after=[2]).seen("count") == [
        {"kind": "count", "seat": None, "number": 2, "chips": [55, 45]}
    ]


def test_T7_those_still_in_rank_by_chips_and_later_leavers_above_earlier():
    hands = showdown("1-5 2=5 3=5 4=5"), showdown("2-10 3=5 4=5")
    assert table(*hands, chips=[9, 10, 5, 6], last_hand=2).places == [4, 3, 2, 1]


def test_T7_those_who_leave_in_one_hand_rank_by_the_chips_they_had_left():
    assert table(showdown("1-50 2-5 3=5"), chips=[51, 7, 5]).places == [3, 2, 1]


def test_T7_leaving_before_a_hand_is_later_than_leaving_after_the_one_before():
    hands = [showdown(order) for order in ("1=5 2= 3=5", "2= 3=5 1=5", "3=5 1=5 2=", "1=5 2= 3=5")]
    hands += [showdown("2= 3-50 1=5"), showdown("2late")]
    run = table(*hands, chips=[50, 5, 54], first_hand=2)
    assert (run.out, run.places) == ({"2": "sat_out", "3": "broke"}, [1, 2, 3])


def test_T7_no_shows_and_the_disqualified_rank_last_and_later_above_earlier():
    hands = [showdown("1-5 2=5 3=5 4late"), showdown("2=5 3=5 4late", forfeit=[2])]
    hands += [showdown("3=5 4late")] * 3
    run = table(*hands, chips=[5, 900, 50, 900], late_penalty=1)
    assert run.out == {"1": "broke", "2": "disqualified", "4": "no_show"}
    assert run.places == [2, 4, 1, 3]
