"""Rules H1 to H14: one hand."""

from decimal import Decimal

import pytest

from blackjack import engine
from blackjack.commands import Action, Move, RefusedError, StartHand
from blackjack.formats import default_rules
from blackjack.shoe import first_shoe
from blackjack.views import see_table
from tests.blackjack.scripting import Run, hand, showdown, solo, table

KEY = b"k" * 32


def test_H1_the_button_moves_to_the_next_seat_still_in():
    run = table(showdown("3=5 1-5 2=5"), showdown("2=5 3=5"), chips=[5, 500, 500], button=3)
    assert [event["button"] for event in run.seen("hand_started")] == [3, 2, 3]


def test_H2_bets_go_clockwise_from_the_button_in_full_view():
    run = table(hand(moves="2 bet 10, 3 bet 20"), chips=[100, 200, 300], button=2)
    assert run.next["seat"] == 1
    assert [(seat["chips"], seat["box"]["bet"]) for seat in run.view["seats"]] == [
        (100, 0),
        (200, 10),
        (300, 20),
    ]


def test_H2_nobody_skips_a_hand_or_changes_a_bet():
    run = table(hand(moves="1 bet 0, 1 stand, 1 bet 10, 1 bet 20"), chips=[100, 100], refusals=3)
    assert (run.box()["bet"], run.next["seat"], run.moves) == (10, 2, "bet")


@pytest.mark.parametrize(
    ("chips", "asked", "placed"), [(500, 9.5, 5), (500, 204, 200), (52.5, 54, 50), (5, 5, 5)]
)
def test_H3_a_bet_is_rounded_down_before_it_is_judged(chips, asked, placed):
    assert solo("T9 / 98", f"bet {asked}", chips=chips).box()["bet"] == placed


@pytest.mark.parametrize(
    ("chips", "asked", "limit"),
    [(500, 4.5, "least"), (500, -5, "least"), (500, 205, "most"), (52.5, 55, "most")],
)
def test_H3_a_bet_outside_the_limits_or_the_stack_is_refused(chips, asked, limit):
    run = solo("T9 / 98", f"bet {asked}", chips=chips, refusals=1)
    assert limit in run.reasons[0]
    assert run.moves == "bet"


@pytest.mark.parametrize(
    ("play_from", "first", "cards"),
    [("button", 2, ["36", "25"]), ("first_seat", 1, ["25", "36"])],
)
def test_H4_cards_go_out_in_playing_order(play_from, first, cards):
    dealt = hand("2 3 4 5 6 7", "2 bet 5, 1 bet 5")
    run = table(dealt, chips=[100, 100], button=2, play_from=play_from)
    assert run.cards(1) + run.cards(2) == cards
    assert run.view["dealer"] == {"cards": ["4S", None], "total": 4}
    assert run.next["seat"] == first


def test_H5_insurance_is_offered_in_playing_order_to_all_with_anything_free():
    dealt = hand("A T T A K 9 9 9", "2 bet 10, 3 bet 10, 1 bet 10, 2 decline, 1 insure 0.5")
    run = table(dealt, chips=[10.5, 100, 10], button=2)
    assert [event["seat"] for event in run.seen("decline", "insure")] == [2, 1]
    assert run.view["phase"] == "playing"


@pytest.mark.parametrize(("cards", "rules"), [("T9 / T9", {}), ("T9 / A9", {"insurance": False})])
def test_H5_insurance_needs_an_ace_and_the_setting(cards, rules):
    assert solo(cards, "bet 10", **rules).view["phase"] == "playing"


@pytest.mark.parametrize(("chips", "amount"), [(500, 0), (500, 3), (500, 1.25), (6, 1.5)])
def test_H5_insurance_is_in_half_chips_within_half_the_bet_and_free_chips(chips, amount):
    run = solo("T9 / A9", f"bet 5, insure {amount}", chips=chips, refusals=1)
    assert run.moves == "decline insure"


@pytest.mark.parametrize(
    ("cards", "moves", "net"),
    [
        ("T9 / AK", "bet 5, insure 2.5", 0),
        ("T9 / AK", "bet 20, insure 1.5", -17),
        ("TT / A8", "bet 20, insure 10, stand", 10),
        ("AK / AK", "bet 20, insure 10", 20),
        ("AK / A8", "bet 20, decline, stand", 30),
    ],
)
def test_H5_insurance_pays_two_to_one_and_there_is_no_even_money(cards, moves, net):
    assert solo(cards, moves).net == net


