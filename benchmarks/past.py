"""A long past for a site: one event that is played, and copies of it."""

from datetime import timedelta
from typing import Any

from django.core.management.color import no_style
from django.db import connection, models, transaction

from accounts.bots import bot_users
from benchmarks import staging
from bracket.models import Berth, Bracket, Draw, Entrant, Match, Round, Session
from core import clock
from tables.models import Seat, Table
from tournaments.models import Attempt, Entry, Event

# A Series of this many is played at 17 tables.
FIELD = 50
COPIED: list[Any] = [
    Bracket,
    Event,
    Entrant,
    Entry,
    Attempt,
    Round,
    Session,
    Draw,
    Table,
    Seat,
    Match,
    Berth,
]


def last_keys() -> dict[Any, int]:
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
    last = last_keys()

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
