"""Requests that would queue for one lock share a transaction instead."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from django.db import connection

from core.database import AWAY
from core.serving import gate

T = TypeVar("T")
R = TypeVar("R")

# The first in a line lets in the requests that are queued behind it. If none is, it goes at once.
GATHER_SECONDS = 0.04


@dataclass
class _Job(Generic[T, R]):
    item: T
    results: list[R] = field(default_factory=list)
    was_tried: bool = False


class Together(Generic[T, R]):
    """The first thread in a key's line does the work of all who are in it.

    `work` is one transaction, gives a result for each item, and is safe to repeat. If it fails for
    several items, each is tried alone, so that one refusal is never another's.
    """

    def __init__(self, work: Callable[[int, Sequence[T]], Sequence[R]]) -> None:
        self._work = work
        self._lines: dict[int, list[_Job[T, R]]] = {}
        self._moved = threading.Condition()

    def run(self, key: int, item: T) -> R:
        job = _Job[T, R](item)
        if not connection.in_atomic_block:  # A caller's transaction must hold its own work only.
            self._wait_or_lead(key, job)
        [result] = job.results or self._work(key, [item])
        return result

    def _wait_or_lead(self, key: int, job: _Job[T, R]) -> None:
        with self._moved:
            line = self._lines.setdefault(key, [])
            line.append(job)
            is_first = len(line) == 1
        gate.step_aside(GATHER_SECONDS if is_first else 0)
        with self._moved:
            self._moved.wait_for(lambda: job.was_tried or line[0] is job)
            if job.was_tried:
                return
            jobs = line.copy()
        try:
            for one, result in zip(jobs, self._work(key, [one.item for one in jobs]), strict=True):
                one.results.append(result)
        except Exception as error:
            if len(jobs) == 1 or isinstance(error, AWAY):
                raise
        finally:
            with self._moved:
                for one in jobs:
                    one.was_tried = True
                del line[: len(jobs)]
                if not line:
                    del self._lines[key]
                self._moved.notify_all()
