"""A database as a release left it, with a table in the middle of a hand.

`python -m tests.stored.scripts dump` writes this release's. Never rewrite an earlier release's:
they hold every later one to migrating them.
"""

import os
import sys
import tempfile
import tomllib
from datetime import UTC, datetime
from pathlib import Path

import django

FOLDER = Path(__file__).parent
START = datetime(2030, 3, 1, 18, 0, tzinfo=UTC)


def _in_mid_hand():
    from tables.models import Table
    from tests.support.tables import state_of

    table = Table.objects.filter(status="playing").exclude(snapshot=None).first()
    hand = table and state_of(table).table.open_hand
    return bool(hand and hand.dealer)


def dump():
    from django.core.management import call_command
    from django.db import connection

    from core import clock, entropy
    from tests.support import events
    from tournaments.running.simulation import tasks_run_at_once

    call_command("migrate", verbosity=0)
    with entropy.seeded(1), clock.manual(START) as time, tasks_run_at_once():
        events.played_event(time, 8, lambda event: _in_mid_hand(), format="elimination")
    version = tomllib.loads((FOLDER / "../../pyproject.toml").read_text())["project"]["version"]
    (FOLDER / f"{version}.sql").write_text("\n".join(connection.connection.iterdump()) + "\n")


def finish():
    from django.core.management import call_command

    from core import clock
    from tournaments.models import Event
    from tournaments.running.simulation import play_until, tasks_run_at_once

    call_command("migrate", verbosity=0)
    assert _in_mid_hand()
    with clock.manual(START) as time, tasks_run_at_once():
        play_until(Event.objects.get(), time)
    call_command("audit")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"DATABASE_URL": "", "REDIS_URL": "", "CUTCARD_PACE": "1"}
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
        os.environ["CUTCARD_DATA_DIR"] = sys.argv[2] if sys.argv[1] == "finish" else scratch
        django.setup()
        {"dump": dump, "finish": finish}[sys.argv[1]]()
