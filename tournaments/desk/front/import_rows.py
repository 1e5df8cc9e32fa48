"""The rows of an import's preview."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tournaments.imports import importing
from tournaments.imports.matching import Candidate
from tournaments.imports.reading import understanding
from tournaments.imports.reading.listing import Choices
from tournaments.imports.reading.problems import Problem
from tournaments.imports.reading.understanding import Reading

SHOWN_ROWS = 500  # of those that need a look, and as many of the rest


class Row(NamedTuple):
    number: int
    name: str
    candidate: Candidate | None
    problems: list[Problem]
    notes: list[Problem]
    left_out: str | None  # why. Empty if by choice
    is_kept: bool
    may_be_kept: bool

    @property
    def is_chosen(self) -> bool:
        return self.is_kept or self.left_out == ""

    @property
    def needs_a_look(self) -> bool:
        return bool(self.problems or self.notes or self.left_out or self.may_be_kept)

    @property
    def paid(self) -> str:
        is_new = self.candidate and self.candidate.is_new
        return importing.WORDS.get(self.candidate.tender, "") if self.candidate and is_new else ""


def _by_row(found: Iterable[Problem]) -> dict[int | None, list[Problem]]:
    grouped = defaultdict(list)
    for one in found:
        grouped[one.row].append(one)
    return grouped


def shown(reading: Reading, preview: importing.Preview, choices: Choices) -> list[Row]:
    """Problems come first. A row with a choice is always there, since its box carries that."""
    problems = _by_row([*reading.problems, *preview.problems])
    notes = _by_row([*reading.notes, *preview.notes])
    candidates = {one.person.row: one for one in preview.candidates}
    repeats = {one.row for one in reading.people if one.repeats}
    rows = [
        Row(
            line.row,
            understanding.name_in(reading.listing, line) or next(filter(None, line.cells)),
            candidates.get(line.row),
            problems[line.row],
            notes[line.row],
            reading.left_out.get(line.row),
            line.row in choices.kept,
            bool(line.is_no_entry) or line.is_too_wide or line.row in repeats,
        )
        for line in reading.listing.lines
    ]
    open_rows = [one for one in rows if not one.is_chosen]
    marked = sorted(
        (one for one in open_rows if one.needs_a_look), key=lambda one: not one.problems
    )
    plain = [one for one in open_rows if not one.needs_a_look]
    picked = [*marked[:SHOWN_ROWS], *plain[:SHOWN_ROWS], *(one for one in rows if one.is_chosen)]
    return sorted(picked, key=lambda one: (not one.problems, one.number))
