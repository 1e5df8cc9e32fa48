"""What must hold in any position."""

import json
from random import Random

import pytest

from analysis import api, expert
from analysis.estimating import estimate
from analysis.goals import Goal
from analysis.positions import Position, seen_by
from blackjack import engine
from blackjack.commands import parse_move
from blackjack.hand import checks
from blackjack.views import see_own, see_table
from tests.analysis.positions import LIGHT, by_move, script, table_of
from tests.blackjack.random_tables import TABLES, play_game
from tests.blackjack.scripting import hand, showdown

PRIZES = (50, 30, 20)


def some_tables(seed):
    """From one random game: one state of each phase, in a tie-break and out of one."""
    tables = [step.after for step in play_game(seed).steps]
    Random(seed).shuffle(tables)
    return {(t.hand and t.hand.phase, bool(t.tiebreak), t.over): t for t in tables}.values()


@pytest.mark.parametrize("seed", [*range(12), *range(TABLES, TABLES + 10)])
def test_A1_chances_add_up_to_the_cut_and_the_moves_are_the_legal_ones(seed, monkeypatch):
    monkeypatch.setattr(expert, "QUICK", LIGHT)
    for table in some_tables(seed):
        turn = engine.decision(table)
        position = seen_by(table, turn and turn.seat, Goal(prizes=PRIZES))
        found = estimate(position, LIGHT, seed)
        assert found.chances.sum() == pytest.approx((table.main.cuts or [1])[0])
        assert found.places.sum(axis=0) == pytest.approx(1)
        if turn:
            chosen = expert.choose(position, seed)
            for move in [*found.moves, chosen]:
                checks.approve(table.open_hand, parse_move(turn.seat, move))
            assert {move.split()[0] for move in found.moves} == set(position.own["options"])


@pytest.mark.parametrize(
    "data",
    [
        script([1000, 300]),
        script([1000, 300, 200, 100]),
        script([5000, 100, 100], left=3),
        script([900, 800, 100, 100], cuts=[2]),
        script([500, 250, 100], "T 9 8 T 6 7 8 5", "1 bet 200, 2 bet 50, 3 bet 100"),
    ],
)
def test_A1_a_lock_is_certain(data):
    assert api.analyse(data)["chances"][0] == pytest.approx(1, abs=1e-6)
    assert api.analyse(data, "public")["chances"][0] == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("seed", range(24))
def test_a_hit_that_can_do_no_harm_is_never_worse_than_standing(seed):
    dice = Random(seed)
    seats, own = dice.choice([2, 2, 3, 5]), dice.choice(["2 3", "4 7", "5 5", "A 4", "A 2"]).split()
    rivals = [dice.choices("23456789T", k=seats - 1) for _ in own]
    cards = [own[0], *rivals[0], dice.choice("26789T"), own[1], *rivals[1], "5"]
    bets = ", ".join(f"{seat} bet {dice.randint(5, 200)}" for seat in range(1, seats + 1))
    chips = [dice.randint(200, 600) for _ in range(seats)]
    table = table_of(script(chips, " ".join(cards), bets, left=dice.choice([1, 1, 2, 9])))
    moves = estimate(seen_by(table, 1, Goal()), LIGHT, seed).moves
    assert moves["hit"].chance >= moves["stand"].chance - 1e-6


def elimination(cards, moves, seats=2):
    return script([9000] * seats, cards, moves, name="elimination")


def series(cards, moves="1 bet 9000, 2 bet 5000, 1 stand"):
    return script([100_000, 95_000], cards, moves, name="series")


