"""A timer that is put off far more often than it rings, as a table's is by each move."""

import asyncio
from collections.abc import Callable


class Alarm:
    """Putting it off only notes the new time. The loop's timer is set again when it goes off."""

    __slots__ = ("_at", "_timer", "_timer_at")

    def __init__(self) -> None:
        self._at = self._timer_at = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def set(self, seconds: float, ring: Callable[[], None]) -> None:
        """`ring` must be the same each time. It is not kept, so its owner makes no cycle."""
        self._at = asyncio.get_running_loop().time() + seconds
        if self._timer is None or self._at < self._timer_at:
            self._wind(ring)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _wind(self, ring: Callable[[], None]) -> None:
        self.cancel()
        self._timer_at = self._at
        self._timer = asyncio.get_running_loop().call_at(self._at, self._go_off, ring)

    def _go_off(self, ring: Callable[[], None]) -> None:
        self._timer = None
        if self._at > self._timer_at:
            self._wind(ring)
        else:
            ring()
