import os
import signal
import tempfile
import time
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from config import server
from config.local_services import MissingProgramError, Postgres, Redis
from config.processes import Processes

PARTS = ("web", "worker", "beat")


def _folder() -> Path:
    folder: Path = settings.DATA_DIR / "cluster"
    if folder.exists() or os.geteuid():
        folder.mkdir(mode=0o700, exist_ok=True)
    else:
        # For root, PostgreSQL runs as `nobody`, who cannot enter the data folder.
        folder.unlink(missing_ok=True)
        folder.symlink_to(tempfile.mkdtemp(prefix="cutcard-cluster-"))
    return folder.resolve()


def _write_variables(variables: dict[str, str]) -> None:
    """So that other commands can be run against this cluster."""
    path = settings.DATA_DIR / "cluster.env"
    path.touch(mode=0o600)
    path.write_text("".join(f"export {name}={value}\n" for name, value in variables.items()))


class Command(BaseCommand):
    help = "Try a cluster on loopback: web processes, a worker, beat, PostgreSQL and Redis."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add sample events and bots")

    def handle(self, *args: Any, demo: bool, **options: Any) -> None:
        with server.listen("127.0.0.1") as probe:
            port = probe.getsockname()[1]
        for stop in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, signal.default_int_handler)
        folder = _folder()
        try:
            with suppress(KeyboardInterrupt), Postgres(folder) as postgres, Redis(folder) as redis:
                variables = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
                _write_variables(variables)
                variables |= {"CUTCARD_DATA_DIR": str(settings.DATA_DIR), "PORT": str(port)}
                variables["PYTHONWARNINGS"] = "ignore:You're running the worker with superuser"
                with Processes(variables | ({"CUTCARD_DEMO": "true"} if demo else {})) as parts:
                    self._run(parts, port, demo=demo)
        except (MissingProgramError, RuntimeError) as error:
            raise CommandError(error) from None

    def _run(self, parts: Processes, port: int, *, demo: bool) -> None:
        try:
            if parts.run(*(["demo"] if demo else ["migrate", "--verbosity=0"])):
                raise CommandError("The database could not be prepared.")
            for name in PARTS:
                parts.start(name, name)
            parts.wait_until_healthy(port)
            self.stdout.write(f"Cutcard is at http://127.0.0.1:{port}/ (Ctrl-C stops it)")
            self.stdout.flush()
            while True:
                time.sleep(1)
                for name in parts.ended():
                    self.stderr.write(f"The {name} process ended. Starting it again.")
                    parts.start(name, name)
        finally:
            # A second signal, such as the one that make passes on, would leave servers behind.
            for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(stop, signal.SIG_IGN)
