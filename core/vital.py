"""A process that can no longer serve exits, so that its supervisor starts a sound one.

It exits at once, as in a crash: all that was acknowledged is stored, and a tidy stop would need
the very memory or threads that are missing.
"""

import logging
import os
import sys
import threading
from collections.abc import Callable, Coroutine
from functools import wraps
from queue import SimpleQueue
from typing import Any, ParamSpec

logger = logging.getLogger(__name__)

P = ParamSpec("P")
Loop = Callable[P, Coroutine[Any, Any, None]]

FAULT_STATUS = 70
GRACE_SECONDS = 5
_LAST_WORDS = "This process cannot serve, and exits: %s."

stopping = threading.Event()


def report_death(part: str, error: BaseException | None = None) -> None:
    if not stopping.is_set():
        logger.error("The %s has ended", part, exc_info=error, extra={"dead_part": part})


def lasting(part: str) -> Callable[[Loop[P]], Loop[P]]:
    """For a coroutine that must run until it is cancelled."""

    def decorate(loop: Loop[P]) -> Loop[P]:
        @wraps(loop)
        async def watched(*args: P.args, **kwargs: P.kwargs) -> None:
            try:
                await loop(*args, **kwargs)
            except Exception as error:
                report_death(part, error)
            else:
                report_death(part)

        return watched

    return decorate


def start_thread(part: str, loop: Callable[[], object]) -> None:
    """For a function that must run until the process stops."""

    def watched() -> None:
        try:
            loop()
        except BaseException as error:
            report_death(part, error)
        else:
            report_death(part)

    threading.Thread(target=watched, name=part, daemon=True).start()


def _fault_in(record: logging.LogRecord) -> str:
    # A warning that is logged while an error is being handled does not carry that error.
    error = record.exc_info[1] if record.exc_info else sys.exception()
    for one in (error, error and error.__context__):
        if isinstance(one, MemoryError):
            return "it ran out of memory"
        if isinstance(one, RuntimeError) and one.args == ("can't start new thread",):
            return "it could not start a thread"
    part = getattr(record, "dead_part", None)
    return f"its {part} has ended" if part else ""


class _ExitOnFault(logging.Handler):
    """Django, uvicorn, asyncio and Celery each catch every error, log it, and carry on."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.msg is not _LAST_WORDS and (fault := _fault_in(record)):
            try:
                logger.critical(_LAST_WORDS, fault)
            finally:
                os._exit(FAULT_STATUS)


_handler = _ExitOnFault()


def exit_on_faults() -> None:
    """Call it after Django is set up, which replaces the handlers of the log."""
    logging.getLogger().addHandler(_handler)
    threading.excepthook = lambda died: report_death(
        f"thread {died.thread.name if died.thread else ''}", died.exc_value
    )
    # A new thread with no memory for its first frame dies unseen, and whoever started it waits for
    # ever. It can call no Python either, so the hook is a C function that wakes an older thread.
    ignored: SimpleQueue[Any] = SimpleQueue()
    start_thread("watch for lost errors", lambda: _read_ignored_errors(ignored))
    sys.unraisablehook = ignored.put


def _read_ignored_errors(ignored: SimpleQueue[Any]) -> None:
    while True:
        logger.error("Python could not raise an error", exc_info=ignored.get().exc_value)


def begin_stopping() -> None:
    """Work that outlasts the grace is abandoned. It is still due, so the next start takes it up."""

    def give_up() -> None:
        logger.warning("Stopping without the work that is still under way. It will be done again.")
        os._exit(0)

    stopping.set()
    timer = threading.Timer(GRACE_SECONDS, give_up)
    timer.daemon = True
    timer.start()
