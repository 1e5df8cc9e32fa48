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


def _columns(count: int) -> str:
    return ", ".join(f"json_extract(value, '$[{index}]')" for index in range(count))


# Neither returns rows: reading each one would give up the GIL, and wait to get it back.
_FIELDS = ("id", "was", "seq", "deadline", "snapshot", "summary")
_SQLITE_RUN = f"WITH run ({', '.join(_FIELDS)}) AS (SELECT {_columns(6)} FROM json_each(%s))"
_SQLITE_MATCHING = f"""
    {_SQLITE_RUN}
    SELECT id FROM run JOIN tables_table AS stored USING (id) WHERE stored.seq = run.was
"""
_SQLITE_CLAIM = f"{_SQLITE_RUN} {_CLAIM}"
_SQLITE_APPEND = f"""
    {_APPEND}
    SELECT {_columns(5)} FROM json_each(%s)
    WHERE json_extract(value, '$[5]') = (
        SELECT seq FROM tables_table WHERE id = json_extract(value, '$[0]')
    )
"""


def store(rows: list[Row]) -> set[int]:
    return _in_postgresql(rows) if connection.vendor == "postgresql" else _in_sqlite(rows)


def _in_postgresql(rows: list[Row]) -> set[int]:
    table_ids = ",".join(str(row["id"]) for row in rows)
    with connection.cursor() as cursor:
        cursor.execute(_POSTGRESQL, [orjson.dumps(rows).decode(), f"{{{table_ids}}}"])
        return {table_id for (table_id,) in cursor.fetchall()}


def _in_sqlite(rows: list[Row]) -> set[int]:
    claims = orjson.dumps([[*map(row.get, _FIELDS)] for row in rows]).decode()
    lines = [(row["id"], *line, row["was"]) for row in rows for line in row["lines"]]
    claimed = {row["id"] for row in rows}
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(_SQLITE_APPEND, [orjson.dumps(lines).decode()])
        if cursor.rowcount < len(lines):
            cursor.execute(_SQLITE_MATCHING, [claims])
            claimed = {table_id for (table_id,) in cursor.fetchall()}
        cursor.execute(_SQLITE_CLAIM, [claims])
    return claimed
