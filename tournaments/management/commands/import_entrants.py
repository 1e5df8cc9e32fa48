import json
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from core import clock
from core.commands import BadInputError, read_bytes
from core.errors import NotAllowedError
from tournaments.imports import importing
from tournaments.imports.reading import cells, dates, listing, people
from tournaments.imports.reading.problems import BadListError, Problem, quoted
from tournaments.models import Event
from wallet.money import format_money

SHOWN_PROBLEMS = 10


class Command(BaseCommand):
    help = "Enter the people in a CSV or xlsx file into an event: all of them, or none."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="EVENT_SLUG")
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--dry-run", action="store_true", help="read the file; store nothing")
        parser.add_argument("--json", action="store_true", help="print the rows as understood")
        parser.add_argument(
            "--date-order",
            choices=list(dates.ORDERS),
            help="the order of day, month and year, for dates such as 03/04/1980",
        )

    def handle(self, *args: Any, slug: str, file: str, **options: Any) -> None:
        event = Event.objects.filter(slug=slug).first()
        if event is None:
            raise BadInputError(slug, "no event has this slug")
        try:
            read = listing.read(read_bytes(file, cells.MAX_BYTES))
            listed = _understand(read, options["date_order"])
            if options["dry_run"]:
                outcome = _rehearse(event, listed, read.labels)
            else:
                done = importing.enter_all(event.pk, listed, read.labels, by=None)
                assert done is not None
                outcome = f"Added {_summary(done)}"
        except BadListError as error:
            raise BadInputError(file, _in_one_line(error)) from None
        except NotAllowedError as error:
            raise BadInputError(file, f"event {slug}", error) from None
        for note in read.notes:
            self.stderr.write(note, style_func=str)
        self._print(listed, outcome, as_json=options["json"], dry_run=options["dry_run"])

    def _print(
        self, listed: list[people.Person], outcome: str, *, as_json: bool, dry_run: bool
    ) -> None:
        if as_json:
            rows = [{"name": one.name, "email": one.email, "born": one.born} for one in listed]
            self.stdout.write(json.dumps(rows, default=str))
            self.stderr.write(outcome, style_func=str)
            return
        for one in listed if dry_run else []:
            self.stdout.write(
                f"{one.row:>5}  {one.name:30}  {one.born or '-'!s:10}  {one.email or '-'}"
            )
        self.stdout.write(outcome)


def _understand(read: listing.Listing, order: str | None) -> list[people.Person]:
    try:
        return people.understand(read, clock.now().date(), order)
    except people.AmbiguousDatesError as doubt:
        ways = " or ".join(f"--date-order {name} for {day}" for name, day in doubt.readings.items())
        cause = f"{quoted(doubt.line.born)} is ambiguous, and no other date settles it. Add {ways}."
        raise BadListError(Problem(cause, doubt.line.row, read.labels["born"])) from None


def _rehearse(event: Event, listed: list[people.Person], labels: dict[str, str]) -> str:
    try:
        return f"Would add {_summary(importing.preview(event, listed, labels, None))}"
    except BadListError as error:
        return f"The file reads well, but an import would fail: {_in_one_line(error)}"
    except NotAllowedError as error:
        return f"The file reads well, but an import would fail: {error}"


def _summary(preview: importing.Preview) -> str:
    cash = f" Paid in cash, outside the site: {format_money(preview.cash)}." * bool(preview.cash)
    return f"{preview.added:,}, skipping {preview.skipped:,} already entered or repeated.{cash}"


def _in_one_line(error: BadListError) -> str:
    more = len(error.problems[SHOWN_PROBLEMS:])
    shown = [str(problem) for problem in error.problems[:SHOWN_PROBLEMS]]
    return " | ".join(shown + [f"and {more:,} more"] * bool(more))
