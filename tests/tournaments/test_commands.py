"""`simulate`, `demo` and `audit`, each in a process and a data folder of its own."""

import json
import os
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from django.conf import settings

from tests.support.evenings import FILES


@pytest.fixture
def manage(tmp_path):
    def run(*arguments, **environment):
        own = {"CUTCARD_DATA_DIR": str(tmp_path), "DJANGO_SETTINGS_MODULE": "config.settings"}
        return subprocess.run(
            [sys.executable, "manage.py", *arguments],
            env=os.environ | own | {"DATABASE_URL": ""} | environment,
            cwd=settings.BASE_DIR,
            capture_output=True,
            text=True,
            timeout=600,
        )

    return run


@pytest.mark.slow
def test_simulate_repeats_itself_and_touches_no_real_service(manage, tmp_path):
    arguments = ("simulate", "series", "10", "--buy-in", "10,50", "--seed", "7", "--json")
    first = manage(*arguments)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        cluster = {"DATABASE_URL": f"postgres://x@{address}/x", "REDIS_URL": f"redis://{address}"}
        second = manage(*arguments, CUTCARD_CURRENCY="EUR", **cluster)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert (first.returncode, first.stdout) == (0, second.stdout), first.stderr + second.stderr
    assert not list(tmp_path.glob("*.sqlite3"))
    outcome = json.loads(first.stdout)
    assert list(outcome) == ["pool", "hands", "standings", "draws", "attempts", "rounds"]
    assert outcome["pool"] == sum(row["prize"] for row in outcome["standings"]) == 105_00
    assert {row["player"] for row in outcome["standings"]} == {f"Bot {n + 1}" for n in range(10)}
    assert outcome["hands"] >= 4
    assert [(one["round"], len(one["winners"])) for one in outcome["draws"]] == [
        ("Wildcard", 3),
        ("Final", 2),
    ]
    assert all(set(one["winners"]) <= one["tickets"].keys() for one in outcome["draws"])


@pytest.mark.slow
def test_simulate_takes_an_event_file_and_turns_away_those_whom_it_cannot_seat(manage, tmp_path):
    event = json.loads((FILES / "best-five-and-a-draw.json").read_text())
    event |= {"capacity": 14, "expected_entries": 12, "top_score_item": "A hat"}
    (path := tmp_path / "small.json").write_text(json.dumps(event))
    run = manage("simulate", str(path), "20", "--seed", "1", "--json")
    assert "6 of 20 are turned away" in run.stderr
    outcome = json.loads(run.stdout)
    assert (outcome["attempts"], outcome["pool"], len(outcome["standings"])) == (14, 350_00, 14)
    assert [item for row in outcome["standings"] for item in row["items"]] == ["A hat"]
    heats, final = (one["tables"] for one in outcome["rounds"])
    assert [(one["session"], len(one["seats"])) for one in heats] == [(1, 6), (2, 6), (3, 2)]
    assert list(final[0]["seats"][0]) == ["player", "chips", "place"]


@pytest.mark.parametrize("arguments", ["plan cruise", "simulate cruise 4 --buy-in lots"])
def test_bad_input_gets_one_line_and_exit_2(manage, arguments):
    run = manage(*arguments.split())
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)


@pytest.mark.slow
def test_the_demo_loads_once_and_passes_the_audit_until_it_is_changed(manage, tmp_path):
    assert "Staff login" in manage("demo").stdout
    with closing(sqlite3.connect(tmp_path / "cutcard.sqlite3", isolation_level=None)) as database:
        before = [line for line in database.iterdump() if "sqlite_sequence" not in line]
        assert manage("demo").returncode == 0
        assert [line for line in database.iterdump() if "sqlite_sequence" not in line] == before
        statuses = dict(database.execute("SELECT slug, status FROM tournaments_event"))
        for name in ("cruise", "elimination", "series"):
            found = [statuses[f"demo-{name}-{one}"] for one in ("finished", "running", "upcoming")]
            assert found == ["finished", "running", "open"]
        assert (statuses["demo-in-person"], statuses["demo-evening"]) == ("open", "running")
        assert manage("audit").returncode == 0
        database.execute("UPDATE tournaments_entry SET prize = prize + 1 WHERE place = 1")
    audit = manage("audit")
    assert (audit.returncode, audit.stdout.count("stored prizes do not follow")) == (1, 6)
