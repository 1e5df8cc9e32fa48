import json
import re
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.utils import timezone

from accounts.zones import site_zone
from core import clock
from core.commands import BadInputError, read_bytes
from core.errors import NotAllowedError
from tournaments.imports import importing
from tournaments.imports.reading import cells, dates, understanding
from tournaments.imports.reading.columns import Meaning
from tournaments.imports.reading.listing import Choices
from tournaments.imports.reading.people import Person
from tournaments.imports.reading.problems import BadListError, Problem, quoted
from tournaments.imports.reading.understanding import Reading
from tournaments.models import Event
from wallet.money import format_money

SHOWN_PROBLEMS = 10
_FIELDS = ("name", "email", "born")
_DETAILS = ("row", "member_number", "phone", "session", "tender", "repeats")


class Command(BaseCommand):
    help = "Enter the people in a CSV, xlsx, xls or ods file into an event: all of them, or none."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("slug", metavar="EVENT_SLUG")
        add("file", metavar="FILE")
        add("--dry-run", action="store_true", help="read the file; store nothing")
        add("--json", action="store_true", help="print the rows as understood")
        add("--details", action="store_true", help=f"with --json, add {', '.join(_DETAILS)}")
        add(
            "--date-order",
            choices=list(dates.ORDERS),
            help="the order of day, month and year, for dates such as 03/04/1980",
        )
        add(
            "--column",
            action="append",
            metavar="COLUMN=MEANING",
            help=f"a column's letter or heading, and one of: {', '.join(Meaning.values)}",
        )
        add("--header-row", type=int, metavar="ROW", help="the row of headings, or 0 for none")
        add("--sheet", help="the title of the workbook's sheet that has the list")
        add("--leave-out", action="append", metavar="ROWS", help="rows to skip, such as 4,7-9")
        add(
            "--keep",
            action="append",
            metavar="ROWS",
            help="rows to enter, though they look like a refund, a footer or a repeat",
        )
        add(
            "--tender",
            choices=list(importing.TENDERS),
            help="how people paid, where the list does not say (default: cash)",
        )
        add("--reason", help="why complimentary entries are given, for the audit log")

    def handle(self, *args: Any, slug: str, file: str, **options: Any) -> None:
        with timezone.override(site_zone()):
            self._import(slug, file, options)

    def _import(self, slug: str, file: str, options: dict[str, Any]) -> None:
        event = Event.objects.filter(slug=slug).first()
        if event is None:
            raise BadInputError(slug, "no event has this slug")
        choices, tender = _choices(options), options["tender"] or ""
        if tender == "comp" and not (options["reason"] or options["dry_run"]):
            raise BadInputError("--tender comp", "add --reason, for the audit log")
        reason = options["reason"] or "The list has them as complimentary."
        try:
            grid = cells.read(read_bytes(file, cells.MAX_BYTES))
            reading = understanding.understand(grid, clock.now().date(), choices)
            _check(reading)
            if options["dry_run"]:
                outcome, notes = _rehearse(event, reading, tender)
            else:
                labels = reading.listing.labels
                done = importing.enter_all(
                    event.pk, reading.people, labels, by=None, tender=tender, reason=reason
                )
                outcome, notes = f"Added {_summary(done)}", done.notes
        except BadListError as error:
            raise BadInputError(file, _in_one_line(error.problems)) from None
        except NotAllowedError as error:
            raise BadInputError(file, f"event {slug}", error) from None
        for note in [*_columns(reading), *_notes(reading, notes)]:
            self.stderr.write(str(note), style_func=str)
        self._print(reading.people, outcome, options)

    def _print(self, listed: list[Person], outcome: str, options: dict[str, Any]) -> None:
        if options["json"]:
            fields = _FIELDS + _DETAILS * options["details"]
            rows = [{name: getattr(one, name) or None for name in fields} for one in listed]
            self.stdout.write(json.dumps(rows, default=str))
            self.stderr.write(outcome, style_func=str)
            return
        for one in listed if options["dry_run"] else []:
            self.stdout.write(
                f"{one.row:>5}  {one.name:30}  {one.born or '-'!s:10}  {one.email or '-'}"
            )
        self.stdout.write(outcome)


