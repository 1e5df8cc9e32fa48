"""Rules T8 and T9: ties, and the tie-breaks that settle them."""

import pytest

from tests.blackjack.scripting import hand, showdown, table

LEVEL = showdown("1=5 2=5 3=5")
LEVEL_FOUR = showdown("1=5 2=5 3=5 4=5")


def stacks(run):
    return [seat["tiebreak_chips"] for seat in run.view["seats"]]


def test_T8_a_tie_across_a_cut_is_played_off_at_the_end():
    hands = LEVEL, showdown("2-5 3=5"), showdown("3=5 2=5")
    assert table(*hands, chips=[90, 50, 50], cuts=[2], last_hand=1).places == [1, 3, 2]


@pytest.mark.parametrize("cuts", [[1], [3]])
def test_T8_any_other_tie_shares_the_better_place(cuts):
    assert table(LEVEL_FOUR, chips=[90, 50, 50, 40], cuts=cuts, last_hand=1).places == [1, 2, 2, 4]


def test_T8_players_who_went_broke_together_play_off_across_a_cut():
    hands = showdown("1=5 2-50 3-10"), showdown("2-100 3=5")
    run = table(*hands, chips=[90, 50, 10], cuts=[2])
    assert (run.out, run.places) == ({"2": "broke", "3": "broke"}, [1, 3, 2])


def test_T8_otherwise_the_larger_stack_before_that_hand_ranks_higher():
    run = table(showdown("1=5 2-10 3-50 4-10"), chips=[90, 10, 50, 10])
    assert run.places == [1, 3, 2, 3]


@pytest.mark.parametrize(
    ("cause", "reason"),
    [({"elimination_hands": [1]}, "eliminated"), ({"knockout_cards": 1}, "knocked_out")],
)
def test_T8_a_tie_for_lowest_is_played_off_at_once(cause, reason):
    first = showdown("1=5 2=5 3=5", knockouts=cause.get("knockout_cards", 0))
    run = table(first, showdown("2=5 3-100"), chips=[90, 50, 50], **cause)
    assert (run.out, run.view["hand"]) == ({"3": reason}, 2)


def test_T8_players_who_forfeit_together_share_a_place_and_play_nothing_off():
    run = table(showdown("1=5 2=5 3=5", forfeit=[2, 3]), chips=[90, 50, 70], cuts=[2])
    assert (run.places, run.seen("tiebreak")) == ([1, 2, 2], [])


def test_T9_a_playoff_starts_with_twenty_minimum_bets_for_a_hand_per_player():
    run = table(LEVEL_FOUR, chips=[50, 50, 40, 50], last_hand=1)
    assert (stacks(run), run.view["tiebreak"]["hands"]) == ([100, 100, None, 100], 3)


def test_T9_its_cuts_are_those_inside_the_tie():
    run = table(LEVEL_FOUR, chips=[90, 50, 50, 50], cuts=[1, 2, 3], last_hand=1)
    assert run.view["tiebreak"]["cuts"] == [1, 2]


def test_T9_in_a_tie_for_lowest_all_but_one_go_on():
    hands = LEVEL_FOUR, showdown("2=5 3-100 4=5")
    run = table(*hands, chips=[90, 50, 50, 50], elimination_hands=[1])
    assert (run.out, run.view["tiebreak"]) == ({"3": "eliminated"}, None)


def test_T9_the_whole_order_stands():
    hands = LEVEL, showdown("2-5 3+5 1=5"), showdown("3=5 1=5 2=5"), showdown("1=5 2=5 3=5")
    assert table(*hands, chips=[50, 50, 50], last_hand=1).places == [2, 3, 1]


def test_T9_inside_a_tiebreak_later_leavers_rank_higher():
    hands = LEVEL, showdown("2-100 3=5 1=5"), showdown("3-100 1=5")
    run = table(*hands, chips=[50, 50, 50], last_hand=1)
    assert (run.places, run.out) == ([1, 3, 2], {})


def test_T9_stacks_hand_number_and_button_are_untouched():
    hands = LEVEL_FOUR, showdown("3+50 4-50"), showdown("4=5 3=5")
    run = table(*hands, chips=[90, 80, 50, 50], elimination_hands=[1])
    assert [(played["number"], played["tiebreak"]) for played in run.hands] == [
        (1, False),
        (1, True),
        (1, True),
    ]
    assert [seat["chips"] for seat in run.view["seats"]] == [90, 80, 50, 50]
    assert (run.view["hand"], run.view["button"]) == (2, 2)


@pytest.mark.parametrize(
    ("order", "first"), [("1=5 2=5 3=5", 3), ("2=5 3=5 1=5", 3), ("3=5 1=5 2=5", 1)]
)
def test_T9_the_first_tied_player_after_the_button_bets_first(order, first):
    run = table(showdown(order), chips=[50, 40, 50], button=int(order[0]), last_hand=1)
    assert run.next["seat"] == first


