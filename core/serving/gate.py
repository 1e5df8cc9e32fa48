"""The queue in front of the page threads.

A page and the event loop take turns at the interpreter, so each page that is being rendered slows
every move. Pages therefore start one at a time, and only once the loop has caught up.
"""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import NamedTuple, TypeVar

from core import vital
from core.database import Threads
from core.realtime import metrics
from core.realtime.lag import lag
from core.realtime.loops import one_per_loop

T = TypeVar("T")

THREADS = 16
# A page that takes longer is probably waiting for something, so the next one starts beside it.
# The more that are running, the longer: on a machine that is short of time, every page is slow.
HEAD_START_SECONDS = (0.03, 0.15, 0.5)
# The loop has caught up when a turn of it is this short. Pages wait only so long for that.
CALM_SECONDS = 0.01
MOST_SECONDS_FOR_CALM = 0.05


class Lane(NamedTuple):
    name: str
    patience: float  # the longest wait, in seconds
    length: int  # the most that may wait
    threads: int  # the most that it may hold


TABLES = Lane("tables", 120, 10_000, 12)
STAFF = Lane("staff", 30, 200, 8)
PLAYERS = Lane("players", 60, 10_000, 10)
NEWCOMERS = Lane("newcomers", 30, 1_000, 6)
SPECTATORS = Lane("spectators", 2, 100, 2)


_this_page = threading.local()


class BusyError(Exception):
    pass


class _Ticket(NamedTuple):
    since: float
    turn: asyncio.Future[None]


class Gate:
    """The other lanes take turns. Spectators get what is left."""

    head_starts: Sequence[float] = HEAD_START_SECONDS

    def __init__(self) -> None:
        self._threads = Threads(THREADS, "page")
        self._turns = deque([TABLES, STAFF, PLAYERS, NEWCOMERS])
        self._waiting: dict[Lane, deque[_Ticket]] = {
            lane: deque() for lane in (*self._turns, SPECTATORS)
        }
        self._running = dict.fromkeys(self._waiting, 0)
        self._stirred = asyncio.Event()  # a page has come, or ended
        self._all_in = asyncio.Event()  # no other page can start
        self._latest: asyncio.Future[None] | None = None  # the turn of the page with a head start
        self._task = asyncio.create_task(self._keep_admitting())

    async def run(
        self, lane: Lane, work: Callable[[], T], gone: Callable[[], Awaitable[object]] | None = None
    ) -> T:
        """Raises BusyError, with nothing done, if it waits too long or `gone` returns meanwhile."""
        queue, turn = self._waiting[lane], asyncio.get_running_loop().create_future()
        self._drop_the_overdue(lane)
        if len(queue) >= lane.length:
            self._shed(lane, turn)
        else:
            queue.append(_Ticket(time.monotonic(), turn))
            self._stirred.set()
        leaving = asyncio.ensure_future(gone()) if gone and len(queue) > 1 else None
        if leaving:
            leaving.add_done_callback(lambda _: _turn_away(turn))
        try:
            await turn
            return await self._do(turn, work)
        finally:
            if leaving:
                leaving.cancel()
            if turn.done() and not turn.cancelled() and not turn.exception():
                self._running[lane] -= 1
                self._latest = None if self._latest is turn else self._latest
                self._stirred.set()

    async def _do(self, turn: asyncio.Future[None], work: Callable[[], T]) -> T:
        return await self._threads.run(self._in_thread, turn, work)

    def _in_thread(self, turn: asyncio.Future[None], work: Callable[[], T]) -> T:
        def step_aside(seconds: float) -> None:
            waiting = asyncio.run_coroutine_threadsafe(self._let_in(turn, seconds), turn.get_loop())
            if seconds:
                with suppress(TimeoutError, CancelledError):  # The loop may be stopping.
                    waiting.result(1 + seconds)

        _this_page.step_aside = step_aside
        return work()

    async def _let_in(self, turn: asyncio.Future[None], seconds: float) -> None:
        self._latest = None if self._latest is turn else self._latest
        self._all_in.clear()
        self._stirred.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._all_in.wait()

    def _shed(self, lane: Lane, turn: asyncio.Future[None]) -> None:
        metrics.shed_requests.labels(lane.name).inc()
        _turn_away(turn)

    def _drop_the_overdue(self, lane: Lane) -> None:
        queue, now = self._waiting[lane], time.monotonic()
        while queue and (queue[0].turn.done() or now - queue[0].since > lane.patience):
            if not (turn := queue.popleft().turn).done():
                self._shed(lane, turn)
        if queue and lane in (TABLES, PLAYERS):  # They may be on their way to a table.
            lag().note(now - queue[0].since)

    def _next_lane(self) -> Lane | None:
        for lane in self._waiting:
            self._drop_the_overdue(lane)
        if sum(self._running.values()) >= THREADS:
            return None
        lanes = self._turns if self._waiting[TABLES] else (*self._turns, SPECTATORS)
        free = (one for one in lanes if self._waiting[one] and self._running[one] < one.threads)
        return next(free, None)

    @vital.lasting("page queue")
    async def _keep_admitting(self) -> None:
        while True:
            while self._next_lane() is None:
                self._all_in.set()
                await self._until_stirred(0.25 if any(self._waiting.values()) else None)
            await _loop_has_caught_up()
            head_start = 0.0
            while not head_start and (lane := self._next_lane()):
                self._admit(lane)
                head_start = self.head_starts[: sum(self._running.values())][-1]
            alone_until = time.monotonic() + head_start
            while self._latest and (left := alone_until - time.monotonic()) > 0:
                await self._until_stirred(left)

    def _admit(self, lane: Lane) -> None:
        if lane in self._turns:
            self._turns.remove(lane)
            self._turns.append(lane)
        self._running[lane] += 1
        self._latest = self._waiting[lane].popleft().turn
        self._latest.set_result(None)

    async def _until_stirred(self, seconds: float | None) -> None:
        self._stirred.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._stirred.wait()

    async def stop(self) -> None:
        self._task.cancel()
        self._threads.stop()


def _turn_away(turn: asyncio.Future[None]) -> None:
    if not turn.done():
        turn.set_exception(BusyError())


async def _loop_has_caught_up() -> None:
    give_up = time.monotonic() + MOST_SECONDS_FOR_CALM
    while (before := time.monotonic()) < give_up:
        await asyncio.sleep(0)
        if time.monotonic() - before < CALM_SECONDS:
            return


def step_aside(at_most: float = 0) -> None:
    """From a page that is about to wait: the next may start now.

    It returns once all that are queued have started, or after `at_most` seconds.
    """
    if in_a_page := getattr(_this_page, "step_aside", None):
        in_a_page(at_most)


gate = one_per_loop(Gate)
