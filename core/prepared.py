"""Queries that are built once.

The ORM takes about ten times as long to build a small query as to run it, and a crowd that arrives
together asks the same few thousands of times.
"""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet

P = ParamSpec("P")
T = TypeVar("T")

_FIRST_MARK = 2_000_000_011  # Fits any integer column, and is no constant of a query.


def prepared(build: Callable[P, QuerySet[Any, T]]) -> Callable[P, list[T]]:
    """Gives the rows of the query that `build` makes.

    It must only pass its arguments to filters, and depend on nothing else, such as the time. They
    are ids, texts, or lists of ids. A list of several has its query built in the ordinary way.
    """
    untyped: Callable[..., QuerySet[Any, T]] = build
    compiled = cache(lambda vendor, kinds: _Compiled(untyped, kinds))

    @wraps(build)
    def run(*args: P.args, **kwargs: P.kwargs) -> list[T]:
        given: list[Any] = list(args)
        kinds: Any = tuple(type(one) if isinstance(one, int | str) else list for one in given)
        if kwargs or any(not isinstance(one, int | str) and len(one) != 1 for one in given):
            return list(build(*args, **kwargs))
        values = [one if isinstance(one, int | str) else next(iter(one)) for one in given]
        return compiled(connections[DEFAULT_DB_ALIAS].vendor, kinds).rows(values)

    return run


def first(rows: Sequence[T]) -> T | None:
    return rows[0] if rows else None


class _Compiled:
    def __init__(self, build: Callable[..., QuerySet[Any, Any]], kinds: tuple[type, ...]) -> None:
        marks = [str(mark) if kind is str else mark for mark, kind in enumerate(kinds, _FIRST_MARK)]
        self._rows = build(
            *([mark] if kinds[at] is list else mark for at, mark in enumerate(marks))
        )
        self._compiler = compiler = self._rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._parameters = compiler.as_sql()
        self._places = {
            at: marks.index(one) for at, one in enumerate(self._parameters) if one in marks
        }
        assert len(set(self._places.values())) == len(marks), "An argument did not reach a filter."
        columns = [column[0] for column in compiler.select[: compiler.col_count]]
        self._converters = compiler.get_converters(columns)

    def rows(self, values: list[int | str]) -> list[Any]:
        parameters = list(self._parameters)
        for at, argument in self._places.items():
            parameters[at] = values[argument]
        compiler, rows = copy(self._compiler), self._rows.all()
        vars(compiler).update(
            connection=connections[DEFAULT_DB_ALIAS],
            as_sql=lambda: (self._sql, parameters),
            get_converters=lambda columns: self._converters,
        )
        vars(rows.query)["get_compiler"] = lambda *args, **kwargs: compiler
        return list(rows)
