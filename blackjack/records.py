"""State is made of named tuples, and one move copies more than a dozen of them."""

from typing import Any, TypeVar

T = TypeVar("T")


def often_replaced(record: type[T]) -> type[T]:
    """Give a named tuple a `_replace` that looks only at the fields that change."""
    kind: Any = record
    places = {name: place for place, name in enumerate(kind._fields)}
    new = tuple.__new__

    def replace(self: tuple[Any, ...], /, **changes: Any) -> Any:
        values = [*self]
        for name in changes:
            values[places[name]] = changes[name]
        return new(kind, values)

    kind._replace = replace
    return record
