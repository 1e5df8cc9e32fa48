import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from blackjack.rules import MAX_SEATS
from blackjack.scripts.playing import script_result
from blackjack.scripts.reading import ScriptError, read_script
from core.commands import BadInputError, json_documents
from tables.live.script_messages import messages_for

VIEWERS = {"public": None} | {str(seat): seat for seat in range(1, MAX_SEATS + 1)}


class Command(BaseCommand):
    help = "Play table scripts through the rules engine, and print one line of JSON for each."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="one script, or a .jsonl file")
        parser.add_argument(
            "--as",
            dest="viewer",
            metavar="SEAT|public",
            help="print everything that this viewer's socket would be sent instead",
        )

    def handle(self, *args: Any, files: list[str], viewer: str | None, **options: Any) -> None:
        if viewer is not None and viewer not in VIEWERS:
            raise BadInputError("--as", f"must be a seat number or public, not {viewer!r}")
        for path in files:
            for place, data in json_documents(path):
                try:
                    self.stdout.write("\n".join(_lines(data, viewer)))
                except ScriptError as error:
                    raise BadInputError(place, error) from None


def _lines(data: object, viewer: str | None) -> list[str]:
    script = read_script(data)
    if viewer is None:
        return [json.dumps(script_result(script))]
    seat = VIEWERS[viewer]
    if seat is not None and seat > len(script.stacks):
        raise ScriptError("--as", f"this table has no seat {seat}")
    return list(messages_for(script, seat))
