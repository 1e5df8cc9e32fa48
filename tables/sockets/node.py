"""What all of a web process's rooms share: its threads, and what its heartbeat reports."""

import asyncio
import logging
import time
import uuid
from collections import Counter
from collections.abc import Callable, Coroutine
from typing import Any

from core import clock
from core.database import AWAY, Threads
from core.realtime.batches import Batches
from core.realtime.lag import lag
from tables import access, chat, opening, presence
from tables.models import Table
from tables.sockets import roster
from tables.sockets.writer import Writer

logger = logging.getLogger(__name__)

# A player who reloads the page just as a hand starts is not absent.
LINGER_SECONDS = 5
# Told at once, a thousand rooms would hold up every move for a second.
SECONDS_BETWEEN_ROOMS = 0.005


class LocalNode:
    def __init__(self) -> None:
        self.id = uuid.uuid4()
        self.writer = Writer(self.spawn)
        self.readers = Threads(2, "table-reader")
        # For experts and spectators' chances, so that no player's socket waits behind them.
        self.enquirer = Threads(1, "table-enquirer")
        self.doors = Batches(self.readers, access.admit)
        self.rosters = Batches(self.readers, roster.load)
        self.chats = Batches(self.readers, chat.logs)
        self.readiness = Batches(self.readers, opening.get_all_ready)
        self.outage_at = 0
        self.hiccup = False  # the last heartbeat failed, or came too late
        self.seats_elsewhere: set[int] = set()  # as of the last heartbeat
        self.arrival = asyncio.Event()  # a seat is held here that no heartbeat has reported
        self._beat_at = time.monotonic()
        self._free_at = 0.0
        self._seats: Counter[int] = Counter()
        self._reported: set[int] = set()
        self._tasks: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, Any]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, AWAY):
            self.hiccup = True
        elif error and not isinstance(error, Table.DoesNotExist):
            logger.error("A live table failed", exc_info=error)

    @property
    def in_doubt(self) -> bool:
        """Players may have been cut off, and no heartbeat has yet declared the outage."""
        return self.hiccup or time.monotonic() - self._beat_at > presence.SILENCE_SECONDS

    def in_turn(self, work: Callable[[], None]) -> None:
        """For what every room is asked to do at the same moment."""
        loop = asyncio.get_running_loop()
        at = max(loop.time(), self._free_at)
        self._free_at = at + SECONDS_BETWEEN_ROOMS
        loop.call_at(at, work)

    def holds(self, seat_id: int) -> bool:
        return seat_id in self._seats

    def hold(self, seat_id: int) -> None:
        self._seats[seat_id] += 1
        if seat_id not in self._reported:
            self.arrival.set()

    def release_soon(self, seat_id: int) -> None:
        asyncio.get_running_loop().call_later(LINGER_SECONDS, self._release, seat_id)

    def _release(self, seat_id: int) -> None:
        self._seats[seat_id] -= 1
        if not self._seats[seat_id]:
            del self._seats[seat_id]

    async def beat(self) -> bool:
        """Report the seats that are held here. True if there is a new outage to allow for."""
        seats, hiccup = set(self._seats), self.in_doubt
        # Whoever had come by then is among the seats, and their moves are on the way to the log.
        heard_until = clock.milliseconds() - lag().milliseconds
        report = presence.Report(seats, self._reported, heard_until, lag().slow_at, hiccup)
        outage_at = await self.writer.thread.run(presence.beat, self.id, report)
        if hiccup:
            logger.warning("Back in touch with the database. Clocks start afresh.")
        # Trouble that came during this heartbeat is for the next one to declare.
        self.hiccup = self.in_doubt and not hiccup
        self._reported, self._beat_at = seats, time.monotonic()
        is_new = outage_at > self.outage_at
        self.outage_at = max(outage_at, self.outage_at)
        return is_new

    async def stop(self) -> None:
        """The node's row stays, so whoever comes next knows that its players were cut off."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for batches in (self.writer, self.doors, self.rosters, self.chats, self.readiness):
            batches.stop()
        self.writer.thread.stop()
        self.readers.stop()
        self.enquirer.stop()
