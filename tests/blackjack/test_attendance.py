"""Rules T10 to T12: absent, late and disqualified players."""

import pytest

from blackjack import engine
from blackjack.commands import Forfeit, RefusedError
from tests.blackjack.scripting import hand, showdown, table


def heads_up(attendance):
    """Level hands for two. Seat 2 is here for each "h" and away for each "-"."""
    hands = []
    for number, mark in enumerate(attendance):
        bets = ["1=5", "2=5" if mark == "h" else "2="]
        hands.append(showdown(" ".join(reversed(bets) if number % 2 else bets)))
    return hands


def test_T10_an_absent_player_is_played_for_without_waiting():
    run = table(hand("T 2 A T 3 8", "1 bet 10, 1 decline, 1 stand", absent=[2]), chips=[50, 50])
    made = [event["kind"] for event in run.seen() if event["seat"] == 2 and event.get("auto")]
    assert (made, run.chips) == (["bet", "decline", "stand"], [60, 45])


def test_T10_absence_is_judged_as_the_hand_starts():
    run = table(hand("T T 9 9 9 9", "1 bet 5, 2 bet 50", absent=[2]), chips=[50, 50], refusals=1)
    assert run.box(2)["bet"] == 5


@pytest.mark.parametrize(("attendance", "reason"), [("-----", "no_show"), ("h-----", "sat_out")])
def test_T10_a_sixth_absence_in_a_row_is_out_before_the_hand(attendance, reason):
    assert table(*heads_up(attendance), chips=[50, 50]).out == {}
    run = table(*heads_up(attendance), hand(absent=[2]), chips=[50, 50])
    assert (run.out, len(run.hands), run.places) == ({"2": reason}, len(attendance), [1, 2])


def test_T10_coming_back_resets_the_count():
    assert table(*heads_up("-----h-----"), chips=[50, 50]).out == {}


def test_T10_timeouts_in_a_script_make_nobody_absent():
    hands = heads_up("hhhhhhh")
    for played in hands:
        played["moves"] = [f"{move[0]} timeout" for move in played["moves"]]
    run = table(*hands, chips=[50, 50])
    assert (run.out, len(run.hands)) == ({}, 7)


@pytest.mark.parametrize(("in_tiebreak", "reason"), [("3=", "no_show"), ("3=5", "sat_out")])
def test_T10_tiebreak_hands_neither_add_to_the_count_nor_reset_it(in_tiebreak, reason):
    orders = ["1=5 2=5 3=", "2=5 3= 1=5", "3= 1=5 2=5", "1=5 2=5 3=", f"2-100 {in_tiebreak}"]
    hands = [showdown(order) for order in [*orders, "3= 1=5"]]
    settings = {"chips": [90, 50, 50], "elimination_hands": [4]}
    assert table(*hands, **settings).out == {"2": "eliminated"}
    assert table(*hands, hand(absent=[3]), **settings).out == {"2": "eliminated", "3": reason}


def test_T11_a_late_player_is_not_dealt_in_and_pays_for_each_missed_hand():
    run = table(*[showdown("1=5 2late")] * 2, chips=[50, 500], late_penalty=100)
    assert [played["chips"] for played in run.hands] == [[50, 400], [50, 300]]
    assert [event["seat"] for event in run.seen("bet")] == [1, 1]


def test_T11_the_penalty_stops_at_zero():
    run = table(showdown("1=5 2late"), chips=[50, 30], late_penalty=100)
    assert (run.chips, run.out) == ([50, 0], {"2": "broke"})


def test_T11_the_fifth_missed_hand_is_the_last_even_with_nobody_dealt_in():
    run = table(*[hand(absent=[1, 2])] * 5, chips=[900, 800], late_penalty=100)
    assert [played["number"] for played in run.hands] == [1, 2, 3, 4, 5]
    assert (run.out, run.places) == ({"1": "no_show", "2": "no_show"}, [1, 1])


def test_T11_once_a_player_has_come_absence_falls_under_rule_10():
    hands = showdown("1=5 2late"), showdown("2=5 1=5"), showdown("1=5 2-")
    assert table(*hands, chips=[50, 500], late_penalty=100).chips == [50, 395]


def test_T11_past_the_first_hand_everyone_has_come():
    run = table(showdown("1=5 2-"), chips=[50, 500], late_penalty=100, first_hand=2)
    assert run.chips == [50, 495]


def test_T12_the_hand_is_finished_and_the_player_leaves_at_settlement():
    moves = "1 timeout, 2 bet 5, 1 timeout"
    assert table(hand("T T T T 9 9", moves, forfeit=[1]), chips=[90, 50]).out == {}
    run = table(hand("T T T T 9 9", f"{moves}, 2 stand", forfeit=[1]), chips=[90, 50])
    assert (run.chips, run.out, run.places) == ([95, 50], {"1": "disqualified"}, [2, 1])


def test_T12_a_broke_player_may_give_up_a_tiebreak():
    hands = showdown("1=5 2-50 3-50"), showdown("2+50 3=5", forfeit=[2])
    run = table(*hands, chips=[90, 50, 50], cuts=[2])
    assert (run.out, run.places) == ({"2": "disqualified", "3": "broke"}, [1, 3, 2])


@pytest.mark.parametrize("seat", [0, 1, 2, 4])
def test_T12_only_a_seat_that_is_still_playing_can_be_disqualified(seat):
    run = table(showdown("1-5 2=5 3=5"), hand(forfeit=[2]), chips=[5, 50, 50])
    with pytest.raises(RefusedError, match="already left"):
        engine.apply(run.table, Forfeit(seat))