def test_T9_a_repeated_playoff_has_fresh_stacks_and_follows_the_last_tiebreak_button():
    hands = LEVEL, showdown("2+10 3+10 1=5"), showdown("3=5 1-100 2=5"), showdown("2=5 3=5")
    run = table(*hands, chips=[50, 50, 50], last_hand=1)
    assert (stacks(run), run.view["tiebreak"]["hands"]) == ([None, 100, 100], 2)
    assert run.next["seat"] == 3


def test_T9_extra_hands_start_from_the_tied_stack_and_go_on_one_at_a_time():
    settings = {"chips": [50, 50, 40], "last_hand": 1, "tiebreak": "extra_hands"}
    assert stacks(table(LEVEL, **settings)) == [50, 50, None]
    hands = LEVEL, showdown("2+10 1+10"), showdown("1=5 2=5")
    run = table(*hands, **settings)
    assert (stacks(run), run.view["tiebreak"]["hands"]) == ([60, 60, None], 1)
    assert table(*hands, showdown("2=5 1=5"), showdown("1=5 2+5"), **settings).places == [2, 1, 3]


def test_T9_extra_hands_give_twenty_minimum_bets_to_a_stack_too_small_to_bet():
    run = table(showdown("1-50 2-50"), chips=[52, 52], tiebreak="extra_hands")
    assert stacks(run) == [100, 100]


def test_T9_it_has_the_long_clock_and_no_secret_bet_or_power_chip():
    special = {"secret_bets": 1, "power_chips": 1, "face_down_doubles": "never"}
    moves = "2 bet 5 secret, 2 bet 5, 1 bet 5, 2 swap 1, 2 double power"
    tied = hand("T T 9 6 6 9", moves)
    run = table(LEVEL, tied, chips=[50, 50, 40], last_hand=1, refusals=3, **special)
    assert run.next == {"seat": 2, "seconds": 45, "moves": ["double", "hit", "stand", "surrender"]}


def test_T9_absent_and_late_players_are_dealt_in_and_played_for():
    hands = showdown("1=5 2late 3=5"), showdown("2+ 1-"), showdown("1= 2=")
    run = table(*hands, chips=[50, 60, 40], last_hand=1, late_penalty=10)
    assert (run.chips, run.places) == ([95, 105, None], [2, 1, 3])


def test_T9_a_knockout_card_in_a_tiebreak_acts_after_the_next_ordinary_hand():
    hands = [LEVEL_FOUR, showdown("3=5 4-100", knockouts=2)]
    settings = {"chips": [90, 80, 50, 50], "elimination_hands": [1], "knockout_cards": 2}
    assert table(*hands, **settings).out == {"4": "eliminated"}
    run = table(*hands, showdown("2-40 3=5 1=5"), **settings)
    assert run.out == {"2": "knocked_out", "4": "eliminated"}


def test_T9_higher_places_are_played_off_first():
    hands = LEVEL_FOUR, showdown("3-100 4=5"), showdown("2-100 1=5")
    run = table(*hands, chips=[40, 40, 50, 50], cuts=[1, 3], last_hand=1)
    assert [event["seats"] for event in run.seen("tiebreak")] == [[3, 4], [1, 2]]
    assert run.places == [3, 4, 2, 1]


def test_T9_the_order_of_a_tie_for_lowest_stands_until_the_next_ordinary_hand():
    hands = [LEVEL, showdown("2+5 3-100 1=5")]
    assert table(*hands, chips=[50] * 3, cuts=[2], elimination_hands=[1]).places == [2, 1, 3]
    hands.append(showdown("2=5 1=5"))
    run = table(*hands, chips=[50] * 3, elimination_hands=[1], last_hand=2)
    assert (run.view["tiebreak"]["seats"], run.view["tiebreak"]["repeat"]) == ([1, 2], False)


def test_T9_giving_up_in_a_tie_for_lowest_loses_it():
    hands = LEVEL_FOUR, showdown("2+50 3=5 4-50", forfeit=[2])
    run = table(*hands, chips=[90, 50, 50, 50], elimination_hands=[1])
    assert (run.out, run.view["tiebreak"]) == ({"2": "disqualified"}, None)


def test_T9_an_onlooker_who_leaves_during_a_knockout_tiebreak_spares_nobody():
    hands = showdown("1=5 2=5 3=5 4=5", knockouts=1), showdown("3=5 4-100", forfeit=[1])
    run = table(*hands, chips=[90, 80, 50, 50], knockout_cards=1)
    assert run.out == {"1": "disqualified", "4": "knocked_out"}
