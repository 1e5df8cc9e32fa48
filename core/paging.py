"""Pages of a long list."""

from typing import Any, Generic, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet

M = TypeVar("M", bound=Model)


class KeysFirst(Generic[M]):
    """For a paginator: `found` is counted, sorted and cut by its keys, and `shown` gives the rows.

    Given one query, a database reads the columns, joins and subqueries of every row that it sorts
    or skips. This way it reads an index, and then only the rows of the page.
    """

    def __init__(self, found: QuerySet[M], shown: QuerySet[M]) -> None:
        self._found, self._shown = found, shown

    def count(self) -> int:
        return self._found.count()

    __len__ = count

    def __getitem__(self, part: slice) -> list[M]:
        rows = self._shown.filter(pk__in=self._found.values("pk")[part])
        return list(rows.order_by(*self._found.query.order_by))

    def page(self, size: int, number: str | None) -> Page[M]:
        """As `Paginator.get_page`."""
        rows: Any = self
        return Paginator(rows, size).get_page(number)
