"""Reading and writing many rows with one statement, which carries them as one JSON value.

The ORM prepares each field of each row by itself. And Python's sqlite3 gives up the interpreter's
lock at each row, so that beside a busy thread a row can cost milliseconds.
"""

import json
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any, TypeVar

import orjson
from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import AutoField, CharField, Field, JSONField, Model, QuerySet, TextField
from django.db.models.base import ModelState

T = TypeVar("T")
M = TypeVar("M", bound=Model)
Row = Sequence[Any]

# How many players one transaction deals with. On two cores, it then takes some 30 ms.
BATCH = 500


def batches(items: Sequence[T], *, players_each: int = 1) -> Iterator[Sequence[T]]:
    size = max(1, BATCH // players_each)
    return (items[start : start + size] for start in range(0, len(items), size))


def fetch(rows: QuerySet[Any], *columns: Any) -> Sequence[Row]:
    """As `values_list`, for numbers and text. A boolean may come as 0 or 1."""
    rows = rows.values_list(*columns)
    if connection.vendor != "sqlite":
        return list(rows)
    try:
        sql, parameters = rows.query.sql_with_params()
    except EmptyResultSet:
        return []
    return as_one_value(sql, parameters, len(columns))


def as_one_value(sql: str, parameters: Sequence[Any], width: int) -> Sequence[Row]:
    """The rows of a query of SQLite that has so many columns."""
    names = ", ".join(f"c{index}" for index in range(width))
    whole = f"WITH found ({names}) AS ({sql}) SELECT json_group_array(json_array({names}))"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT ({whole} FROM found)", parameters)
        found: list[Row] = orjson.loads(cursor.fetchone()[0])
    return found


def keys(rows: QuerySet[Any]) -> list[int]:
    return [pk for (pk,) in fetch(rows, "pk")]


def copy(like: M, **changes: Any) -> M:
    """A new object for `create`, made in a tenth of the time that its constructor takes."""
    made = object.__new__(type(like))
    made.__dict__ = vars(like) | changes
    made._state = ModelState()
    return made


def create(objects: Sequence[Model]) -> None:
    """As `bulk_create`. A foreign key must have its id already."""
    if not objects:
        return
    varying, stored = {}, list(map(vars, objects))
    for field in _stored_fields(objects[0]):
        values = list(map(itemgetter(field.attname), stored))
        if values.count(values[0]) < len(values):
            varying[field.attname] = _plain(field, values)
    rows = list(zip(*varying.values(), strict=True)) or [()] * len(objects)
    for one, pk in zip(objects, insert(objects[0], list(varying), rows), strict=True):
        one.pk, one._state.adding, one._state.db = pk, False, DEFAULT_DB_ALIAS


def insert(like: Model, names: Sequence[str], rows: Sequence[Row]) -> list[int]:
    """Copies of `like` that differ in the named fields. Returns their ids, in order."""
    if not rows:
        return []
    sql, parameters = _insertion(like, names, rows)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":  # Its one writer gets ids with no gaps.
            cursor.execute(sql, parameters)
            return list(range(cursor.lastrowid - len(rows) + 1, cursor.lastrowid + 1))
        cursor.execute(f"{sql} RETURNING id", parameters)
        return sorted(pk for (pk,) in cursor.fetchall())


def append(like: Model, names: Sequence[str], rows: Sequence[Row], *, once: bool = False) -> None:
    """As `insert`, with no ids. With `once`, a row that is already there is passed over."""
    if rows:
        sql, parameters = _insertion(like, names, rows)
        with connection.cursor() as cursor:
            cursor.execute(sql + " WHERE TRUE ON CONFLICT DO NOTHING" * once, parameters)


def update(model: type[Model], names: Sequence[str], rows: Sequence[Row]) -> None:
    """Each row is an id, and then the values of the named fields."""
    if not rows:
        return
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    changes = ", ".join(
        f'"{by_name[name].column}" = {_cell(by_name[name], index)}'
        for index, name in enumerate(names, start=1)
    )
    sql = f"UPDATE {model._meta.db_table} AS stored SET {changes} FROM {_given()}"
    with connection.cursor() as cursor:
        cursor.execute(f"{sql} WHERE stored.id = {_cell(by_name['id'], 0)}", [_encoded(rows)])


def row_of(one: Model, names: Sequence[str]) -> Row:
    """For `update`."""
    fields = {field.attname: field for field in one._meta.concrete_fields}
    return [one.pk, *(_plain(fields[name], [getattr(one, name)])[0] for name in names)]


def _stored_fields(like: Model) -> list["Field[Any, Any]"]:
    return [field for field in like._meta.concrete_fields if not isinstance(field, AutoField)]


def _insertion(like: Model, names: Sequence[str], rows: Sequence[Row]) -> tuple[str, list[Any]]:
    fields, cells, parameters = _stored_fields(like), [], []
    for field in fields:
        if field.attname in names:
            cells.append(_cell(field, names.index(field.attname)))
        else:
            cells.append("%s")
            parameters.append(field.get_db_prep_save(getattr(like, field.attname), connection))
    columns = ", ".join(f'"{field.column}"' for field in fields)
    sql = f"INSERT INTO {like._meta.db_table} ({columns}) SELECT {', '.join(cells)} FROM {_given()}"
    return sql, [*parameters, _encoded(rows)]


def _given() -> str:
    each = "json_each(%s)" if connection.vendor == "sqlite" else "jsonb_array_elements(%s::jsonb)"
    return f"{each} AS given"


def _cell(field: "Field[Any, Any]", index: int) -> str:
    if connection.vendor == "sqlite":
        return f"json_extract(given.value, '$[{index}]')"
    if isinstance(field, CharField | TextField):  # A cast would cut a long one short in silence.
        return f"given.value->>{index}"
    return f"(given.value->>{index})::{field.cast_db_type(connection)}"


def _plain(field: "Field[Any, Any]", values: list[Any]) -> list[Any]:
    if isinstance(field, JSONField):
        return [None if value is None else json.dumps(value) for value in values]
    prepare = field.get_db_prep_save
    return [one if isinstance(one, int | str) else prepare(one, connection) for one in values]


def _encoded(rows: Sequence[Row]) -> str:
    return orjson.dumps(rows).decode()
