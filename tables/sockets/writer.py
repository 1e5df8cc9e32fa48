"""Storing moves from the event loop."""

import asyncio
from collections.abc import Callable, Coroutine
from itertools import compress
from typing import Any

from core.database import AWAY, Threads
from tables import journal
from tables.live.state import Step

Waiting = tuple[Step, asyncio.Future[bool]]
Spawn = Callable[[Coroutine[Any, Any, Any]], None]


class Writer:
    """Gives all the moves that are waiting one commit between them."""

    def __init__(self, spawn: Spawn) -> None:
        self.thread = Threads(1, "table-writer")
        self._spawn = spawn
        self._waiting: list[Waiting] = []
        self._flushing = False

    def write(self, step: Step) -> asyncio.Future[bool]:
        """Done once the step is durable; False if its table had been moved on."""
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append((step, stored))
        if not self._flushing:
            self._flushing = True
            self._spawn(self._flush())
        return stored

    async def _flush(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting, []
                await self._commit(batch)
        finally:
            self._flushing = False

    async def _commit(self, batch: list[Waiting]) -> None:
        runs = [[step] for step, _ in batch]
        try:
            results = await self.thread.run(journal.write, runs)
        except Exception as error:
            for step, stored in batch:
                if len(batch) > 1 and not isinstance(error, AWAY):
                    await self._commit([(step, stored)])  # One table is at fault, not all.
                elif not stored.cancelled():
                    stored.set_exception(error)
            return
        for (_, stored), result in zip(batch, results, strict=True):
            if not stored.cancelled():
                stored.set_result(result)
        if any(results):
            self._spawn(journal.announce(*compress(runs, results)))
