"""Storing moves from the event loop."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from core.database import Threads
from core.realtime.batches import Batches
from tables import journal
from tables.live.state import Step

Spawn = Callable[[Coroutine[Any, Any, Any]], None]


# A commit costs as much as several moves. With many tables, a short wait gathers those few.
GATHER_SECONDS_PER_TABLE, MOST_GATHER_SECONDS, FEW_TABLES = 0.000_3, 0.015, 150


def _store(steps: list[Step]) -> list[bool]:
    return journal.write([[step] for step in steps])


class Writer(Batches[Step, bool]):
    """Gives all the moves that are waiting one commit between them.

    The answer comes once a step is durable. It is False if its table had been moved on.
    """

    def __init__(self, spawn: Spawn) -> None:
        self.thread = Threads(1, "table-writer")
        self._spawn = spawn
        super().__init__(self.thread, _store, gather=0)

    def expect(self, tables: int) -> None:
        wait = max(0, tables - FEW_TABLES) * GATHER_SECONDS_PER_TABLE
        self.gather = min(wait, MOST_GATHER_SECONDS)

    def answered(self, questions: list[Step], results: Sequence[bool | Exception]) -> None:
        if runs := [[step] for step, ok in zip(questions, results, strict=True) if ok is True]:
            self._spawn(journal.announce(*runs))