@pytest.mark.parametrize(
    ("one", "other", "viewer"),
    [
        (elimination("", "1 bet 500 secret"), elimination("", "1 bet 9000 secret"), 2),
        (
            elimination("T 9 8 T 6 9 8 5", "1 bet 500 secret, 2 bet 500, 3 bet 500, 1 stand", 3),
            elimination(
                "T 9 8 T 6 9 8 9", "1 bet 900 secret, 2 bet 500, 3 bet 500, 1 surrender", 3
            ),
            2,
        ),
        (
            elimination("T 9 T 2 7 5 9", "1 bet 5000, 2 bet 5000, 1 double"),
            elimination("T 9 T 2 7 9 T", "1 bet 5000, 2 bet 5000, 1 double"),
            1,
        ),
        (series("T 9 7 T 5 9"), series("T 9 7 2 5 4"), 2),
        (series("T 9 7 T 5 9"), series("T 9 7 2 8 4"), "public"),
        (
            series("6 9 7 5 5 9 T", "1 bet 9000, 2 bet 5000, 1 double power"),
            series("6 9 7 4 5 9 2", "1 bet 9000, 2 bet 5000, 1 double power"),
            2,
        ),
    ],
    ids=["secret bet", "secret surrender", "double card", "hole card", "both holes", "preview"],
)
def test_A2_a_hidden_value_never_changes_another_viewers_answer(one, other, viewer):
    assert table_of(one) != table_of(other)
    assert json.dumps(api.analyse(one, viewer)) == json.dumps(api.analyse(other, viewer))


def test_A2_a_viewers_own_hole_card_does_count():
    strong, weak = (api.analyse(series(f"T 9 7 {hole} 5 9"), 1)["chances"][0] for hole in "T2")
    assert strong > weak + 0.1


