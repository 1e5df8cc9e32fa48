"""The one source of the time, so that tests and simulations can supply their own."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from django.utils import timezone

_sources: list[Callable[[], datetime]] = [timezone.now]


def now() -> datetime:
    return _sources[-1]()


def after(seconds: float) -> datetime:
    return now() + timedelta(seconds=seconds)


class ManualClock:
    """Stands still until it is moved."""

    def __init__(self, start: datetime) -> None:
        self.now = start

    def advance(self, seconds: float) -> None:
        self.now += timedelta(seconds=seconds)


@contextmanager
def manual(start: datetime) -> Iterator[ManualClock]:
    clock = ManualClock(start)
    _sources.append(lambda: clock.now)
    try:
        yield clock
    finally:
        _sources.pop()


def milliseconds(moment: datetime | None = None) -> int:
    """A moment, now by default, as live tables and browsers count time."""
    if moment is None and len(_sources) == 1:  # Each move asks several times.
        return round(time.time() * 1000)
    return round((moment or now()).timestamp() * 1000)


def from_milliseconds(count: int) -> datetime:
    return datetime.fromtimestamp(count / 1000, UTC)
