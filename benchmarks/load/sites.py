"""The four set-ups, each on loopback with storage of its own that is then thrown away."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from config.local_services import Postgres, Redis, free_port
from config.processes import START_SECONDS, Processes

SETUPS = ("textbook", "cluster", "embedded", "bare")
REAL_SITES = ("cluster", "embedded", "stock")  # The last is for `benchmarks.load.stock`.
WEB_PROCESSES = 2


class Site:
    def __init__(self, setup: str, folder: Path, processes: Processes) -> None:
        self.setup, self.folder, self.processes = setup, folder, processes
        count = WEB_PROCESSES if setup in ("textbook", "cluster") else 1
        self.ports = [free_port() for _ in range(count)]

    async def ask(self, job: str, *numbers: int, module: str = "benchmarks.load.fill") -> Any:
        """Run a job of that module."""
        answer = self.folder / "answer.json"
        command = [job, str(answer), *map(str, numbers)]
        if await asyncio.to_thread(self.processes.run, *command, module=module):
            raise RuntimeError(f"The job {job} failed.")
        return json.loads(answer.read_text())

    def start(self) -> None:
        start = self.processes.start
        for port in self.ports:
            if self.setup == "textbook":
                options = [
                    "-v0",
                    "-b127.0.0.1",
                    f"-p{port}",
                    "benchmarks.load.textbook:application",
                ]
                start(f"web {port}", *options, module="daphne")
            elif self.setup == "bare":
                options = [f"--port={port}", "--ws-per-message-deflate=false", "--lifespan=off"]
                options += ["--log-level=error", "benchmarks.load.bare:application"]
                start(f"web {port}", *options, module="uvicorn")
            elif self.setup == "stock":
                start(f"web {port}", "serve", module="benchmarks.load.stock", PORT=str(port))
            else:
                command = ["web", "--processes=1"] if self.setup == "cluster" else ["serve"]
                start(f"web {port}", *command, PORT=str(port))
        for part in {"textbook": ["worker"], "cluster": ["worker", "beat"]}.get(self.setup, []):
            start(part, part)
        for port in self.ports:
            if self.setup in REAL_SITES:
                self.processes.wait_until_healthy(port)
            else:
                self._wait_until_listening(port)

    def _wait_until_listening(self, port: int) -> None:
        give_up = time.monotonic() + START_SECONDS
        while not self.processes.ended() and time.monotonic() < give_up:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return
            time.sleep(0.1)
        raise RuntimeError(f"The {self.setup} server did not start.")

    def _web_ids(self) -> list[int]:
        return [self.processes.running[f"web {port}"].pid for port in self.ports]

    def kilobytes(self) -> int:
        """The resident memory of the web processes, with any that they have started."""
        listed = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="]).splitlines()
        processes, ids = [list(map(int, line.split())) for line in listed], set(self._web_ids())
        return sum(size for pid, parent, size in processes if ids & {pid, parent})

    def cpu_seconds(self) -> float | None:
        """What the web processes have used so far. Only Linux tells it finely enough."""
        if sys.platform != "linux":
            return None
        lines = (Path(f"/proc/{pid}/stat").read_text() for pid in self._web_ids())
        ticks = (int(field) for line in lines for field in line.rpartition(")")[2].split()[11:13])
        return sum(ticks) / os.sysconf("SC_CLK_TCK")


@contextmanager
def site(setup: str, **changes: str) -> Iterator[Site]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cutcard-load-")))
        variables = {
            "CUTCARD_DATA_DIR": str(folder / "data"),
            "CUTCARD_PACE": "0",
            "CUTCARD_LOG_LEVEL": "WARNING",
            "CUTCARD_SOCKETS_PER_ADDRESS": "20000",
        }
        # Whatever this shell has set, a benchmark touches no real service.
        variables |= dict.fromkeys(["DATABASE_URL", "REDIS_URL", "EMAIL_URL"], "")
        variables |= {"CUTCARD_SITE_URL": "", "CUTCARD_CURRENCY": "PLAY"}
        if setup in ("textbook", "cluster"):
            variables["DATABASE_URL"] = stack.enter_context(Postgres(folder)).url
            variables["REDIS_URL"] = stack.enter_context(Redis(folder)).url
        if setup == "textbook":
            variables["DJANGO_SETTINGS_MODULE"] = "benchmarks.load.textbook_settings"
        log = stack.enter_context((folder / "log").open("a+"))
        try:
            with Processes(variables | changes, log) as processes:
                yield Site(setup, folder, processes)
        except Exception as error:
            error.add_note(f"The end of the servers' log:\n{(folder / 'log').read_text()[-3000:]}")
            raise
