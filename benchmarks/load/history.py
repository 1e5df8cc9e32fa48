"""Gives a site a long past, and times its lists. It runs as a process of its own."""

import json
import statistics
import sys
import time
from datetime import timedelta
from pathlib import Path
from typing import Any

import django

django.setup()

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.test import Client

from accounts.bots import bot_users
from accounts.models import User
from benchmarks import staging
from bracket.models import Berth, Bracket, Draw, Entrant, Match, Round
from core import clock
from tables.models import Seat, Table
from tournaments.api.limits import Pages
from tournaments.events import editing
from tournaments.models import Entry, Event
from wallet import play_money

# A Series of this many is played at 17 tables.
FIELD = 50
REQUESTS = 15
COPIED: list[Any] = [Bracket, Event, Entrant, Entry, Round, Draw, Table, Seat, Match, Berth]
SITE_LISTS = {
    "lobby": "/",
    "lobby_filtered": "/?format=series&price=free",
    "tournaments": "/api/v1/tournaments/",
    "tournaments_filtered": "/api/v1/tournaments/?status=finished&format=series",
    "tournaments_last": "/api/v1/tournaments/?page=last",
    "tables": "/api/v1/tables/",
    "tables_last": "/api/v1/tables/?page=last",
    "statement": "/api/v1/wallet/statement/",
}
EVENT_LISTS = ("bracket", "standings", "draws")


def _last_keys() -> dict[Any, int]:
    return {model: model.objects.aggregate(last=models.Max("pk"))["last"] or 0 for model in COPIED}


def finished_event() -> Event:
    with clock.manual(clock.now() - timedelta(days=1)) as manual:
        event = staging.open_event(bot_users(FIELD), manual)
        while not event.has_ended:
            staging.step(event, manual)
    return event


@transaction.atomic
def copy(original: dict[Any, int], copies: int) -> None:
    """Repeat the rows up to these keys, in SQL: playing so many events would take hours."""
    last = _last_keys()

    def value(field: Any) -> str:
        column, owner = f'"{field.column}"', field.related_model or field.model
        if owner in COPIED and (field.primary_key or field.is_relation):
            return f"{column} + {last[owner]} + n * {original[owner]}"
        if field.unique:  # A slug or a code, or a payment, which stays the original's.
            return "NULL" if field.is_relation else f"'c' || ({value(field.model._meta.pk)})"
        return column

    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # Checking each foreign key would take minutes.
            cursor.execute("SET LOCAL session_replication_role = replica")
        for model in COPIED:
            fields, table = model._meta.concrete_fields, model._meta.db_table
            columns = ", ".join(f'"{field.column}"' for field in fields)
            cursor.execute(
                "WITH RECURSIVE copies(n) AS "
                f"(SELECT 0 UNION ALL SELECT n + 1 FROM copies WHERE n + 1 < {copies}) "
                f"INSERT INTO {table} ({columns}) SELECT {', '.join(map(value, fields))} "
                f"FROM copies CROSS JOIN {table} WHERE id <= {original[model]}"
            )
        for statement in connection.ops.sequence_reset_sql(no_style(), COPIED):
            cursor.execute(statement)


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
    event, original = finished_event(), _last_keys()
    paths = SITE_LISTS | {one: f"/api/v1/tournaments/{event.slug}/{one}/" for one in EVENT_LISTS}
    copy(original, Pages.page_size - 1)
    editing.publish(editing.create(name="Next", format="series", starts_at=clock.after(3600)).pk)
    for number in range(Pages.page_size):
        play_money.grant(reader, 1_00, f"gift:{number}")
    one_page = _milliseconds(client, paths)
    copy(original, events - Event.objects.filter(status=Event.Status.FINISHED).count())
    full = _milliseconds(client, paths)
    return {
        "finished_events": Event.objects.filter(status=Event.Status.FINISHED).count(),
        "tables": Table.objects.count(),
        "ms": {name: [empty.get(name), one_page[name], full[name]] for name in paths},
    }


if __name__ == "__main__":
    _, answer, events = sys.argv[1:]
    Path(answer).write_text(json.dumps(lists(int(events))))