def test_the_seed_alone_chooses_the_sample_and_the_error_covers_it():
    data = script([500, 400, 450], left=4)
    first, again, other = (api.analyse(data, "public", seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert 0 < first["error"] < 0.006
    assert first["chances"] == pytest.approx(other["chances"], abs=5 * first["error"])


def test_of_many_amounts_the_best_the_least_and_the_most_are_listed():
    data = script([100_000, 90_000, 80_000], name="series")
    found, curve = api.analyse(data), api.bet_curve(data)["bets"]
    assert len(found["moves"]) <= 40 < len(curve) == 99
    assert {"bet 1000", "bet 50000"} <= by_move(found).keys()
    assert found["moves"][0]["chance"] == max(p["chance"] for p in curve) == found["chances"][0]


def test_T2_an_elimination_hand_hurts_the_lowest_stack():
    data = script([20_000, 25_000, 30_000], "T T T T 6 T T 5", name="elimination", left=6)
    data["hands"][0]["moves"] = ["1 bet 500", "2 bet 500", "3 bet 500"]
    assert api.analyse(data, "public")["chances"][0] == 0
    data["rules"] = {"elimination_hands": []}
    assert api.analyse(data, "public")["chances"][0] > 0.15


def test_T3_so_does_a_knockout_card_that_has_come_up():
    bets, chips = "1 bet 1000, 2 bet 1000, 3 bet 1000", [80_000, 90_000, 100_000]
    for card, doomed in (("KO", True), ("", False)):
        data = script(chips, f"{card} T T T T 6 T T 5", bets, name="series", left=20)
        assert (api.analyse(data, "public")["chances"][0] == 0) is doomed


@pytest.mark.parametrize("left", [1, 3])
def test_T12_a_seat_that_forfeits_has_no_chance(left):
    data = script([900, 100], left=left)
    data["hands"][0]["forfeit"] = [1]
    assert api.analyse(data, "public")["chances"] == [0, 1]


def test_H9_a_split_to_four_hands_lists_every_double():
    moves = "1 bet 15, 2 bet 15, 1 split, 1 split, 1 split"
    table = table_of(script([500, 500], "T 9 7 T 8 5 T T 5", moves, left=2))
    doubles = {f"double {amount}" for amount in (5, 10, 15)}
    found = estimate(seen_by(table, 1, Goal()), LIGHT._replace(all_amounts=40), 0)
    assert found.moves.keys() == {"hit", "stand"} | doubles


def test_X2_a_power_chip_is_worth_something():
    data = script([100_000] * 2, name="series", left=2, power_chips=0)
    even = api.analyse(data, "public")["chances"][0]
    assert api.analyse(data | {"extra_power_chips": [1, 0]}, "public")["chances"][0] > even + 0.05


def test_T9_a_tie_break_gives_nothing_to_those_outside_it():
    data = script([500, 500, 400]) | {"hands": [showdown("1=5 2=5 3=5")]}
    found = api.analyse(data, prizes=PRIZES)
    assert found["chances"] == pytest.approx([0.5, 0.5, 0], abs=0.1)
    assert (found["prizes"][2], sum(found["prizes"])) == pytest.approx((20, 100))


def test_T9_a_tie_break_for_lowest_leads_back_to_the_table():
    data = script([400, 400, 600], left=3, elimination_hands=[18])
    found = api.analyse(data | {"hands": [showdown("1=5 2=5 3=5")]}, "public")["chances"]
    assert found[2] > 0.6
    assert found[0] == pytest.approx(found[1], abs=0.06)


def test_E5_a_score_to_beat_needs_the_bet_that_passes_it():
    data = script([500, 900], cuts=[])
    found = api.analyse(data, score_to_beat=650)
    assert found["chances"][1] == pytest.approx(1)
    assert 0.42 < by_move(found)["bet 155"] < 0.46
    assert by_move(found)["bet 100"] < 0.38


def test_A1_prize_money_adds_up_and_follows_the_move():
    found = api.analyse(script([500, 450, 300], left=2), prizes=PRIZES)
    assert sum(found["prizes"]) == pytest.approx(100)
    assert found["moves"][0]["prize"] == pytest.approx(found["prizes"][0])
    assert all(20 <= move["prize"] <= 50 for move in found["moves"])


def test_bare_stacks_give_what_the_same_table_gives():
    counted = {"format": "cruise", "chips": [600, None, 450, 2.5], "first_hand": 17, "button": 2}
    found = api.chances_from_stacks(counted)["chances"]
    alone = api.analyse(script([600, 450], left=4, button=2) | {"hands": []}, "public")["chances"]
    assert found == pytest.approx([alone[0], 0, alone[1], 0], abs=0.025)


def test_a_view_alone_is_enough_for_spectators_and_the_expert():
    data = script([400, 450], moves="1 bet 200")
    table = table_of(data)
    rules, view = table.rules.as_json(), json.loads(json.dumps(see_table(table)))
    assert api.chances_from_view(rules, view)["chances"] == api.analyse(data)["chances"]
    chosen, prices = api.expert_move(rules, view, see_own(table, 2)), by_move(api.analyse(data))
    assert prices[chosen] == pytest.approx(max(prices.values()), abs=0.003)
    with pytest.raises(api.ScriptError, match="not seat 1's turn"):
        api.expert_move(rules, view, see_own(table, 1))


def test_an_expert_who_cannot_win_plays_for_the_next_cut():
    data = script([2000, 300, 400], cuts=[1, 2]) | {"hands": [hand("", "1 bet 5, 2 bet 150")]}
    table = table_of(data)
    move = expert.choose(Position(table.rules, see_table(table), see_own(table, 3), Goal()), 0)
    assert int(move.split()[1]) > 50


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.analyse(script([500, 500]), 3), "no seat 3"),
        (lambda: api.analyse(script([500, 500]), prizes=[-1]), "prizes: must be"),
        (lambda: api.analyse(script([500, 500]), score_to_beat=float("nan")), "score_to_beat"),
        (lambda: api.bet_curve(script([5, 5], "T T T 6 6 6", "1 bet 5, 2 bet 5")), "at a bet"),
        (lambda: api.chances_from_stacks({"format": "cruise", "chips": [5, "x"]}), r"chips\[1\]"),
        (lambda: api.chances_from_stacks({"format": "cruise"}), "chips: must list"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(api.ScriptError, match=message):
        call()
