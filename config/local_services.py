"""A PostgreSQL or Redis server of our own, on loopback, with its files in a given folder."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Self

import psycopg
import redis

START_SECONDS = 60


class MissingProgramError(Exception):
    pass


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def find_program(name: str, package: str) -> str:
    # Debian keeps PostgreSQL's programs off the PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = str(debian[-1]) if debian else shutil.which(name)
    if found is None:
        raise MissingProgramError(f"{name} is missing. Install it: apt install {package}")
    return found


class LocalServer(ABC):
    url: str
    command: list[str]
    stop_signal = signal.SIGTERM

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.port = free_port()
        self.password = secrets.token_hex(16)
        self.run_as: dict[str, Any] = {"cwd": folder}

    @abstractmethod
    def answers(self) -> bool: ...

    def start(self) -> None:
        log_path = self.folder / f"{type(self).__name__.lower()}.log"
        with log_path.open("a") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, start_new_session=True, **self.run_as
            )
        give_up = time.monotonic() + START_SECONDS
        while not self.answers():
            if self.process.poll() is not None or time.monotonic() > give_up:
                self.process.kill()
                raise RuntimeError(f"{self.command[0]} did not start:\n{log_path.read_text()}")
            time.sleep(0.05)

    def stop(self) -> None:
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


class Postgres(LocalServer):
    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave.

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        data, password_file = folder / "postgres", folder / "postgres-password"
        if data.exists():
            self.password = password_file.read_text()
        self.url = f"postgres://cutcard:{self.password}@127.0.0.1:{self.port}/postgres"
        self.command = [find_program("postgres", "postgresql"), "-D", str(data)]
        self.command += ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self.run_as["user"] = "nobody"
            shutil.chown(folder, "nobody")
        if data.exists():
            return
        password_file.write_text(self.password)
        initdb = [find_program("initdb", "postgresql"), "-D", str(data), "-U", "cutcard"]
        initdb += ["--auth=scram-sha-256", f"--pwfile={password_file}", "-E", "UTF8", "--no-sync"]
        subprocess.run(initdb, check=True, capture_output=True, **self.run_as)

    def answers(self) -> bool:
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(LocalServer):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}/0"
        self.command = [find_program("redis-server", "redis-server"), "--bind", "127.0.0.1"]
        self.command += ["--port", str(self.port), "--save", "", "--requirepass", self.password]

    def answers(self) -> bool:
        try:
            with socket.create_connection(("127.0.0.1", self.port)):
                return bool(redis.Redis.from_url(self.url).ping())
        except (OSError, redis.RedisError):
            return False
