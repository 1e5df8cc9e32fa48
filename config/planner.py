"""Keeps PostgreSQL's planner on its indexes.

A foreign key's check keeps the plan that it made while the table was small, and would scan the
table for each new row as it grows. JIT would take the penalty on scans for the cost of a big query.
"""

from typing import Any

from django.db import connections

TURNED_OFF = ("enable_seqscan", "jit")


def store_defaults(using: str, **signal: Any) -> None:
    """As the user's defaults in this database: a pooler refuses options, and forgets a SET."""
    connection = connections[using]
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_database()")
        database = connection.ops.quote_name(cursor.fetchone()[0])
        for name in TURNED_OFF:
            cursor.execute(f"ALTER ROLE SESSION_USER IN DATABASE {database} SET {name} = off")
    if not connection.in_atomic_block:
        # Only new connections get them, and `serve` goes on to use this process's.
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]
