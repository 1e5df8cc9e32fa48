"""Database work that many sockets ask for at once."""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from core.database import AWAY, Threads
from core.realtime.lag import lag

Q = TypeVar("Q")
A = TypeVar("A")

# Nobody minds this wait for a socket to open, and a crowd then costs little more than one person.
GATHER_SECONDS = 0.1
MOST_AT_ONCE = 200


class Batches(Generic[Q, A]):
    """`work` takes all the questions that are waiting, and answers each with a value or an error.

    A lone question goes at once. After that, there are `gather` seconds between batches.
    """

    def __init__(
        self,
        threads: Threads,
        work: Callable[[list[Q]], Sequence[A | Exception]],
        gather: float = GATHER_SECONDS,
    ) -> None:
        self._threads, self._work, self.gather = threads, work, gather
        self._waiting: list[tuple[Q, asyncio.Future[A]]] = []
        self._since = 0.0
        self._task: asyncio.Task[None] | None = None

    def ask(self, question: Q) -> asyncio.Future[A]:
        answer: asyncio.Future[A] = asyncio.get_running_loop().create_future()
        if not self._waiting:
            self._since = time.monotonic()
        self._waiting.append((question, answer))
        self._task = self._task or asyncio.create_task(self._keep_answering())
        return answer

    async def _keep_answering(self) -> None:
        try:
            while self._waiting:
                batch, since = self._waiting[:MOST_AT_ONCE], self._since
                del self._waiting[:MOST_AT_ONCE]
                with lag().waiting(since):
                    await self._answer(batch)
                if self.gather and len(batch) < MOST_AT_ONCE:
                    await asyncio.sleep(self.gather)
        finally:
            self._task = None

    async def _answer(self, batch: list[tuple[Q, asyncio.Future[A]]]) -> None:
        results: Sequence[A | Exception]
        try:
            results = await self._threads.run(self._work, [question for question, _ in batch])
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, AWAY):
                for one in batch:  # One of them is at fault, not all.
                    await self._answer([one])
                return
            results = [error] * len(batch)
        for (_, answer), result in zip(batch, results, strict=True):
            if answer.cancelled():
                continue
            if isinstance(result, Exception):
                answer.set_exception(result)
            else:
                answer.set_result(result)
        self.answered([question for question, _ in batch], results)

    def answered(self, questions: list[Q], results: Sequence[A | Exception]) -> None:
        """For a subclass to do once for each batch."""

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
