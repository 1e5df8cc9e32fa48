"""How long this process is keeping players waiting. They never pay for it (tables.live.dealer)."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from core import clock
from core.realtime import metrics
from core.realtime.loops import one_per_loop

TICK_SECONDS = 0.05
REMEMBER_SECONDS = 1
# A shorter delay is added to a clock unseen. After a longer one, the clock starts afresh.
SLOW_SECONDS = 1


class Lag:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._slow_at = 0
        self._worst = self._worst_before = 0.0
        self._waits: list[float] = []  # when each began
        self._forget_at = self._tick_at = time.monotonic()
        self._tick()

    def note(self, seconds: float) -> None:
        """A player's page, socket or move has waited this long for the server."""
        self._worst = max(self._worst, seconds)
        if seconds > SLOW_SECONDS:
            self._slow_at = clock.milliseconds()

    @contextmanager
    def waiting(self, since: float) -> Iterator[None]:
        """It counts while it lasts, or a heartbeat would say meanwhile that all is well."""
        self._waits.append(since)
        try:
            yield
        finally:
            self._note_own_delay()
            self._waits.remove(since)

    @property
    def milliseconds(self) -> int:
        """The longest wait of the last second or two, up to `SLOW_SECONDS`."""
        self._note_own_delay()
        return round(1000 * min(max(self._worst, self._worst_before), SLOW_SECONDS))

    @property
    def slow_at(self) -> int:
        """When somebody last waited longer than that, or 0."""
        self._note_own_delay()
        return self._slow_at

    def _note_own_delay(self) -> None:
        """After a stall, a move or a table's timer may get its turn before the tick does."""
        self.note(time.monotonic() - min([self._tick_at, *self._waits]))

    def _tick(self) -> None:
        now = time.monotonic()
        if now >= self._forget_at:
            metrics.lag_seconds.set(self._worst)
            self._worst_before, self._worst = self._worst, 0
            self._forget_at = now + REMEMBER_SECONDS
        self._note_own_delay()
        self._tick_at = now + TICK_SECONDS
        self._loop.call_later(TICK_SECONDS, self._tick)


lag = one_per_loop(Lag)
