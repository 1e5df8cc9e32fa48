"""The site's commands as child processes, for a cluster on one machine."""

import os
import subprocess
import sys
import time
import urllib.request
from collections.abc import Mapping
from typing import IO, Self

from config.settings.environment import BASE_DIR

START_SECONDS = 120
STOP_SECONDS = 15


class Processes:
    def __init__(self, variables: Mapping[str, str], output: IO[str] | None = None) -> None:
        self.environment = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings", **variables}
        self.running: dict[str, subprocess.Popen[bytes]] = {}
        self._output = output

    def start(self, name: str, *command: str, module: str = "config", **variables: str) -> None:
        self.running[name] = subprocess.Popen(
            [sys.executable, "-m", module, *command],
            env=self.environment | variables,
            cwd=BASE_DIR,
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
            start_new_session=True,  # Ctrl-C reaches only us, and we stop them in order.
        )

    def run(self, *command: str, module: str = "config") -> int:
        self.start(command[0], *command, module=module)
        status = self.running[command[0]].wait()
        del self.running[command[0]]
        return status

    def ended(self) -> list[str]:
        return [name for name, process in self.running.items() if process.poll() is not None]

    def wait_until_healthy(self, port: int) -> None:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        give_up = time.monotonic() + START_SECONDS
        while not self.ended() and time.monotonic() < give_up:
            try:
                with direct.open(f"http://127.0.0.1:{port}/healthz", timeout=10):
                    return
            except OSError:
                time.sleep(0.1)
        raise RuntimeError(f"The site did not start. Ended: {', '.join(self.ended()) or 'nothing'}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for process in self.running.values():
            process.terminate()
        for process in self.running.values():
            try:
                process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
