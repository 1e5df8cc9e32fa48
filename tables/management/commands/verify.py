from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from blackjack.proofs.fields import ProofError
from blackjack.proofs.verifying import verify
from core.commands import BadInputError, parse_json, read_text


class Command(BaseCommand):
    help = "Check the downloaded proof of a table, draw, seating or lot. Exits 1 if it fails."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        try:
            findings = verify(parse_json(file, read_text(file)))
        except ProofError as error:
            raise BadInputError(file, error) from None
        for step, holds, detail in findings:
            self.stdout.write(f"{'ok' if holds else 'FAILED':<7}{step}: {detail}")
        if not findings[-1].holds:
            raise CommandError(f"{file}: the proof does not hold", returncode=1)
        self.stdout.write("The proof holds.")
