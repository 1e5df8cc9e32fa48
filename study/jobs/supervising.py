"""Whichever process runs tasks keeps one analysis process, while there is work for it."""

import logging
import os
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from django.db import connection

from study.jobs import working

logger = logging.getLogger(__name__)

NICENESS = 15  # Moves come first, then pages.
IDLE_SECONDS = 600
HUNG_SECONDS = 300  # Long, since on a busy machine it may take minutes even to start.
RESTART_SECONDS = 2  # The least time between starts.
AFTER_A_CRASH_SECONDS = 15  # So that one which cannot start does not use up a core in trying.


class Supervisor:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._guard = threading.Lock()
        self._may_start_at = self._used_at = self._heard_at = -float("inf")

    def call(self) -> None:
        """There is work."""
        with self._guard:
            self._used_at = time.monotonic()
            if self.process is None and self._used_at >= self._may_start_at:
                self._may_start_at, self._heard_at = self._used_at + RESTART_SECONDS, self._used_at
                self._start()
            elif self.process and self._used_at - self._heard_at > HUNG_SECONDS:
                self.process.kill()
            if self.process and self.process.stdin:
                with suppress(OSError):  # It has just died, or has calls enough to read.
                    self.process.stdin.write(b".")

    def rest(self) -> None:
        """There is none."""
        if time.monotonic() - self._used_at > IDLE_SECONDS:
            self.stop()

    def stop(self) -> None:
        """The system does the same when this process ends, however it ends."""
        with self._guard:
            process, self.process = self.process, None
            if process and process.stdin:
                process.stdin.close()

    def _start(self) -> None:
        holder, pipe = uuid.uuid4().hex, subprocess.PIPE
        # Not with -m, since the working directory need not be the site's.
        start = f"import sys; sys.path[:] = {sys.path!r}; from study.jobs.starting import main"
        command = [sys.executable, "-c", f"{start}; main({holder!r}, {NICENESS})"]
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0)
        if self.process.stdin and sys.platform != "win32":
            os.set_blocking(self.process.stdin.fileno(), False)
        listen = partial(self._listen, self.process, holder)
        threading.Thread(target=listen, name="analysis", daemon=True).start()

    def _listen(self, process: subprocess.Popen[bytes], holder: str) -> None:
        assert process.stdout is not None
        with process.stdout:
            for line in process.stdout:
                self._heard_at = time.monotonic()
                if line.strip().isdigit():
                    _safely(partial(working.announce, int(line)))
        if status := process.wait():
            logger.warning("The analysis process ended with status %d.", status)
            self._may_start_at = time.monotonic() + AFTER_A_CRASH_SECONDS
        _safely(partial(working.give_back, holder))
        if self.process is process:
            self.stop()  # The next sweep starts another, if there is work.


def _safely(work: Callable[[], None]) -> None:
    try:
        work()
    except Exception:
        logger.exception("News from the analysis process was lost.")
    finally:
        connection.close()


supervisor = Supervisor()
