"""The database's own guard on the ledger, which holds against any code or SQL.

SQLite has no deferred triggers, so the order of writing does their job on both databases: lines
go in first, and their transaction's row then seals them. That row is refused unless they add up
to zero, no line may follow it, and the deferred foreign key refuses lines that were never sealed.

SQLite drops a table's triggers when it rebuilds it, so a migration that alters one of these
tables must call `remove` before and `install` after.
"""

from typing import NamedTuple

from django.db.backends.base.base import BaseDatabaseWrapper

TABLES = ("wallet_account", "wallet_line", "wallet_transaction")
APPEND_ONLY = "The ledger is append-only"


class Guard(NamedTuple):
    table: str
    event: str
    message: str
    refuse_if: str = "TRUE"

    @property
    def name(self) -> str:
        return f"{self.table}_guard_{self.event.lower()}"


def guards(connection: BaseDatabaseWrapper) -> list[Guard]:
    changes = ["UPDATE", "DELETE"] + (["TRUNCATE"] if connection.vendor == "postgresql" else [])
    return [
        *(Guard(table, event, APPEND_ONLY) for table in TABLES for event in changes),
        Guard(
            "wallet_line",
            "INSERT",
            APPEND_ONLY,
            'EXISTS (SELECT 1 FROM wallet_transaction WHERE "key" = NEW.transaction_id)',
        ),
        Guard(
            "wallet_transaction",
            "INSERT",
            "A transaction needs lines that add up to zero",
            'COALESCE((SELECT SUM(amount) FROM wallet_line WHERE transaction_id = NEW."key"), 1)'
            " <> 0",
        ),
    ]


def install(connection: BaseDatabaseWrapper) -> None:
    with connection.cursor() as cursor:
        for guard in guards(connection):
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


def remove(connection: BaseDatabaseWrapper) -> None:
    with connection.cursor() as cursor:
        for guard in guards(connection):
            if connection.vendor == "sqlite":
                cursor.execute(f"DROP TRIGGER IF EXISTS {guard.name}")
            else:
                cursor.execute(f"DROP FUNCTION IF EXISTS {guard.name} CASCADE")


def missing(connection: BaseDatabaseWrapper) -> list[str]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        else:
            cursor.execute("SELECT tgname FROM pg_trigger WHERE tgenabled <> 'D'")
        present = {name for (name,) in cursor.fetchall()}
    return [guard.name for guard in guards(connection) if guard.name not in present]
