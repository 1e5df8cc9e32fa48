from typing import Any

import psycopg
from django.db.backends.postgresql import base

from core.postgresql.watchdog import watchdog


class WatchedConnection(psycopg.Connection[Any]):
    def wait(self, *args: Any, **kwargs: Any) -> Any:
        """Every statement, commit and health check waits for its answer here."""
        ticket = watchdog.begin_wait(self.pgconn.socket)
        try:
            result = super().wait(*args, **kwargs)
        except psycopg.errors.ReadOnlySqlTransaction as error:
            # As a hosted server is when its disk is full. That is an outage, not a bug.
            raise psycopg.OperationalError(str(error)) from error
        finally:
            watchdog.end_wait(ticket)
        watchdog.answers += 1
        return result


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, settings_dict: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        super().__init__(settings_dict, *args, **kwargs)
        if pool := settings_dict["OPTIONS"].get("pool"):
            pool["connection_class"] = WatchedConnection

    def get_new_connection(self, conn_params: Any) -> Any:
        if watchdog.silent:
            raise psycopg.OperationalError("PostgreSQL is not answering.")
        ticket = watchdog.begin_wait(None)
        try:
            return super().get_new_connection(conn_params)
        finally:
            watchdog.end_wait(ticket)
