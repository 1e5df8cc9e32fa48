import os
import socket
import sys
from argparse import ArgumentParser
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand

from config import addressing, data_folder, embedded, server
from config.setup import claiming


class Command(BaseCommand):
    help = "Migrate, then run the whole site in one process on PORT."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add sample events and bots")
        self.add_network_arguments(parser)

    def add_network_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", help="the address to listen on, if not 127.0.0.1")
        parser.add_argument("--lan", action="store_true", help="let the room's phones in, by http")

    def variables(self, **options: Any) -> dict[str, str]:
        """Those that must change before this can run."""
        return {"CUTCARD_DEMO": "true"} if options["demo"] and not settings.CUTCARD_DEMO else {}

    def handle(self, *args: Any, host: str | None, lan: bool, **options: Any) -> None:
        hosts = addressing.hosts_to_listen_on(host, lan=lan)
        if changes := self.variables(**options) | addressing.implied_variables(hosts[0]):
            # Settings are read once, at start-up, and renderers inherit them.
            os.execve(sys.executable, sys.orig_argv, os.environ | changes)
        with data_folder.claim(settings.DATA_DIR), ExitStack() as stack:
            listeners = [stack.enter_context(server.listen(one)) for one in hosts]
            if options.get("demo"):
                call_command("demo")
            else:
                call_command("migrate", verbosity=0)
            lines = self.greeting(hosts[0], listeners[0], lan=lan) + claiming.invitation()
            embedded.serve(listeners, lambda: self._say(lines))

    def greeting(self, host: str, listener: socket.socket, *, lan: bool) -> list[str]:
        return addressing.greeting(host, listener, lan=lan, colour=self.stdout.isatty())

    def _say(self, lines: list[str]) -> None:
        # A terminal that lacks the QR code's characters must not stop the site.
        encoding = sys.stdout.encoding or "ascii"
        self.stdout.write("\n".join(lines).encode(encoding, "replace").decode(encoding))
        self.stdout.flush()
