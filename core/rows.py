"""Reading and writing a model's rows in plain SQL, for work that a whole event waits for.

The ORM takes several times as long to build a statement as the database takes to run it. Nothing
here sends a signal or calls a model's `save`.
"""

from collections.abc import Mapping, Sequence, Sized
from functools import cache
from itertools import chain
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

M = TypeVar("M", bound=models.Model)

ROWS_A_STATEMENT = 200
# A database's driver takes the values of these as they are.
_PLAIN = (models.IntegerField, models.CharField, models.TextField, models.BooleanField)


def marks(values: Sized) -> str:
    """For `IN (…)`, which must not be empty."""
    return ", ".join(["%s"] * len(values)) or "NULL"


def select(sql: str, *parameters: int | str, lock: bool = False) -> list[tuple[Any, ...]]:
    """With `lock`, as `select_for_update(no_key=True)`. On SQLite the transaction is the lock."""
    connection = connections[DEFAULT_DB_ALIAS]
    if lock and connection.features.has_select_for_update:
        sql += " FOR NO KEY UPDATE"
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())


@cache
def _reading(model: Any) -> tuple[str, list[str], list[tuple[int, Any, Any]]]:
    connection, table = connections[DEFAULT_DB_ALIAS], model._meta.db_table
    fields = model._meta.concrete_fields
    converters = [
        (index, convert, column)
        for index, column in enumerate(field.get_col(table) for field in fields)
        for convert in connection.ops.get_db_converters(column)
        + column.get_db_converters(connection)
    ]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f"SELECT {columns} FROM {table}", [field.attname for field in fields], converters


def load(model: type[M], where: str, *parameters: int | str, lock: bool = False) -> list[M]:
    start, names, converters = _reading(model)  # type: ignore[arg-type]
    connection, found = connections[DEFAULT_DB_ALIAS], []
    for row in map(list, select(f"{start} WHERE {where}", *parameters, lock=lock)):
        for index, convert, column in converters:
            row[index] = convert(row[index], column, connection)
        found.append(model.from_db(DEFAULT_DB_ALIAS, names, row))
    return found


def _column(field: Any, rows: Sequence[Mapping[str, Any]]) -> list[Any]:
    if (name := field.attname) in rows[0]:
        values = [row[name] for row in rows]
    else:
        values = [field.get_default() for _ in rows]
    if field.is_relation or isinstance(field, _PLAIN):
        return values
    connection = connections[DEFAULT_DB_ALIAS]
    return [None if one is None else field.get_db_prep_save(one, connection) for one in values]


def _insert(model: Any, rows: Sequence[Mapping[str, Any]], ending: str, cursor: Any) -> None:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    values = ", ".join([f"({marks(fields)})"] * len(rows))
    cursor.execute(
        f"INSERT INTO {model._meta.db_table} ({columns}) VALUES {values}{ending}",
        list(chain.from_iterable(zip(*(_column(field, rows) for field in fields), strict=True))),
    )


def insert(model: type[models.Model], rows: Sequence[Mapping[str, Any]]) -> list[int]:
    """Gives their keys. Every row names the same columns, and the others take their defaults."""
    connection, keys = connections[DEFAULT_DB_ALIAS], list[int]()
    for start in range(0, len(rows), ROWS_A_STATEMENT):
        some = rows[start : start + ROWS_A_STATEMENT]
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                # Its one writer numbers them in order. Fetching each would give up the GIL.
                _insert(model, some, "", cursor)
                keys += range(cursor.lastrowid - len(some) + 1, cursor.lastrowid + 1)
            else:
                _insert(model, some, " RETURNING id", cursor)
                keys += (key for (key,) in cursor.fetchall())
    return keys


def insert_missing(model: type[models.Model], rows: Sequence[Mapping[str, Any]]) -> None:
    """Skips those that a unique constraint refuses."""
    for start in range(0, len(rows), ROWS_A_STATEMENT):
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            some = rows[start : start + ROWS_A_STATEMENT]
            _insert(model, some, " ON CONFLICT DO NOTHING", cursor)


def save_new(instances: Sequence[models.Model]) -> None:
    """As `bulk_create`."""
    if instances:
        keys = insert(type(instances[0]), [vars(one) for one in instances])
        for instance, key in zip(instances, keys, strict=True):
            instance.pk, instance._state.adding, instance._state.db = key, False, DEFAULT_DB_ALIAS


def update(model: Any, rows: Sequence[Mapping[str, Any]], names: Sequence[str]) -> None:
    """Store these fields of each row, which has its `id`."""
    if rows:
        fields = [*map(model._meta.get_field, names), model._meta.pk]
        changes = ", ".join(f'"{field.column}" = %s' for field in fields[:-1])
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            cursor.executemany(
                f"UPDATE {model._meta.db_table} SET {changes} WHERE id = %s",
                list(zip(*(_column(field, rows) for field in fields), strict=True)),
            )
