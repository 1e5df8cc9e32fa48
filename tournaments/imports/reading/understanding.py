"""From a file's cells to checked people. Only a name is needed: any other bad cell is a note."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import TypeVar

from django.core.exceptions import ValidationError

from accounts import members
from tournaments.imports.reading import (
    cells,
    dropouts,
    listing,
    people,
    repeats,
    shapes,
    tickets,
    words,
)
from tournaments.imports.reading.birthdays import Birthdays, Doubt
from tournaments.imports.reading.columns import NAME_PARTS, SPARE_PARTS, Meaning
from tournaments.imports.reading.listing import Choices, Line, Listing
from tournaments.imports.reading.people import Person
from tournaments.imports.reading.problems import BadListError, Problem, quoted
from tournaments.imports.reading.vocabulary import Term

_TOO_WIDE = "It has more cells than the header. Put quotes around text that holds the separator."
_PERSONAL = (Meaning.EMAIL, Meaning.BUYER_EMAIL, Meaning.BORN, Meaning.MEMBER_NUMBER, Meaning.PHONE)

T = TypeVar("T")


@dataclass
class Reading:
    listing: Listing
    people: list[Person] = field(default_factory=list)
    left_out: dict[int, str] = field(default_factory=dict)  # why, by row. Empty if by choice
    notes: list[Problem] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # These stop an import,
    doubt: Doubt | None = None  # and so does this.

    @property
    def has_names(self) -> bool:
        return bool(self.listing.meaning(*NAME_PARTS))


def understand(grid: cells.Grid, today: date, choices: Choices | None = None) -> Reading:
    """Raises BadListError only for too long a list, or a choice of something that is not there."""
    choices = choices or Choices()
    read = listing.read(grid, choices)
    reading = Reading(read, notes=[Problem(note) for note in read.notes])
    if strays := (choices.left_out | choices.kept) - {number for number, _ in read.sheet.rows}:
        raise BadListError(Problem("The file has nothing in this row.", min(strays)))
    if not read.lines:
        reading.problems.append(Problem("Nobody is listed under this header.", read.header.row))
    elif not reading.has_names:
        reading.problems.append(Problem("No column seems to hold names."))
    else:
        _read_lines(reading, today, choices)
    return reading


def name_in(read: Listing, line: Line) -> str:
    return " ".join(_parts(read, line, *NAME_PARTS) or _parts(read, line, *SPARE_PARTS))


def _parts(read: Listing, line: Line, *meanings: Meaning) -> list[str]:
    """Beside other parts, a dash or NULL stands for none. "Null" and "Na" are surnames."""
    parts = read.texts(line, *meanings)
    real = [one for one in parts if not re.fullmatch(r"[-–—.?]+|NULL|#?N/A|n/a|\\N", one)]
    return [one for one in real if one.casefold() != "info requested"]


def _read_lines(reading: Reading, today: date, choices: Choices) -> None:
    read = reading.listing
    for line in read.lines:
        if line.row in choices.left_out:
            reading.left_out[line.row] = ""
        elif line.is_no_entry and line.row not in choices.kept:
            reading.left_out[line.row] = line.is_no_entry
        elif not (name_in(read, line) or read.texts(line, *_PERSONAL)):
            reading.left_out[line.row] = "It names nobody."
    lines = [line for line in read.lines if line.row not in reading.left_out]
    birthdays = Birthdays(read, lines, today, choices.date_order)
    reading.doubt = birthdays.doubt
    reading.notes += [Problem(birthdays.note)] * bool(birthdays.note)
    listed = []
    for line in lines:
        if line.is_too_wide and line.row not in choices.kept:
            reading.problems.append(Problem(_TOO_WIDE, line.row))
        elif person := _Row(reading, line).person(birthdays):
            listed.append((line, person))
    reading.notes += repeats.mark(read, listed, choices.kept)
    reading.people = [person for _, person in listed]
    _note_quantities(reading, listed)
    reading.notes += dropouts.doubts(read, [line for line in lines if not line.is_no_entry])


def _note_quantities(reading: Reading, listed: list[repeats.Listed]) -> None:
    for column in reading.listing.meaning(Meaning.UNUSED):
        if column.heading.field == Term.QUANTITY and not column.heading.unknown:
            reading.notes += [
                Problem(f"This is for {count} tickets, and enters one person.", row, column.label)
                for (row, texts, *_), _ in listed
                if re.fullmatch(r"[2-9]|[1-9]\d", count := texts[column.index])
            ]


class _Row:
    def __init__(self, reading: Reading, line: Line) -> None:
        self._reading, self._listing, self._line = reading, reading.listing, line

    def person(self, birthdays: Birthdays) -> Person | None:
        text = name_in(self._listing, self._line)
        try:
            name = people.clean_name(text)
        except ValidationError as error:
            cause = error.messages[0] if text else "The name is missing."
            label = self._listing.label(*NAME_PARTS)
            self._reading.problems.append(Problem(cause, self._line.row, label))
            return None
        return Person(
            name,
            self._first(Meaning.EMAIL, people.clean_email) or self._buyers_address(name),
            self._born(birthdays),
            self._line.row,
            member_number=self._first(Meaning.MEMBER_NUMBER, _member_number),
            phone=self._first(Meaning.PHONE, _phone) or "",
            session=self._first(Meaning.SESSION, str) or "",
            tender=self._tender(),
        )

    def _note(self, cause: str, label: str) -> None:
        self._reading.notes.append(Problem(cause, self._line.row, label))

    def _first(self, meaning: Meaning, clean: Callable[[str], T]) -> T | None:
        for column in self._listing.meaning(meaning):
            if not shapes.is_nothing(text := self._line.cells[column.index]):
                try:
                    return clean(text)
                except ValidationError as error:
                    self._note(f"{error.messages[0]} It is not imported.", column.label)
        return None

    def _buyers_address(self, name: str) -> str | None:
        """Under somebody else's address, that somebody's account would be entered."""
        if not (email := self._first(Meaning.BUYER_EMAIL, people.clean_email)):
            return None
        buyer = " ".join(_parts(self._listing, self._line, *SPARE_PARTS))
        theirs, own = set(words.split(buyer)), set(words.split(name))
        is_the_buyer = theirs <= own or own <= theirs
        if is_the_buyer or shapes.likeness(name, email) > shapes.likeness(buyer, email):
            return email
        cause = f"This is the address of {quoted(buyer)}, so they enter without one."
        self._note(cause, self._listing.label(Meaning.BUYER_EMAIL))
        return None

    def _born(self, birthdays: Birthdays) -> date | None:
        try:
            return birthdays.of(self._line)
        except ValidationError as error:
            cause = f"{error.messages[0]} It is not imported, so check their age."
            self._note(cause, self._listing.label(Meaning.BORN))
            return None

    def _tender(self) -> str:
        """How they meant to pay counts only if no column says that they have not."""
        found = []
        for column in self._listing.meaning(Meaning.TENDER, Meaning.STATUS):
            text = self._line.cells[column.index]
            if column.meaning == Meaning.STATUS:
                state = tickets.spelt_out(text, column.values)
                found.append("" if tickets.is_no(text) else tickets.tender(state))
            elif not text and column.heading.field == Term.PAID and _is_ticked(column.values):
                found.append("unpaid")
            else:
                found.append(tickets.tender(text))
                if found[-1] is None and not tickets.has_ended(text):
                    cause = f"{quoted(text)} is not cash, card, complimentary or not paid."
                    self._note(f"{cause} It counts as the rest of the list does.", column.label)
        return "unpaid" if "unpaid" in found else next(filter(None, found), "")


def _is_ticked(values: list[str]) -> bool:
    """Where those who have paid get a mark, an empty cell is a no."""
    return bool(values) and all(map(tickets.is_yes, set(values[:20])))


def _member_number(text: str) -> str | None:
    if re.fullmatch(r"(?i)\d[.,]\d+e\+\d+", text):
        raise ValidationError(f"{quoted(text)} lost its last digits in a spreadsheet.")
    if not re.search(r"\d", text):  # "none", "new" or "guest" would make one person of many.
        raise ValidationError(f"{quoted(text)} has no digit, so it is no member number.")
    return members.clean_member_number(re.sub(r"^(\d+)\.0$", r"\1", text))


def _phone(text: str) -> str:
    return members.clean_phone(re.split(r" ?(?::::|;) ?", text)[0])
