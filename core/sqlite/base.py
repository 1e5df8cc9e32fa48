"""The writers of one process take turns, in order.

SQLite keeps no queue. A writer that finds the lock taken sleeps for up to 100 ms and tries again,
so a loop of short transactions can keep a table's move out for seconds. Writers in other processes
still wait in that way.
"""

import re
import sqlite3
from collections.abc import Callable
from typing import Any

from django.db.backends.sqlite3 import base

from core.sqlite.turns import Turns

_WRITES = re.compile(r"\s*(BEGIN IMMEDIATE|INSERT|UPDATE|DELETE)", re.IGNORECASE)
_DEFAULT_TIMEOUT = 5  # As in sqlite3.connect.
_turns_by_file: dict[str, Turns] = {}


class DatabaseWrapper(base.DatabaseWrapper):
    _held: Turns | None = None

    @property
    def turns(self) -> Turns:
        return _turns_by_file.setdefault(str(self.settings_dict["NAME"]), Turns())

    def take_turn(self) -> None:
        if self._held is None:
            turns = self.turns
            if not turns.take(self.settings_dict["OPTIONS"].get("timeout", _DEFAULT_TIMEOUT)):
                raise sqlite3.OperationalError("database is locked")
            self._held = turns

    def end_turn(self) -> None:
        """A transaction keeps the turn until it ends."""
        if self._held is not None and not self.connection.in_transaction:
            self._give_back()

    def _give_back(self) -> None:
        held, self._held = self._held, None
        if held is not None:
            held.give_back()

    def create_cursor(self, name: str | None = None) -> "Cursor":
        cursor: Cursor = self.connection.cursor(factory=Cursor)
        cursor.database = self
        return cursor

    def _commit(self) -> None:
        try:
            super()._commit()  # type: ignore[misc]
        finally:
            self.end_turn()

    def _rollback(self) -> None:
        try:
            super()._rollback()  # type: ignore[misc]
        finally:
            self.end_turn()

    def _close(self) -> None:
        try:
            super()._close()  # type: ignore[misc]
        finally:
            self._give_back()


class Cursor(base.SQLiteCursorWrapper):
    database: DatabaseWrapper
    _still_writing = False

    def execute(self, query: str, params: Any = None) -> Any:
        return self._in_turn(super().execute, query, params)

    def executemany(self, query: str, param_list: Any) -> Any:
        return self._in_turn(super().executemany, query, param_list)

    def _in_turn(self, run: Callable[[str, Any], Any], query: str, params: Any) -> Any:
        if self.connection.in_transaction or not _WRITES.match(query):
            return run(query, params)
        self.database.take_turn()
        try:
            run(query, params)
            # A write that returns rows commits only once they have been read.
            self._still_writing = self.description is not None
        finally:
            if not self._still_writing:
                self.database.end_turn()
        return self

    def close(self) -> None:
        try:
            super().close()
        finally:
            if self._still_writing:
                self._still_writing = False
                self.database.end_turn()

    def __del__(self) -> None:
        if self._still_writing:
            self.close()
