"""The SQL of the write path, for `tables.journal`.

A whole batch goes in as one JSON value: the ORM, or a statement for each move, would cost more
than the rules do. Only a run that was built on its table's stored sequence number matches, and the
log's primary key backs that up. Each function returns the ids of the tables that matched.
"""

from typing import Any

import orjson
from django.db import connection, transaction

Row = dict[str, Any]

_CLAIM = """
    UPDATE tables_table AS stored
    SET seq = run.seq, deadline = run.deadline, error = '',
        snapshot = coalesce(run.snapshot, stored.snapshot),
        summary = coalesce(run.summary, stored.summary)
    FROM run WHERE stored.id = run.id AND stored.seq = run.was
"""
_APPEND = 'INSERT INTO tables_move (table_id, seq, at, "order", events)'

# One round trip. Rows are locked in one order everywhere, so two processes cannot deadlock.
_POSTGRESQL = f"""
    WITH run AS (
        SELECT * FROM jsonb_to_recordset(%s) AS given (
            id bigint, was int, seq int, deadline timestamptz,
            snapshot jsonb, summary jsonb, lines jsonb
        )
    ), claimed AS (
        {_CLAIM} AND stored.id = ANY(ARRAY(
            SELECT id FROM tables_table WHERE id = ANY(%s::bigint[]) ORDER BY id FOR NO KEY UPDATE
        ))
        RETURNING stored.id, run.lines
    )
    {_APPEND}
    SELECT id, (line->0)::int, (line->1)::bigint, line->>2, line->3
    FROM claimed, jsonb_array_elements(lines) AS line
    RETURNING table_id
"""

_FIELDS = ("id", "was", "seq", "deadline", "snapshot", "summary")
_SQLITE_CLAIM = f"""
    WITH run ({", ".join(_FIELDS)}) AS (
        SELECT {", ".join(f"json_extract(value, '$.{name}')" for name in _FIELDS)}
    FROM json_each(%s)
    )
    {_CLAIM} RETURNING id
"""
_SQLITE_APPEND = f"""
    {_APPEND}
    SELECT {", ".join(f"json_extract(value, '$[{index}]')" for index in range(5))}
    FROM json_each(%s)
"""


def store(rows: list[Row]) -> set[int]:
    return _in_postgresql(rows) if connection.vendor == "postgresql" else _in_sqlite(rows)


def _in_postgresql(rows: list[Row]) -> set[int]:
    table_ids = ",".join(str(row["id"]) for row in rows)
    with connection.cursor() as cursor:
        cursor.execute(_POSTGRESQL, [orjson.dumps(rows).decode(), f"{{{table_ids}}}"])
        return {table_id for (table_id,) in cursor.fetchall()}


def _in_sqlite(rows: list[Row]) -> set[int]:
    claims = [{name: row.get(name) for name in _FIELDS} for row in rows]
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(_SQLITE_CLAIM, [orjson.dumps(claims).decode()])
        claimed = {table_id for (table_id,) in cursor.fetchall()}
        lines = [
            (row["id"], *line) for row in rows if row["id"] in claimed for line in row["lines"]
        ]
        cursor.execute(_SQLITE_APPEND, [orjson.dumps(lines).decode()])
    return claimed
