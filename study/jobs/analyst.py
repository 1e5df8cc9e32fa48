"""The analysis process: a thread for each priority, so that no job waits for a longer kind.

A byte from its parent says that there may be work. It answers with the id of each job that it
ends, and with an empty line each second. It exits when the pipe closes.
"""

import logging
import os
import threading
import time
from contextlib import suppress
from typing import IO, NoReturn

from django.db import connection

from core import vital
from core.database import AWAY, drop_connections
from study.jobs import working
from study.jobs.kinds import KINDS
from study.models import Job

logger = logging.getLogger(__name__)

LOOK_SECONDS = 1
HOLD_EVERY_LOOKS = 10
# However many shorter jobs keep coming, a long one waits only so long, and then has a turn.
GIVE_WAY_SECONDS, TURN_SECONDS = 2, 1
# A job is charged this share of the time that passes, so that one which is stuck runs out too.
LEAST_SHARE = 0.05


class Lane:
    def __init__(self, priority: int, holder: str, above: list["Lane"], answers: IO[bytes]) -> None:
        self.priority, self._holder, self._above, self._answers = priority, holder, above, answers
        self.called, self.idle = threading.Event(), threading.Event()
        self.job: Job | None = None
        self.seconds_used = 0.0
        self.is_giving_way = False
        self._stored_percent = 0
        self._turn_ends = 0.0
        self.idle.set()

    def work(self) -> None:
        while self.called.wait():
            self.called.clear()
            try:
                self._work_off()
            except AWAY as error:
                logger.warning("Analysis could not reach the database: %s", error)
                drop_connections()
            finally:
                self.job = None
                self.idle.set()

    def _work_off(self) -> None:
        _write_without_waiting_for_the_disk()
        while job := working.take(self._holder, self.priority):
            self.idle.clear()
            self.seconds_used, self._stored_percent, self.job = 0, 0, job
            working.run(job, self.give_way)
            self.job = None
            _tell(self._answers, job.pk)
        if connection.vendor != "sqlite":
            connection.close()

    def give_way(self) -> None:
        if time.monotonic() < self._turn_ends:
            return
        self.is_giving_way = True
        if not all(lane.idle.wait(GIVE_WAY_SECONDS) for lane in self._above):
            self._turn_ends = time.monotonic() + TURN_SECONDS
        self.is_giving_way = False

    def look(self, seconds: float, *, renew: bool) -> None:
        if (job := self.job) is None:
            return
        self.seconds_used += 0 if self.is_giving_way else max(seconds, LEAST_SHARE * LOOK_SECONDS)
        if job.kind in KINDS and self.seconds_used > KINDS[job.kind].seconds:
            logger.warning("%s ran out of time", job)
            working.fail(job, working.TOO_LONG)
            _tell(self._answers, job.pk)
            _exit(self._holder)  # Nothing else stops a thread. The parent starts another process.
        if renew or job.percent != self._stored_percent:
            self._stored_percent = job.percent
            working.hold(job)


def _tell(answers: IO[bytes], news: int | str = "") -> None:
    with suppress(OSError):  # The parent has gone, which the main thread is about to see.
        os.write(answers.fileno(), f"{news}\n".encode())


def _exit(holder: str) -> NoReturn:
    try:
        working.put_down(holder)
    finally:
        os._exit(0)


def _write_without_waiting_for_the_disk() -> None:
    """Moves wait while we hold SQLite's lock, and an answer lost to a power cut is made again."""
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA synchronous=NORMAL")


def _keep_watch(lanes: list[Lane], answers: IO[bytes]) -> None:
    """Time is the processor's, since on a busy machine this process may get little of it."""
    looks, used = 0, time.process_time()
    _write_without_waiting_for_the_disk()
    while True:
        time.sleep(LOOK_SECONDS)
        _tell(answers)
        looks, before, used = looks + 1, used, time.process_time()
        busy = sum(bool(lane.job) and not lane.is_giving_way for lane in lanes)
        try:
            for lane in lanes:
                lane.look((used - before) / max(busy, 1), renew=looks % HOLD_EVERY_LOOKS == 0)
        except AWAY:
            drop_connections()


def work_for_parent(holder: str, calls: IO[bytes], answers: IO[bytes]) -> None:
    lanes: list[Lane] = []
    for priority in Job.Priority:
        lanes.append(Lane(priority, holder, lanes.copy(), answers))
        vital.start_thread(f"analysis lane {priority}", lanes[-1].work)
    vital.start_thread("analysis watch", lambda: _keep_watch(lanes, answers))
    while os.read(calls.fileno(), 4096):
        for lane in lanes:
            lane.called.set()
    _exit(holder)
