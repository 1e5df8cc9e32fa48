"""Two players on the last hand."""

import numpy as np
import pytest

from analysis import api
from analysis.duel import dealing
from analysis.hand import outcomes
from analysis.hand.odds import CARD_ODDS, DEALER_BLACKJACK, dealer_finals
from benchmarks.analysis.brute_force import BruteForce
from blackjack.rules import Rules
from tests.analysis.positions import by_move, script, table_of

OPEN = {"face_down_doubles": "never"}


def test_ken_smiths_hard_17_against_hard_16():
    found = api.analyse(script([100, 105], "T T T 7 6 5", "1 bet 100, 2 bet 100", surrender=False))
    assert by_move(found) == pytest.approx({"hit": 0.162, "stand": 0.121}, abs=0.0005)
    assert found["chances"] == pytest.approx([0.162, 0.838], abs=0.0005)
    assert (found["seat"], found["error"]) == (1, 0)


def test_ken_smiths_all_in_against_twice_the_stack():
    found = api.analyse(script([100, 201], moves="1 bet 100", surrender=False))
    assert 1 - by_move(found)["bet 50"] == pytest.approx(0.136, abs=0.002)


@pytest.mark.parametrize(
    "data",
    [
        script([40, 45], "T T 9 4 8 5", "1 bet 15, 2 bet 10", **OPEN),
        script([40, 45], "T T 6 2 7 5", "1 bet 10, 2 bet 10", face_down_doubles="always"),
        script([30, 45], "A T 6 T 9 5", "1 bet 15, 2 bet 5", hit_soft_17=True),
        script([20, 32.5], "T T 8 T 9 5", "1 bet 10, 2 bet 5", **OPEN),
        script([10, 15], "A T 7 A 8 5", "1 bet 5, 2 bet 5", face_down_split_aces=True),
        script([25, 15], "T 9 7 9 9 5", "1 bet 5, 2 bet 5, 1 stand", **OPEN),
        script([30, 20], "T A 7 9 A 5", "1 bet 5, 2 bet 5, 1 stand", blackjack_pays="2:1"),
        script([7, 8], "T T A 9 8 5", "1 bet 5, 2 bet 5"),
        script([20, 25], "T T 9 8 6 5", "1 bet 10, 2 bet 10, 1 stand", power_chips=1, **OPEN),
    ],
    ids=["less", "face-down", "blackjack", "split", "aces", "resplit", "2:1", "insurance", "power"],
)
def test_every_move_agrees_with_a_brute_force_on_the_real_engine(data):
    exact = BruteForce(table_of(data).open_hand).moves()
    assert by_move(api.analyse(data)) == pytest.approx(exact, abs=0.002)


def test_the_second_bettor_takes_the_low_and_the_high_when_both_are_there():
    found = by_move(api.analyse(script([400, 450], moves="1 bet 200")))
    assert found["bet 195"] > found["bet 145"] + 0.1


def test_an_opening_bet_is_worth_what_the_best_answer_leaves():
    opening = by_move(api.analyse(script([100, 90], max_bet=50)))
    assert len(opening) == 10
    for bet in ("bet 5", "bet 25", "bet 50"):
        answered = api.analyse(script([100, 90], moves=f"1 {bet}", max_bet=50))
        assert answered["chances"][0] == pytest.approx(opening[bet], abs=0.002)


@pytest.mark.parametrize(
    ("chips", "rules", "within"),
    [([55, 57.5], {}, 0.001), ([45, 55], {"power_chips": 1, **OPEN}, 0.02)],
    ids=["doubles for less", "power chips"],
)
def test_a_bet_is_priced_by_what_its_deals_are_worth(chips, rules, within):
    deals = [((9, 4), (9, 8), 6), ((5, 6), (9, 4), 10), ((9, 8), (4, 6), 7)]
    played = []
    for (one, second), (other, fourth), up in deals:
        cards = " ".join("A23456789T"[card - 1] for card in (one, other, up, second, fourth, 5))
        data = script(chips, cards, "1 bet 25, 2 bet 25", **rules)
        played.append(api.analyse(data)["chances"][0])
    power = rules.get("power_chips", 0)
    first, second = (dealing.Side(np.array([c], float), np.array([25.0]), power) for c in chips)
    found = dealing.chances_by_deal(table_of(data).rules, first, second, deals)
    assert found == pytest.approx(played, abs=within)


