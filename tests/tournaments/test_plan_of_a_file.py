"""`manage.py plan FILE`, which needs no database."""

import json
import re
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from tests.support.evenings import FILES
from tournaments.events import files

MANUAL = (Path(__file__).parents[2] / "docs/event-files.md").read_text()
TWO = [{"minutes": 0}, {"minutes": 60}]


def plan(path, *arguments):
    call_command(
        "plan", str(path), *arguments, stdout=(out := StringIO()), stderr=(err := StringIO())
    )
    return out.getvalue(), err.getvalue()


def test_e5_e6_a_leaderboard_is_planned_for_each_field():
    out, _ = plan(FILES / "best-five-and-a-draw.json", "25", "100", "--json")
    small, large = (json.loads(line)["rounds"] for line in out.splitlines())
    assert [sum(one[0]["tables"]) for one in (small, large)] == [25, 100]
    assert (large[0]["leaders"], len(large[0]["sessions"])) == (5, 17)
    assert large[1] == {"name": "Final", "tables": [6], "advance": 1, "drawn": 1}


def test_e6_seats_for_the_best_stacks_are_not_called_drawn(tmp_path):
    event = {"name": "A", "format": "cruise", "stages": [{}, {"seats": 6, "fill": "best"}]}
    (path := tmp_path / "best.json").write_text(json.dumps(event))
    assert plan(path, "24")[0].endswith("1 table of 6, 2 by best stack\n")


def test_e1_a_field_above_the_seats_is_cut_down_with_a_note():
    out, note = plan(FILES / "charity-sessions.json", "192")
    assert (out.splitlines()[0], "96 of 192 are turned away" in note) == ("96 entrants", True)


def test_the_manual_has_every_field_and_an_example_that_plans_as_shown(tmp_path):
    assert [
        name for name in files.EventFileSerializer.Meta.fields if f"`{name}`" not in MANUAL
    ] == []
    (path := tmp_path / "evening.json").write_text(re.search(r"```json\n(.*?)```", MANUAL, re.S)[1])
    assert all(line in MANUAL for line in plan(path, "50")[0].splitlines())


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"stages": [{"advance": 6}, {}]}, "Round 1 (Semi-final): 6 cannot go on"),
        ({"stages": [{"leaders": 5, "advance": 1}, {}]}, "Round 1 (Semi-final): players go on by"),
        ({"stages": [{}, {"seats": 6, "drawn": 1}]}, "Round 2 (Final): give the seats"),
        ({"stages": [{}, {"auto": True}]}, "Round 2 (Final): an auto step needs a round"),
        ({"stages": [{"seats": 6}, {}]}, "Round 1 (Semi-final): nobody has played"),
        ({"stages": [{}, {"rules": {"hands": 0}}]}, "Round 2 (Final): hands"),
        ({"stages": [{}], "reentry": {}}, "Round 1 (Final): a final is one table"),
        ({"stages": [{}, {"seets": 6}]}, "stages[1].seets: There is no such field"),
        ({"rules": {"hands": 0}}, "rules: hands"),
        ({"sessions": TWO[::-1]}, "sessions: List the sessions in order"),
        ({"sessions": [{"minutes": 0, "for": "all"}]}, "sessions[0].for: Use one of anyone"),
        ({"sessions": TWO[:1], "reentry": {}}, "sessions: Re-entries need a session"),
        ({"reentry": {"attempts": 1}}, "reentry.attempts:"),
        ({"tables_at_once": 2, "table_names": ["Blue"]}, "table_names: Name each of the 2"),
        ({"prizes": [{"places": [{"share": 5000}]}]}, "prizes: The shares add up to 50%"),
        ({"prizes": [{"places": [{"count": 2}]}]}, "prizes[0].places[0]: Give it an amount"),
        ({"prizes": [{"from": 9}]}, "prizes[0].places: A list needs"),
        ({"extras": [{"name": "Mulligan"}]}, "extras: “Mulligan” gives no chips"),
        ({"capacity": 10, "expected_entries": 20}, "expected_entries: This cannot be above"),
        ({"sessions": TWO, "tables_at_once": 1, "expected_entries": 20}, "have 12 seats in all"),
    ],
)
def test_a_structure_that_cannot_work_names_its_round_or_field(tmp_path, settings, complaint):
    (path := tmp_path / "bad.json").write_text(
        json.dumps({"name": "A", "format": "cruise"} | settings)
    )
    with pytest.raises(CommandError, match=re.escape(complaint)) as refusal:
        plan(path, "12")
    assert refusal.value.returncode == 2
