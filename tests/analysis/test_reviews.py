"""Reviews, and the command."""

import json
import subprocess
import sys
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from analysis import api
from tests.analysis.positions import script
from tests.blackjack.scripting import hand, showdown

# Seat 2 gives up the high and then stands on 11.
LOST = script([400, 450], left=2, button=2) | {
    "hands": [
        showdown("2=5 1=5"),
        hand("T 6 T T 5 8", "1 bet 200, 2 bet 7, 1 stand, 2 timeout"),
    ]
}


@pytest.fixture(scope="module")
def reviewed():
    calls = []
    return api.review(LOST, 2, prizes=[70, 30], progress=lambda *call: calls.append(call)), calls


def test_A3_a_blunder_gets_its_cost_a_better_move_and_a_reason(reviewed):
    bet = reviewed[0]["decisions"][2]
    assert (bet["at"], bet["hand"], bet["move"], bet["grade"]) == ([1, 1], 20, "bet 5", "blunder")
    assert bet["cost"] == pytest.approx(bet["best_chance"] - bet["chance"], abs=1e-5)
    assert bet["reason"] == (
        f"Betting {bet['best'].split()[1]} keeps you ahead if you both win. Betting 5 does not."
    )
    assert bet["best_prize"] - bet["prize"] == pytest.approx(40 * bet["cost"], abs=1e-3)


def test_A3_grades_follow_the_cost_and_none_lies_inside_the_error(reviewed):
    for decision in reviewed[0]["decisions"]:
        steps = sum(decision["cost"] >= least for least in (0.02, 0.04, 0.08))
        assert decision["grade"] == [None, "inaccuracy", "mistake", "blunder"][steps]
        assert decision["cost"] == 0 or decision["cost"] > decision["error"]
        assert (decision["best"] == decision["move"]) == (decision["cost"] == 0)


def test_a_timeout_is_priced_as_the_move_that_it_made(reviewed):
    last = reviewed[0]["decisions"][-1]
    assert (last["move"], last["timeout"]) == ("stand", True)


def test_A3_luck_and_skill_add_up_to_the_result(reviewed):
    review = reviewed[0]
    assert [(each["index"], each["hand"]) for each in review["hands"]] == [(0, 19), (1, 20)]
    assert review["hands"][-1]["chances"] == [1, 0]
    ended = review["start"][1] + review["luck"] + review["others"] - review["cost"]
    assert ended == pytest.approx(0, abs=1e-4)
    assert review["luck"] < -0.3


def test_progress_counts_up_to_its_total(reviewed):
    assert reviewed[1] == [(done, 10) for done in range(1, 11)]


def analyse(tmp_path, data, *flags):
    (path := tmp_path / "table.json").write_text(json.dumps(data))
    call_command("analyse", str(path), *flags, stdout=(out := StringIO()))
    return out.getvalue()


def test_the_command_prints_a_line_for_the_viewer(tmp_path):
    data = script([100, 105], "T T T 7 6 5", "1 bet 100, 2 bet 100")
    assert json.loads(analyse(tmp_path, data)) == api.analyse(data, 1)
    for flags, seat in ((["--as", "2"], 2), (["--as", "public", "--seed", "-4"], None)):
        printed = json.loads(analyse(tmp_path, data, *flags))
        assert list(printed) == ["chances", "error", "seat", "moves"]
        assert (printed["seat"], printed["moves"]) == (seat, [])


def test_the_command_reviews_every_seat_unless_it_is_given_a_viewer(tmp_path):
    data = script([100, 105], "T T T 7 6 5", "1 bet 10, 2 bet 10, 1 stand", max_bet=10)
    for flags, seats in (([], [1, 2, 1]), (["--as", "2"], [2]), (["--as", "public"], [])):
        printed = json.loads(analyse(tmp_path, data, "--review", *flags))
        assert [decision["seat"] for decision in printed["decisions"]] == seats


@pytest.mark.parametrize("flags", [["--as", "3"], ["--as", "me"], ["--prize", "-1"]])
def test_the_command_refuses_bad_flags_with_exit_2(tmp_path, flags):
    with pytest.raises(CommandError) as refusal:
        analyse(tmp_path, script([100, 105]), *flags)
    assert refusal.value.returncode == 2


def test_the_site_does_not_load_numpy(tmp_path, monkeypatch):
    monkeypatch.setenv("CUTCARD_DATA_DIR", str(tmp_path))
    code = "import sys, config.asgi, config.urls, analysis.answers; print('numpy' in sys.modules)"
    root = Path(__file__).parents[2]
    run = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, text=True)
    assert run.stdout == "False\n", run.stderr
