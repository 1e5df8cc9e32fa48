"""Times a site's lists as its past grows. It runs as a process of its own."""

import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import django

django.setup()

from django.core.management import call_command
from django.db import connection
from django.test import Client

from accounts.models import User
from benchmarks import past
from core import clock
from tables.models import Table
from tournaments.api.limits import Pages
from tournaments.events import editing
from tournaments.models import Event
from wallet import play_money

REQUESTS = 15
SITE_LISTS = {
    "lobby": "/",
    "lobby_filtered": "/?format=series&price=free",
    "tournaments": "/api/v1/tournaments/",
    "tournaments_filtered": "/api/v1/tournaments/?status=finished&format=series",
    "tournaments_last": "/api/v1/tournaments/?status=finished&page=last",
    "tables": "/api/v1/tables/",
    "tables_last": "/api/v1/tables/?page=last",
    "statement": "/api/v1/wallet/statement/",
}
EVENT_LISTS = ("bracket", "standings", "draws")


def _milliseconds(client: Client, paths: dict[str, str]) -> dict[str, float]:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # As autovacuum would have, over the years.

    def once(path: str) -> float:
        started = time.perf_counter()
        if (status := client.get(path).status_code) != 200:
            raise SystemExit(f"{path} was answered with {status}.")
        return 1000 * (time.perf_counter() - started)

    return {
        name: round(statistics.median(once(path) for _ in range(REQUESTS)), 1)
        for name, path in paths.items()
    }


def lists(events: int) -> dict[str, Any]:
    """Each list's median time: on an empty site, with one page of rows, and with all of them."""
    call_command("migrate", verbosity=0)
    reader, client = User.objects.create_user(None, "Reader", None), Client(HTTP_HOST="127.0.0.1")
    client.force_login(reader)
    empty = _milliseconds(client, SITE_LISTS)
    event, original = past.finished_event(), past.last_keys()
    paths = SITE_LISTS | {one: f"/api/v1/tournaments/{event.slug}/{one}/" for one in EVENT_LISTS}
    past.copy(original, Pages.page_size - 1)
    editing.publish(editing.create(name="Next", format="series", starts_at=clock.after(3600)).pk)
    for number in range(Pages.page_size):
        play_money.grant(reader, 1_00, f"gift:{number}")
    one_page = _milliseconds(client, paths)
    past.copy(original, events - Event.objects.filter(status=Event.Status.FINISHED).count())
    full = _milliseconds(client, paths)
    return {
        "finished_events": Event.objects.filter(status=Event.Status.FINISHED).count(),
        "tables": Table.objects.count(),
        "ms": {name: [empty.get(name), one_page[name], full[name]] for name in paths},
    }


if __name__ == "__main__":
    _, answer, events = sys.argv[1:]
    Path(answer).write_text(json.dumps(lists(int(events))))
