"""Rules that the database itself enforces, against any code or SQL.

A migration never imports this module or a list of guards: it writes the SQL out, as
`0002_triggers` does. A new or changed guard so needs a migration. So does altering a guarded table,
because SQLite drops a table's triggers when it rebuilds it.
"""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.backends.base.base import BaseDatabaseWrapper


class Guard(NamedTuple):
    table: str
    event: str
    message: str
    refuse_if: str = "TRUE"

    @property
    def name(self) -> str:
        return f"{self.table}_guard_{self.event.lower()}"


def append_only(table: str, message: str) -> list[Guard]:
    return [Guard(table, event, message) for event in ("UPDATE", "DELETE", "TRUNCATE")]


def _supported(connection: BaseDatabaseWrapper, guards: Iterable[Guard]) -> list[Guard]:
    return [one for one in guards if one.event != "TRUNCATE" or connection.vendor == "postgresql"]


def install(connection: BaseDatabaseWrapper, guards: Iterable[Guard]) -> None:
    with connection.cursor() as cursor:
        for guard in _supported(connection, guards):
            trigger = f"TRIGGER {guard.name} BEFORE {guard.event} ON {guard.table}"
            if connection.vendor == "sqlite":
                cursor.execute(
                    f"CREATE {trigger} WHEN {guard.refuse_if} "
                    f"BEGIN SELECT RAISE(ABORT, '{guard.message}'); END"
                )
                continue
            cursor.execute(
                f"CREATE FUNCTION {guard.name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
                f"IF {guard.refuse_if} THEN RAISE integrity_constraint_violation "
                f"USING MESSAGE = '{guard.message}'; END IF; RETURN NEW; END $$"
            )
            each = "STATEMENT" if guard.event == "TRUNCATE" else "ROW"
            cursor.execute(f"CREATE {trigger} FOR EACH {each} EXECUTE FUNCTION {guard.name}()")


def remove(connection: BaseDatabaseWrapper, guards: Iterable[Guard]) -> None:
    with connection.cursor() as cursor:
        for guard in _supported(connection, guards):
            if connection.vendor == "sqlite":
                cursor.execute(f"DROP TRIGGER IF EXISTS {guard.name}")
            else:
                cursor.execute(f"DROP FUNCTION IF EXISTS {guard.name} CASCADE")


def missing(connection: BaseDatabaseWrapper, guards: Iterable[Guard]) -> list[str]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        else:
            cursor.execute("SELECT tgname FROM pg_trigger WHERE tgenabled <> 'D'")
        present = {name for (name,) in cursor.fetchall()}
    return [guard.name for guard in _supported(connection, guards) if guard.name not in present]
