"""Reading rows in plain SQL, for work that a whole event waits for. `core.bulk` writes them.

The ORM takes several times as long to build a query as the database takes to answer it.
`core.prepared` saves that too, but not for a list of keys or under a row lock.
"""

from collections.abc import Mapping, Sequence, Sized
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

from core import bulk

M = TypeVar("M", bound=Model)


def marks(values: Sized) -> str:
    """For `IN (…)`, which must not be empty."""
    return ", ".join(["%s"] * len(values)) or "NULL"


def select(
    columns: Sequence[str], source: str, *parameters: int | str, lock: bool = False
) -> Sequence[Sequence[Any]]:
    """`source` is all that follows FROM. `lock` is `select_for_update(no_key=True)`."""
    connection, sql = connections[DEFAULT_DB_ALIAS], f"SELECT {', '.join(columns)} FROM {source}"
    if connection.vendor == "sqlite":  # Here the transaction is the lock.
        return bulk.as_one_value(sql, parameters, len(columns))
    with connection.cursor() as cursor:
        cursor.execute(sql + " FOR NO KEY UPDATE" * lock, parameters)
        return list(cursor.fetchall())


@cache
def _layout(model: Any) -> tuple[list[str], list[str], list[tuple[int, Any, Any]]]:
    """Its columns, their attributes, and what turns a stored value into Python's."""
    ops, fields = connections[DEFAULT_DB_ALIAS].ops, model._meta.concrete_fields
    converters = [
        (index, convert, column)
        for index, column in enumerate(field.cached_col for field in fields)
        for convert in ops.get_db_converters(column) + column.get_db_converters(ops.connection)
    ]
    return [f'"{one.column}"' for one in fields], [one.attname for one in fields], converters


def load(
    model: type[M],
    where: str,
    *parameters: int | str,
    lock: bool = False,
    flags: Mapping[str, str] | None = None,
) -> list[M]:
    """`flags` are further attributes, each with the condition in SQL that gives it."""
    columns, names, converters = _layout(model)
    flags = flags or {}
    columns = [*columns, *flags.values()]
    connection, source = connections[DEFAULT_DB_ALIAS], f"{model._meta.db_table} WHERE {where}"
    found = []
    for row in map(list, select(columns, source, *parameters, lock=lock)):
        for index, convert, column in converters:
            row[index] = convert(row[index], column, connection)
        found.append(model.from_db(DEFAULT_DB_ALIAS, names, row[: len(names)]))
        vars(found[-1]).update(zip(flags, map(bool, row[len(names) :]), strict=True))
    return found


def by_key(model: type[M], keys: Sequence[int], *, lock: bool = False) -> dict[int, M]:
    """As `in_bulk`. They are locked in one order, which prevents deadlock."""
    where = f"id IN ({marks(keys)}) ORDER BY id"
    return {row.pk: row for row in load(model, where, *keys, lock=lock)} if keys else {}