def _choices(options: dict[str, Any]) -> Choices:
    meanings = {}
    for given in options["column"] or []:
        column, _, meaning = (part.strip() for part in given.rpartition("="))
        if not column or meaning not in Meaning.values:
            cause = f"write it like B=email. A column can mean: {', '.join(Meaning.values)}"
            raise BadInputError(f"--column {given}", cause)
        meanings[column] = Meaning(meaning)
    return Choices(
        options["sheet"] or "",
        options["header_row"],
        meanings,
        _rows("--leave-out", options["leave_out"]),
        _rows("--keep", options["keep"]),
        options["date_order"] or "",
    )


def _rows(flag: str, given: list[str] | None) -> frozenset[int]:
    rows: set[int] = set()
    for part in ",".join(given).split(",") if given else []:
        found = re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", part.strip())
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not 0 < len(span) <= cells.MAX_ROWS:
            raise BadInputError(f"{flag} {part}", "write rows like 4,7-9")
        rows.update(span)
    return frozenset(rows)


def _check(reading: Reading) -> None:
    """What the preview would ask is refused, with the flag that answers it."""
    if reading.listing.lines and not reading.has_names:
        labels = ", ".join(one.label for one in reading.listing.columns)
        cause = f"No header says which column has the names. The columns are {labels}."
        advice = "Say which, as in --column A=name, and give --header-row if it is not found."
        raise BadListError(Problem(f"{cause} {advice}"))
    if problems := reading.problems:
        rows = ",".join(str(one.row) for one in problems[:SHOWN_PROBLEMS])
        advice = f" Mend the file, or add --leave-out {rows}." * bool(reading.listing.lines)
        raise BadListError(Problem(_in_one_line(problems) + advice))
    if doubt := reading.doubt:
        ways = " or ".join(f"--date-order {name} for {day}" for name, day in doubt.readings.items())
        cause = f"{quoted(doubt.text)} is ambiguous, and no other date settles it. Add {ways}."
        raise BadListError(Problem(cause, doubt.row, reading.listing.label(Meaning.BORN)))


def _columns(reading: Reading) -> list[str]:
    columns = reading.listing.columns
    used = [f"{one.label} as {one.meaning}" for one in columns if one.meaning != Meaning.UNUSED]
    unused = [one.label for one in columns if one.meaning == Meaning.UNUSED]
    lines = [f"Columns read: {', '.join(used)}.", f"Columns not used: {', '.join(unused)}."]
    return lines if unused else lines[:1]


def _notes(reading: Reading, more: list[Problem]) -> list[Problem]:
    left_out = [Problem(f"Left out. {why}".strip(), row) for row, why in reading.left_out.items()]
    return sorted([*reading.notes, *left_out, *more], key=lambda note: note.row or 0)


def _rehearse(event: Event, reading: Reading, tender: str) -> tuple[str, list[Problem]]:
    fails = "The file reads well, but an import would fail:"
    try:
        preview = importing.preview(event, reading.people, reading.listing.labels, None, tender)
    except NotAllowedError as error:
        return f"{fails} {error}", []
    if preview.problems:
        return f"{fails} {_in_one_line(preview.problems)}", preview.notes
    return f"Would add {_summary(preview)}", preview.notes


def _summary(preview: importing.Preview) -> str:
    money = "".join(
        f" {one.words.capitalize()}{', outside the site' * (tender == 'cash')}: "
        f"{format_money(one.amount)}."
        for tender, one in preview.totals.items()
    )
    return f"{preview.added:,}, skipping {preview.skipped:,} already entered or repeated.{money}"


def _in_one_line(problems: list[Problem]) -> str:
    more = len(problems[SHOWN_PROBLEMS:])
    shown = [str(problem) for problem in problems[:SHOWN_PROBLEMS]]
    return " | ".join(shown + [f"and {more:,} more"] * bool(more))
