"""Rules X1 to X6: special moves and hidden things. test_hidden_values.py tries them at random."""

import pytest

from blackjack.events import Event
from blackjack.views import see_event, see_own, see_table
from tests.blackjack.scripting import Run, hand, solo


def secret(cards, moves, **settings):
    return solo(cards, moves, "elimination", **settings)


def powered(cards, moves, **settings):
    return solo(cards, moves, "series", **settings)


def test_X1_others_see_that_a_bet_is_secret_and_the_stack_before_it():
    run = secret("T6 / A9", "bet 100 secret, insure 20")
    wagers = ("secret", "bet", "insurance", "behind")
    assert [run.box()[name] for name in wagers] == [True, None, None, 500]
    assert [run.box(by=1)[name] for name in wagers] == [True, 100, 20, 380]
    assert run.seen("bet", "insure", "insurance_answered", by=2) == [
        {"kind": "bet", "seat": 1, "secret": True},
        {"kind": "insurance_answered", "seat": 1},
    ]


def test_X1_others_see_cards_hits_splits_and_that_a_double_card_came():
    run = secret("88 / T9 / 3 T 2 4", "bet 100 secret, split, double 50, hit")
    assert run.cards() == ["83?", "824"]
    assert [event["kind"] for event in run.seen("split", "double", "hit")] == [
        "split",
        "double",
        "hit",
    ]
    assert "amount" not in run.seen("double")[0]
    assert run.box()["hands"][0]["double"] is None
    assert run.box(by=1)["hands"][0]["double"] == 50


def test_X1_standing_surrendering_and_timing_out_look_alike():
    runs = [
        Run(
            "elimination",
            hand("T T 9 6 7 8", f"1 bet 900 secret, 2 bet 500, 1 {move}"),
            seats=2,
        )
        for move in ("stand", "surrender", "timeout")
    ]
    assert all((run.seen(by=2), run.view) == (runs[0].seen(by=2), runs[0].view) for run in runs)
    assert runs[0].seen(by=1) != runs[1].seen(by=1) != runs[2].seen(by=1)


def test_X1_a_timeout_on_a_previewed_card_looks_like_keeping_it():
    kept, timed_out = (
        powered("56 / T9 / T", f"bet 10 secret, double power, {move}", secret_bets=1)
        for move in ("keep", "timeout")
    )
    assert kept.seen(by=2) == timed_out.seen(by=2)


def test_X1_settlement_shows_everything():
    result = secret("T6 / A9", "bet 100 secret, insure 20, surrender").seen("result")[0]
    assert (result["bet"], result["insurance"], result["outcomes"]) == (100, 20, ["surrender"])


def test_X1_a_secret_bettor_who_is_all_in_is_still_asked_about_insurance():
    assert secret("T6 / A9", "bet 100 secret", chips=100).moves == "decline"
    assert secret("T6 / A9", "bet 100", chips=100).view["phase"] == "playing"


def test_X1_a_secret_bet_adds_no_time():
    assert secret("T6 / T9", "bet 100 secret").next["seconds"] == 15


@pytest.mark.parametrize(("allowed", "refusals"), [(0, 2), (1, 1), (2, 0)])
def test_X1_secret_bets_are_counted_per_table(allowed, refusals):
    fallback = "" if allowed else "1 bet 500, "
    first = hand("T T T 9 9 9", f"1 bet 500 secret, {fallback}2 bet 500, 1 stand, 2 stand")
    second = hand(moves="2 bet 500, 1 bet 500 secret", cards="T T T 9 9 9")
    run = Run(
        "elimination", first, second, seats=2, rules={"secret_bets": allowed}, refusals=refusals
    )
    assert run.reasons == ["You have no Secret Bet to use."] * refusals
    assert run.view["seats"][0]["secret_bets"] == 0


def test_X2_a_swap_replaces_any_card_and_play_goes_on_without_surrender():
    assert powered("T6 / T9 / 5", "bet 10, swap 1").cards(by=1) == ["56"]
    assert powered("T6 / T9 / 5", "bet 10, swap 1").moves == "double hit stand"
    assert powered("T2 / T9 / 4 7", "bet 10, hit, swap 3").cards(by=1) == ["T27"]
    assert powered("88 / T9 / 7 3", "bet 10, split, swap 2").cards() == ["83", "8"]


def test_X2_a_swap_needs_a_card_that_is_there_and_a_total_below_21():
    assert powered("T6 / T9", "bet 10, swap 3, swap 0", refusals=2).cards(by=1) == ["T6"]
    assert "swap" not in powered("AK / T9", "bet 10", double_21=True).moves


def test_X2_the_new_card_lies_as_the_old_one_did():
    face_up = powered("T6 / T9 / 5", "bet 10, swap 1")
    hidden = powered("T6 / T9 / 5", "bet 10, swap 2, stand")
    assert [(event["old"], event["card"]) for event in face_up.seen("swap")] == [("TS", "5S")]
    assert [(event["old"], event["card"]) for event in hidden.seen("swap")] == [(None, None)]
    assert hidden.seen("swap", by=1)[0]["old"] == "6S"
    assert "6S" not in str(hidden.seen(by=2))


def test_X2_a_swapped_21_is_no_blackjack():
    assert powered("T6 / T9 / A", "bet 10, swap 2").net == 10


def test_X2_only_the_owner_sees_the_previewed_card():
    run = powered("56 / T9 / 2", "bet 10, double power")
    assert (run.moves, run.box(by=1)["preview"], run.box()["preview"]) == (
        "keep redraw",
        "2S",
        None,
    )
    assert [run.seen("preview", by=seat)[0]["card"] for seat in (1, 2)] == ["2S", None]