@pytest.mark.parametrize(
    ("cards", "moves", "net"),
    [("TT / KA", "bet 10", -10), ("AK / KA", "bet 10", 0), ("56 / AQ", "bet 10, decline", -10)],
)
def test_H6_a_dealer_blackjack_ends_the_hand_before_anyone_plays(cards, moves, net):
    assert solo(cards, moves).net == net


def test_H6_the_dealer_checks_under_an_ace_even_without_insurance():
    assert solo("TT / AK", "bet 10", insurance=False).net == -10


def test_H7_a_player_may_hit_stand_double_split_or_surrender():
    assert solo("88 / 98", "bet 10").moves == "double hit split stand surrender"


@pytest.mark.parametrize(("card", "net"), [("5", 10), ("6", -10)])
def test_H7_a_hand_that_reaches_21_or_busts_is_over(card, net):
    assert solo(f"T6 / 98 / {card}", "bet 10, hit").net == net


def test_H7_a_two_card_21_is_asked_only_with_double_21():
    assert solo("AK / 98", "bet 10").moves == "double stand"
    assert solo("AK / 98", "bet 10", chips=10).moves == "stand"
    assert solo("KK / 98 / A", "bet 10, split").moves == "double stand"
    assert solo("AK / 98", "bet 10", double_21=False).net == 15


@pytest.mark.parametrize(
    ("moves", "chips", "net"),
    [
        ("bet 20, double", 500, 40),
        ("bet 20, double 14", 500, 30),
        ("bet 20, double 24", 500, 40),
        ("bet 20, double", 33, 30),
        ("bet 200, double", 500, 400),
    ],
)
def test_H8_a_double_is_rounded_down_and_takes_one_card(moves, chips, net):
    assert solo("23 / T6 / 2 T", moves, chips=chips).net == net


@pytest.mark.parametrize(
    ("moves", "settings"),
    [
        ("double 4", {}),
        ("double 25", {}),
        ("double 15", {"chips": 30}),
        ("double", {"chips": 24.5}),
        ("double 15", {"double_for_less": False}),
        ("double", {"double_for_less": False, "chips": 35}),
        ("hit, double", {}),
    ],
)
def test_H8_a_double_outside_its_limits_is_refused(moves, settings):
    run = solo("23 / T6 / 2", f"bet 20, {moves}", refusals=1, **settings)
    assert not run.box()["hands"][0]["doubled"]


def test_H8_a_split_hand_may_be_doubled_beyond_max_bet():
    run = solo("88 / T7 / 3T 2T", "bet 200, split, double, double", chips=800)
    assert run.net == 800


@pytest.mark.parametrize(("card", "net"), [("T", 20), ("5", -20)])
def test_H8_a_doubled_blackjack_is_an_ordinary_hand(card, net):
    assert solo(f"AK / T7 / {card}", "bet 10, double").net == net


def test_H9_a_split_needs_equal_values_and_a_whole_bet():
    assert "split" in solo("KT / 98", "bet 10", chips=20).moves
    assert "split" not in solo("KT / 98", "bet 10", chips=19.5).moves
    assert "split" not in solo("T9 / 98", "bet 10").moves
    assert "split" not in solo("22 / 98 / 2", "bet 10, hit").moves


def test_H9_the_new_hand_sits_next_and_waits_for_its_second_card():
    assert solo("KQ / 98 / J 2", "bet 10, split, split").cards() == ["K2", "J", "Q"]
    assert solo("KQ / 98 / J 2 3", "bet 10, split, split, stand").cards() == ["K2", "J3", "Q"]


def test_H9_four_hands_at_most():
    run = solo("88 / 98 / 888", "bet 10, split, split, split")
    assert (run.cards(), run.moves) == (["88", "8", "8", "8"], "double hit stand")


def test_H9_split_aces_get_one_card_each_and_21_is_no_blackjack():
    run = solo("AA / T7 / A K", "bet 10, split", "series")
    assert run.seen("result")[0]["outcomes"] == ["lose", "win"]
    assert run.net == 0


def test_H10_surrender_gives_up_half_the_bet_even_after_insurance():
    assert solo("T6 / T9", "bet 5, surrender").net == -2.5
    assert solo("T6 / A9", "bet 10, insure 2, surrender").net == -7


