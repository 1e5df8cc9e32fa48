import os
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand

from config import data_folder, embedded, server


class Command(BaseCommand):
    help = "Migrate, then run the whole site in one process on PORT."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add sample events and bots")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")

    def handle(self, *args: Any, demo: bool, host: str, **options: Any) -> None:
        if demo and not settings.CUTCARD_DEMO:
            # Settings are read once, at start-up, and the demo changes some of them.
            os.execve(sys.executable, sys.orig_argv, os.environ | {"CUTCARD_DEMO": "true"})
        with data_folder.claim(settings.DATA_DIR):
            self._serve(host, demo=demo)

    def _serve(self, host: str, *, demo: bool) -> None:
        listener = server.listen(host)
        if demo:
            call_command("demo")
        else:
            call_command("migrate", verbosity=0)
        address = server.address_of(listener)

        def when_ready() -> None:
            self.stdout.write(f"Cutcard is at {address} (Ctrl-C stops it)")
            self.stdout.flush()

        embedded.serve(listener, when_ready)
