import sqlite3
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from core.commands import BadInputError


class Command(BaseCommand):
    help = "Copy the SQLite database to a new file, as of one moment. The site may be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if settings.DATABASE_URL:
            raise BadInputError("DATABASE_URL", "back up PostgreSQL with pg_dump --format=custom")
        source = Path(str(settings.DATABASES["default"]["NAME"]))
        if not source.exists():
            raise BadInputError(source, "there is no database. Check CUTCARD_DATA_DIR")
        try:
            file.touch(mode=0o600, exist_ok=False)  # It will hold the seeds of tables in play.
        except OSError as error:
            raise BadInputError(file, error.strerror) from None
        try:
            with closing(sqlite3.connect(source, timeout=30)) as live:
                live.execute("VACUUM INTO ?", [str(file)])
        except sqlite3.Error as error:
            file.unlink()
            raise BadInputError(file, error) from None
        self.stdout.write(f"Saved {file} ({file.stat().st_size:,} bytes)")