@pytest.mark.parametrize(
    ("cards", "moves", "rules"),
    [
        ("23 / T9 / 4", "bet 10, hit", {}),
        ("88 / T9 / 7", "bet 10, split", {}),
        ("AK / T9", "bet 10", {}),
        ("T6 / T9", "bet 10", {"surrender": False}),
    ],
)
def test_H10_surrender_is_only_the_first_decision_below_21(cards, moves, rules):
    assert "surrender" not in solo(cards, moves, **rules).moves


@pytest.mark.parametrize(
    ("dealer", "hit_soft_17", "total"),
    [
        ("T6 / A", True, 17),
        ("6A / 4", False, 17),
        ("6A / 4", True, 21),
        ("24 / A T", True, 17),
        ("7A / 2", True, 18),
    ],
)
def test_H11_the_dealer_draws_to_17(dealer, hit_soft_17, total):
    run = solo(f"TT / {dealer}", "bet 10, stand", hit_soft_17=hit_soft_17)
    assert see_table(run.steps[2].table)["dealer"]["total"] == total


@pytest.mark.parametrize(
    ("cards", "move", "net"),
    [("AK / 23", "stand", 7.5), ("T6 / 23 / T", "hit", -5), ("T6 / 23", "surrender", -2.5)],
)
def test_H11_the_dealer_draws_nothing_when_no_hand_is_waiting(cards, move, net):
    assert solo(cards, f"bet 5, {move}").net == net


def test_H11_a_bust_loses_even_if_the_dealer_busts():
    run = solo("88 / T6 / 7T 4 T", "bet 10, split, hit, stand")
    assert run.seen("result")[0]["outcomes"] == ["bust", "win"]


def test_H11_a_blackjack_beats_a_drawn_21_and_equal_totals_push():
    moves = "1 bet 10, 2 bet 10, 1 stand, 2 hit"
    assert table(hand("A T T K 6 6 5 5", moves), chips=[100, 100]).chips == [115, 100]


def test_H12_a_timeout_bets_the_minimum_declines_and_stands():
    run = solo("23 / A9", "timeout, timeout, timeout")
    made = [(event["kind"], event["auto"]) for event in run.seen("bet", "decline", "stand")]
    assert made == [("bet", True), ("decline", True), ("stand", True)]
    assert run.net == -5


def test_H12_a_timeout_keeps_a_previewed_card():
    assert solo("56 / T9 / T", "bet 10, double power, timeout", "series").net == 20


def test_H12_a_timeout_acts_on_one_split_hand():
    assert solo("88 / T9 / 2 3", "bet 10, split, timeout").view["turn"]["hand"] == 1


@pytest.mark.parametrize(
    ("name", "number", "seconds"),
    [("cruise", 15, 30), ("cruise", 16, 45), ("elimination", 7, 15), ("elimination", 8, 30)],
)
def test_H12_long_hands_have_the_long_clock(name, number, seconds):
    assert Run(name, seats=2, first_hand=number).next["seconds"] == seconds


def test_H13_a_refused_move_has_a_reason_and_changes_nothing():
    moves = "1 bet 5, 2 bet 5, 2 hit, 2 timeout, 1 split, 1 bet 5, 1 keep, 1 swap 1"
    run = table(hand("T T 9 6 7 8", moves), chips=[100, 100], refusals=6)
    assert run.reasons == [
        "It is not your turn.",
        "It is not your turn.",
        "You may only split two cards of equal value.",
        "You cannot bet now. It is time to play your hand.",
        "You cannot keep now. It is time to play your hand.",
        "You have no Power Chip to use.",
    ]
    assert run.table == run.steps[2].table


def test_H13_commands_at_the_wrong_time_are_refused():
    rules = default_rules("cruise")
    waiting = engine.open_table(rules, [100, 100], first_shoe(KEY, rules))
    started, _ = engine.apply(waiting, StartHand())
    bye = engine.open_table(rules, [100], first_shoe(KEY, rules))
    for state, command, code in [
        (waiting, Move(1, Action.BET, Decimal(5)), "out_of_turn"),
        (started, StartHand(), "hand_in_play"),
        (bye, StartHand(), "table_over"),
    ]:
        with pytest.raises(RefusedError) as refusal:
            engine.apply(state, command)
        assert refusal.value.code == code
