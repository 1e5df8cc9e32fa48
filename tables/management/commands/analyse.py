import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from analysis import api
from blackjack.rules import MAX_SEATS
from core.commands import BadInputError, json_documents

VIEWERS: dict[str | None, api.Viewer] = {None: None, "public": "public"}
VIEWERS |= {str(seat): seat for seat in range(1, MAX_SEATS + 1)}
FLAGS = {"viewer": "--as", "score_to_beat": "--score-to-beat", "prizes": "--prize"}


class Command(BaseCommand):
    help = "Print each seat's chance, and each move's, where a table script stops."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="one script, or a .jsonl file")
        parser.add_argument(
            "--as",
            dest="viewer",
            metavar="SEAT|public",
            help="whose view to start from; by default the seat whose turn it is",
        )
        parser.add_argument("--seed", type=int, default=0, help="chooses the random cards")
        parser.add_argument("--review", action="store_true", help="price every decision made")
        parser.add_argument(
            "--score-to-beat", type=float, metavar="CHIPS", help="for a table with no cuts"
        )
        parser.add_argument(
            "--prize",
            dest="prizes",
            type=float,
            action="append",
            metavar="AMOUNT",
            help="once for each paid place, from first; adds expected prize money",
        )

    def handle(self, *args: Any, files: list[str], viewer: str | None, **options: Any) -> None:
        if viewer not in VIEWERS:
            raise BadInputError("--as", f"must be a seat number or public, not {viewer!r}")
        answer = api.review if options["review"] else api.analyse
        settings = {name: options[name] for name in ("seed", "score_to_beat", "prizes")}
        for path in files:
            for place, script in json_documents(path):
                try:
                    self.stdout.write(json.dumps(answer(script, VIEWERS[viewer], **settings)))
                except api.ScriptError as error:
                    name, _, cause = str(error).partition(": ")
                    raise BadInputError(place, FLAGS.get(name, name), cause) from None
