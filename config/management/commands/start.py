import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from config.management.commands import serve
from config.settings.environment import DEMO_PASSWORD, START_COMMAND, own_site_dir
from config.settings.reading import text
from core.commands import BadInputError


class Command(serve.Command):
    help = "Run a site of your own: as `serve`, in a data folder that the demo does not use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.add_network_arguments(parser)

    def variables(self, **options: Any) -> dict[str, str]:
        changes = {"CUTCARD_DEMO": "false"} if settings.CUTCARD_DEMO else {}
        if not text("CUTCARD_DATA_DIR"):
            return changes | {"CUTCARD_DATA_DIR": str(own_site_dir())}
        if (settings.DATA_DIR / DEMO_PASSWORD).exists():
            cause = "this folder holds the demo. Unset the variable, or choose another folder"
            raise BadInputError("CUTCARD_DATA_DIR", settings.DATA_DIR, cause)
        return changes

    def greeting(self, host: str, listener: socket.socket, *, lan: bool) -> list[str]:
        lines = super().greeting(host, listener, lan=lan)
        lines.append(f"Its data is in {settings.DATA_DIR} (CUTCARD_DATA_DIR, for other commands).")
        if not lan:
            lines.append(f"To let the room's phones in, start it with: {START_COMMAND.for_a_room}")
        return lines
