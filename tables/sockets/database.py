"""The database, from the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import Error, connection

from tables import journal
from tables.live.state import Step

P = ParamSpec("P")
T = TypeVar("T")


class Threads:
    """Threads that keep their connections, and drop one only when it fails."""

    def __init__(self, count: int, name: str) -> None:
        self._pool = ThreadPoolExecutor(count, thread_name_prefix=name)

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        def call() -> T:
            try:
                return work(*args, **kwargs)
            except Error:
                connection.close()
                raise

        return await asyncio.get_running_loop().run_in_executor(self._pool, call)

    def stop(self) -> None:
        self._pool.shutdown()


class Writer:
    """Gives all the moves that are waiting one commit between them."""

    def __init__(self) -> None:
        self.thread = Threads(1, "table-writer")
        self._waiting: list[tuple[Step, asyncio.Future[bool]]] = []
        self._flusher: asyncio.Task[None] | None = None

    async def write(self, step: Step) -> bool:
        """Returns once the step is durable; False if its table had been moved on."""
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append((step, stored))
        if self._flusher is None:
            self._flusher = asyncio.create_task(self._flush())
        return await asyncio.shield(stored)

    async def _flush(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            await self._commit(batch)
        self._flusher = None

    async def _commit(self, batch: list[tuple[Step, asyncio.Future[bool]]]) -> None:
        try:
            results = await self.thread.run(journal.write, [[step] for step, _ in batch])
        except Exception as error:
            if len(batch) == 1:
                batch[0][1].set_exception(error)
                return
            for one in batch:  # Find the table at fault, and let the others through.
                await self._commit([one])
        else:
            for (_, stored), result in zip(batch, results, strict=True):
                stored.set_result(result)
