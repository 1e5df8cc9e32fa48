"""A second process, which renders the pages that only read once a crowd has come.

Threads share one interpreter with the tables, and so one core. A quiet site does without it.
"""

import asyncio
import logging
import pickle
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any, TypeVar

from core.database import Threads
from core.realtime.loops import one_per_loop
from core.serving import static
from core.serving.gate import BusyError, Gate
from core.throttle import Bucket

logger = logging.getLogger(__name__)

T = TypeVar("T")

# It starts once pages are asked for faster than this.
PAGES_AT_ONCE, PAGES_PER_SECOND = 300, 10
RETRY_SECONDS = 30
HUNG_SECONDS = 60
_HEAD_BYTES = 4

# What starts it. A server that sets none renders everything in threads.
command: list[str] = []


def _frame(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(_HEAD_BYTES) + data


def work_for_parent(orders: IO[bytes], answers: IO[bytes]) -> None:
    """The second process's whole life. It ends when its parent does."""
    outcome: tuple[Any, Exception | None] = (static.version(), None)
    while True:
        answers.write(_frame(outcome))
        answers.flush()
        if not (head := orders.read(_HEAD_BYTES)):
            return
        work = pickle.loads(orders.read(int.from_bytes(head)))
        try:
            outcome = (work(), None)
        except Exception as error:
            outcome = (None, error)


class Renderer(Gate):
    """Its own queue feeds it several pages at a time, so that it never waits for the loop."""

    head_starts: Sequence[float] = (0,)

    def __init__(self) -> None:
        super().__init__()
        self._quiet = Bucket(PAGES_AT_ONCE, PAGES_PER_SECOND)
        self._process: asyncio.subprocess.Process | None = None
        self._orders: asyncio.StreamWriter | None = None
        self._awaited: deque[asyncio.Future[Any]] = deque()
        self._life: asyncio.Task[None] | None = None

    @property
    def is_ready(self) -> bool:
        return self._orders is not None

    def note_a_page(self) -> None:
        if self._life is None and command and self._quiet.take() < 0:
            self._life = asyncio.create_task(self._live())

    async def at_once(self, work: Callable[[], T]) -> T:
        """Past the queue. `work` and its result are pickled, and it must be safe to lose."""
        if self._orders is None:
            raise BusyError
        self._orders.write(_frame(work))
        loop = asyncio.get_running_loop()
        self._awaited.append(answer := loop.create_future())
        give_up = loop.call_later(HUNG_SECONDS, self._kill)
        answer.add_done_callback(lambda _: give_up.cancel())
        result: T = await answer
        return result

    async def _do(self, turn: asyncio.Future[None], work: Callable[[], T]) -> T:
        return await self.at_once(work)

    async def _live(self) -> None:
        try:
            await self._run_process()
        except (OSError, EOFError, NotImplementedError) as error:
            logger.warning("Pages are rendered in threads, for want of their process: %r", error)
        except Exception:  # An answer that cannot be unpickled, say.
            logger.exception("Pages are rendered in threads, since their process was given up.")
        await asyncio.sleep(RETRY_SECONDS)
        self._life = None

    async def _run_process(self) -> None:
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
        self._process = process
        assert process.stdout is not None
        try:
            if (await _read(process.stdout))[0] != static.version():
                raise OSError("Another release has been installed. Restart the site.")
            self._orders = process.stdin
            while True:
                result, error = await _read(process.stdout)
                _settle(self._awaited.popleft(), result, error)
        finally:
            self._orders = None
            while self._awaited:
                _settle(self._awaited.popleft(), None, BusyError())
            self._kill()
            await process.wait()

    def _kill(self) -> None:
        with suppress(ProcessLookupError):
            if self._process:
                self._process.kill()

    async def stop(self) -> None:
        if self._life:
            self._life.cancel()
            await asyncio.wait([self._life])
        await super().stop()


async def _read(answers: asyncio.StreamReader) -> Any:
    size = int.from_bytes(await answers.readexactly(_HEAD_BYTES))
    return pickle.loads(await answers.readexactly(size))


def _settle(answer: asyncio.Future[Any], result: object, error: Exception | None) -> None:
    if answer.cancelled():
        return
    if error:
        answer.set_exception(error)
    else:
        answer.set_result(result)


renderer = one_per_loop(Renderer)


async def there_or_in(thread: Threads, work: Callable[[], T]) -> T:
    """For work that must not wait in a queue."""
    with suppress(BusyError):
        return await renderer().at_once(work)
    return await thread.run(work)
