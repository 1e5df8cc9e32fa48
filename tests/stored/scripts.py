"""Finishes the event of a `.sql` dump, which has a table in the middle of a hand."""

import os
import sys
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
    os.environ |= {"DATABASE_URL": "", "REDIS_URL": "", "CUTCARD_PACE": "1"}
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    os.environ["CUTCARD_DATA_DIR"] = sys.argv[1]
    django.setup()
    finish()
