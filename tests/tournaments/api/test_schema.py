import subprocess
import sys
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command

from accounts import tokens
from core import clock
from tables.models import Table
from tests.support.desk import member, room_event
from tests.support.events import make_event, played_event
from tests.support.people import make_user
from tournaments.api.limits import HeavyThrottle, Throttle

ROOT = Path(__file__).parents[3]


def test_the_schema_is_valid_and_complete():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=(schema := StringIO()))
    assert "/api/v1/tournaments/{slug}/results/" in schema.getvalue()


@pytest.fixture
def events(transactional_db):
    with clock.manual(clock.after(-3 * 24 * 3600)) as past:
        finished = played_event(past, 10, format="series", name="Finished")
    return [
        finished,
        make_event(name="Open"),
        room_event(member("Director", "Host"), 3, name="Room"),
    ]


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(events, site, tmp_path, monkeypatch):
    for throttle in (Throttle, HeavyThrottle):
        monkeypatch.setattr(throttle, "per_minute", 10**6)
    # Mostly real names, or nearly every request would end at a 404.
    (tmp_path / "schemathesis.toml").write_text(
        f"""
        [dictionaries.events]
        values = {[event.slug for event in events]}
        [parameters]
        "path.slug" = {{ dictionary = "events", probability = 0.9 }}
        "path.code" = "{Table.objects.first().code}"
        """
    )
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site}/api/v1/schema/"]
    command += ["--header", f"Authorization: Token {tokens.renew(member('Director'))}"]
    command += ["--checks", "not_a_server_error,response_schema_conformance"]
    command += ["--phases", "fuzzing", "--max-examples", "12", "--seed", "1"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=400)
    assert run.returncode == 0, run.stdout + run.stderr


def test_the_example_client_plays_a_practice_table(site):
    command = [
        sys.executable,
        ROOT / "examples/practice_client.py",
        site,
        tokens.renew(make_user()),
    ]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120)
    seat = Table.objects.get(status="finished").seats.get(user__kind="player")
    assert run.stdout.startswith(f"Place {seat.place}, with"), run.stderr
    assert seat.table.moves.filter(order__startswith=f"move {seat.number} bet").exists()


@pytest.mark.browser
def test_the_browsable_page_needs_no_other_site(visit, site):
    page = visit("/api/v1/")
    page.get_by_text("Public events, newest first", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    page.locator(".live-responses-table").get_by_text('"count"').wait_for()
    fetched = page.evaluate("performance.getEntriesByType('resource').map((one) => one.name)")
    assert all(address.startswith(site) for address in fetched)
