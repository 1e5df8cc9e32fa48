"""What an event's pages ask of the apps above it, which register in `AppConfig.ready()`."""

from collections.abc import Callable, Collection
from typing import NamedTuple


class TableChances(NamedTuple):
    by_seat: dict[int, float]
    goal: str  # what they are the chances of, such as "finishing first"


# Each gives the chances that hold at these matches just now, by match id.
chances: list[Callable[[Collection[int]], dict[int, TableChances]]] = []