def test_a_rival_with_a_power_chip_still_answers_each_opening_bet():
    found = api.analyse(script([21_000, 19_000], name="series", max_bet=5000))
    assert found["error"] == 0
    assert 0.5 < found["chances"][0] < 0.6


def test_X2_a_power_chip_can_be_kept_for_a_split_hand():
    def split(power_chips):
        data = script([10, 15], "8 T T 8 9 5", "1 bet 5, 2 bet 5", **OPEN)
        return by_move(api.analyse(data | {"extra_power_chips": [power_chips, 0]}))["split"]

    assert split(2) - 0.01 > split(1) > split(0) + 0.03


def test_X4_the_second_player_answers_with_a_hole_card_that_the_first_cannot_see():
    def surrender(hole, **rules):
        data = script([45, 40], f"T 9 7 6 {hole} 5", "1 bet 20, 2 bet 25", **OPEN, **rules)
        return by_move(api.analyse(data))["surrender"]

    face_up = CARD_ODDS @ [surrender(hole) for hole in "A23456789T"]
    assert surrender("2", player_hole_card=True) == pytest.approx(face_up, abs=1e-5)


def test_X4_a_player_who_stood_is_taken_to_have_a_hand_worth_standing_on():
    def chance(hole, **rules):
        data = script([40, 45], f"T T 9 {hole} 6 5", "1 bet 40, 2 bet 40, 1 stand", **OPEN, **rules)
        return api.analyse(data)["chances"][1]

    guessed = chance("2", player_hole_card=True)
    assert chance("T") < guessed < chance("9") < chance("2")


def test_X1_a_secret_bet_is_guessed_once_the_cards_are_out():
    moves = "1 bet 10 secret, 2 bet 20, 1 double"
    found = api.analyse(script([40, 45], "6 T 9 5 6 5 9", moves, secret_bets=1, max_bet=20))
    assert found["error"] == 0
    assert 0.2 < found["chances"][1] == found["moves"][0]["chance"] < 0.8


def test_a_secret_bet_is_worth_more_than_any_open_one():
    found = api.bet_curve(script([90, 100], max_bet=50, secret_bets=1, insurance=False))["bets"]
    assert [point["amount"] for point in found] == list(range(5, 55, 5))
    assert all(point["secret_chance"] >= point["chance"] for point in found)
    assert max(p["secret_chance"] for p in found) > max(p["chance"] for p in found) + 0.01


def test_the_stored_outcomes_are_what_their_script_makes():
    rules = Rules(min_bet=1, bet_step=1, double_step=1, face_down_doubles="never")
    stored = outcomes.split_outcomes(rules)[0, 7]
    assert outcomes.solve_split(rules, 2, 8) == pytest.approx(stored, abs=1e-6)
    stored = outcomes.style_outcomes(rules)[0, outcomes.Style.WIN]
    assert outcomes.solve_style(rules, outcomes.Style.WIN, 0) == pytest.approx(stored, abs=1e-6)


def test_basic_play_loses_under_a_hundredth_of_a_bet():
    basic = outcomes.style_outcomes(Rules())[0, outcomes.Style.BASIC].sum(axis=1) @ outcomes.NETS
    by_up = np.sum(basic * dealer_finals(False), axis=1) * (1 - DEALER_BLACKJACK)
    assert -0.006 < CARD_ODDS @ (by_up - DEALER_BLACKJACK * (1 - 8 / 169)) < -0.003
