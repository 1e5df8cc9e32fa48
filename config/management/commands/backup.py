from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from config import dumping
from core.commands import BadInputError


class Command(BaseCommand):
    help = "Copy the database to a new file, as of one moment. The site may be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            dumping.write(file)
        except dumping.BackupError as error:
            raise BadInputError(file, error) from None
        except OSError as error:
            raise BadInputError(file, error.strerror) from None
        self.stdout.write(f"Saved {file} ({file.stat().st_size:,} bytes)")
