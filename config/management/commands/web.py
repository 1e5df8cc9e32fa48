import os
import tempfile
import threading
from argparse import ArgumentParser
from contextlib import closing, suppress
from typing import Any

import uvicorn
from django.db import Error, connection
from uvicorn.supervisors import Multiprocess

from config import server
from config.management.commands._cluster import ClusterCommand
from config.setup import claiming
from core.commands import BadInputError


class Command(ClusterCommand):
    help = "Serve a cluster's pages and sockets on PORT. It does not migrate."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--processes", type=int, default=2, help="about one per core")

    def handle(self, *args: Any, host: str, processes: int, **options: Any) -> None:
        if processes < 1:
            raise BadInputError("--processes", "it must be 1 or more")
        listener, config = server.listen(host), server.configure(processes)
        # In a thread, since the site must start and say so even while its database is away.
        threading.Thread(target=self._invite, daemon=True).start()
        if processes == 1:
            uvicorn.Server(config).run([listener])
            return
        with tempfile.TemporaryDirectory(prefix="cutcard-metrics-") as folder:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
            Multiprocess(config, [listener]).run()  # It replaces a process that dies.

    def _invite(self) -> None:
        with suppress(Error), closing(connection):
            if lines := claiming.invitation():
                self.stdout.write("\n".join(lines))
                self.stdout.flush()
