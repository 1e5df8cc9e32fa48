"""The database: in a hurry, from an event loop, and after an outage."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

from django.db import Error, InterfaceError, OperationalError, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

P = ParamSpec("P")
T = TypeVar("T")

# The database cannot be reached, which is no fault of whatever was asked of it.
AWAY = (OperationalError, InterfaceError)
_READING = ("SELECT", "SAVEPO", "RELEAS", "ROLLBA")

_SQLITE_CANNOT_STORE = (
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR),
    *(sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN),
)
_POSTGRESQL_CANNOT_STORE = ("53100", "25006")  # disk_full, read_only_sql_transaction


def cannot_store(error: BaseException | None) -> bool:
    """The disk is full, failing or read-only."""
    return error is not None and (
        getattr(error, "sqlite_errorcode", 0) & 0xFF in _SQLITE_CANNOT_STORE
        or getattr(error, "sqlstate", None) in _POSTGRESQL_CANNOT_STORE
        or cannot_store(error.__cause__)
    )


def scalar(sql: str, *parameters: int | str) -> Any:
    """The first value of the first row, or None.

    For the few reads that are made while a whole event waits for its lock: the ORM takes several
    times as long to build such a query as the database takes to answer it.
    """
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        row = cursor.fetchone()
    return row[0] if row else None


def batched(keys: Sequence[int], size: int = 5_000) -> Iterator[Sequence[int]]:
    """For `pk__in`, since a statement takes only so many parameters."""
    return (keys[start : start + size] for start in range(0, len(keys), size))


@contextmanager
def counting_writes() -> Iterator[list[str]]:
    """Collects the verb of each statement inside that changes a row."""
    verbs: list[str] = []

    def watch(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        result, verb = execute(sql, *rest), sql.lstrip()[:6].upper()
        # SQLite counts the rows of a statement with RETURNING only as they are fetched.
        if verb not in _READING and (rest[-1]["cursor"].rowcount or "RETURNING" in sql):
            verbs.append(verb)
        return result

    with connection.execute_wrapper(watch):
        yield verbs


def drop_connections() -> None:
    """When one connection breaks, its idle fellows in the pool have usually broken too."""
    connection.close()
    if pool := getattr(connection, "pool", None):
        pool.check()


class Threads:
    """Threads that keep their connections, and drop one only when it fails."""

    def __init__(self, count: int, name: str) -> None:
        self._connections: list[BaseDatabaseWrapper] = []
        self._pool = ThreadPoolExecutor(count, name, initializer=self._note_connection)

    def _note_connection(self) -> None:
        self._connections.append(connections["default"])

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        def call() -> T:
            try:
                return work(*args, **kwargs)
            except Error:
                drop_connections()
                raise

        return await asyncio.get_running_loop().run_in_executor(self._pool, call)

    def stop(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        with ThreadPoolExecutor(1) as closer:  # Django closes no connection inside an event loop.
            closer.submit(self._close_connections).result()

    def _close_connections(self) -> None:
        for kept in self._connections:
            kept.inc_thread_sharing()  # Its own thread has ended.
            kept.close()