def test_X2_the_previewed_card_is_kept_or_burned_unseen():
    assert powered("56 / T9 / 2 T", "bet 10, double power, keep").net == -20
    burned = powered("56 / T9 / 2 T", "bet 10, double power, redraw")
    assert burned.net == 20
    assert "2S" not in str(burned.seen(by=2))


def test_X2_one_chip_pays_for_one_use():
    run = powered("T6 / T9 / 5", "bet 10, swap 1, swap 1, double power", refusals=2)
    assert run.reasons == ["You have no Power Chip to use."] * 2
    assert "swap" in powered("T6 / T9 / 5", "bet 10, swap 1", power_chips=2).moves


def doubled_before_seat_2(first, second, setting):
    moves = "1 bet 5, 2 bet 5, 1 double"
    dealt = hand(f"{first} T 9 {second} T 8 K", moves)
    return Run("cruise", dealt, seats=2, rules={"face_down_doubles": setting})


@pytest.mark.parametrize(
    ("cards", "setting", "shown"),
    [
        ("56", "unbustable", "56?"),
        ("A9", "unbustable", "A9?"),
        ("AK", "unbustable", "AK?"),
        ("57", "unbustable", "57K"),
        ("57", "always", "57?"),
        ("56", "never", "56K"),
    ],
)
def test_X3_a_double_card_lies_as_the_setting_says(cards, setting, shown):
    run = doubled_before_seat_2(*cards, setting)
    assert run.cards() == run.cards(by=1) == [shown]


def test_X3_even_the_owner_learns_neither_the_total_nor_a_bust():
    run = doubled_before_seat_2("T", "9", "always")
    held = run.box(by=1)["hands"][0]
    assert (held["total"], held["outcome"], held["ending"]) == (None, None, "done")
    assert "KS" not in str(run.seen(by=1))


@pytest.mark.parametrize(
    ("name", "shown"), [("elimination", ["A?", "A?"]), ("cruise", ["AK", "A5"])]
)
def test_X3_split_ace_cards_lie_as_the_setting_says(name, shown):
    run = Run(name, hand("A T 9 A T 8 K 5", "1 timeout, 2 timeout, 1 split"), seats=2)
    assert run.cards(by=1) == shown


def test_X3_face_down_cards_turn_over_at_settlement():
    settled = secret("T9 / T8 / K", "bet 10, double").steps[2].table
    held = see_table(settled)["seats"][0]["box"]["hands"][0]
    assert (held["cards"], held["total"], held["outcome"]) == (["TS", "9S", "KS"], 29, "bust")


def with_hole_cards(cards, moves):
    first, second, *later = cards.split()
    dealt = " ".join([first, "T 9", second, "7 8", *later])
    return Run("series", hand(dealt, f"1 timeout, 2 timeout{moves}"), seats=2)


@pytest.mark.parametrize(
    ("moves", "shown"),
    [("", "5?"), (", 1 hit", "5?2"), (", 1 stand", "5?"), (", 1 double", "5?2")],
)
def test_X4_the_second_card_and_the_total_are_the_owners_alone(moves, shown):
    run = with_hole_cards("5 6 2", moves)
    assert (run.cards(), run.box()["hands"][0]["total"]) == ([shown], None)
    assert run.cards(by=1) == [shown.replace("?", "6")]
    assert run.box(by=1)["hands"][0]["total"] in (11, 13)


@pytest.mark.parametrize(
    ("cards", "moves", "shown"),
    [
        ("8 8 2", ", 1 split", ["82", "8"]),
        ("T 6 T", ", 1 hit", ["T6T"]),
        ("T 6 5", ", 1 hit", ["T65"]),
        ("T 6 A", ", 1 swap 2", ["TA"]),
        ("A K", "", ["AK"]),
    ],
)
def test_X4_a_split_a_bust_or_21_turns_the_hole_card_over(cards, moves, shown):
    run = with_hole_cards(cards, moves)
    assert (run.cards(), run.cards(2)) == (shown, ["T?"])


def test_X4_settlement_turns_every_hole_card_over():
    settled = with_hole_cards("5 6", ", 1 surrender, 2 stand").steps[4].table
    boxes = [seat["box"] for seat in see_table(settled)["seats"]]
    assert [box["hands"][0]["cards"] for box in boxes] == [["5S", "6S"], ["TS", "7S"]]


@pytest.mark.parametrize("viewer", [None, 1, 2])
def test_X5_the_dealers_hole_card_and_the_shoe_reach_nobody(viewer):
    run = solo("T6 / 94 / 3", "bet 10")
    sent = str([run.seen(by=viewer), run.view, viewer and see_own(run.table, viewer)])
    assert "9S" in sent
    assert "4S" not in sent
    assert "3S" not in sent


def test_X5_allowed_moves_go_only_to_the_player_concerned():
    run = Run("cruise", seats=2)
    assert [list(see_own(run.table, seat)["options"]) for seat in (1, 2)] == [["bet"], []]


def test_X5_what_is_not_listed_is_not_shown():
    assert see_event(Event("hit", 1, {"hand": 0, "next_card": "AS"}), 1) == {
        "kind": "hit",
        "seat": 1,
        "hand": 0,
    }


def test_X6_the_options_give_no_hint_of_the_better_move():
    weak, strong = (solo(cards, "bet 10").table for cards in ("T6 / T9", "56 / 69"))
    assert see_own(weak, 1) == see_own(strong, 1)
    assert list(see_own(weak, 1)["options"]) == ["hit", "stand", "double", "surrender"]
