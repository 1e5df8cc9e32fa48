"""A sheet as columns that have meanings, with the desk's choices put over the reader's guesses."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tournaments.imports.reading import cells, dropouts, guessing, headers
from tournaments.imports.reading.columns import NAME_PARTS, SPARE_PARTS, Column, Meaning
from tournaments.imports.reading.problems import BadListError, Problem, quoted

_FOOTER = re.compile(
    r"(grand |sub)?(totals?|sum|count|summe|gesamt|totaal|totale|totalt|summa)"
    r"( (of )?(players|entrants|entries|rows|records))?\W*(\d.*)?$"
    r"|\(?\d+ (rows?|records?|players?|entrants?|entries|people)\b"
    r"|(generated|exported|printed|created|downloaded|(last )?updated)\b"
    r"|page \d|end of |(source|notes?|total \w+) ?:|[©*#] ",
    re.IGNORECASE,
)
_RULED_LINE = re.compile(r"[-=_*`~:+| ]{3,}")


@dataclass(frozen=True)
class Choices:
    """What the desk has said. Whatever it has not is guessed."""

    sheet: str = ""
    header_row: int | None = None  # 0 for none
    meanings: Mapping[str, Meaning] = field(default_factory=dict)  # by letter or heading
    left_out: frozenset[int] = frozenset()
    kept: frozenset[int] = frozenset()  # though they look like a footer, a refund or a repeat
    date_order: str = ""


class Line(NamedTuple):
    row: int
    cells: Sequence[str]  # one for each column
    is_no_entry: str  # why it seems so
    is_too_wide: bool


@dataclass
class Listing:
    sheet: cells.Sheet
    header: headers.Header
    columns: list[Column]
    lines: list[Line]
    notes: list[str]

    def __post_init__(self) -> None:
        self._meant = {one: [c for c in self.columns if c.meaning == one] for one in Meaning}

    def meaning(self, *meanings: Meaning) -> list[Column]:
        return [column for one in meanings for column in self._meant[one]]

    def texts(self, line: Line, *meanings: Meaning) -> list[str]:
        return [text for one in self.meaning(*meanings) if (text := line.cells[one.index])]

    def label(self, *meanings: Meaning) -> str:
        return next((one.label for one in self.meaning(*meanings)), "")

    @property
    def labels(self) -> dict[str, str]:
        """Of the column for each of a person's details."""
        return {one.name.lower(): self.label(one) for one in Meaning} | {
            "name": self.label(*NAME_PARTS),
            "email": self.label(Meaning.EMAIL, Meaning.BUYER_EMAIL),
        }


def read(grid: cells.Grid, choices: Choices) -> Listing:
    sheet = _sheet(grid, choices.sheet)
    header = headers.find(sheet.rows, choices.header_row)
    if choices.header_row and not header.row:
        raise BadListError(Problem("This row is empty, so it is no header.", choices.header_row))
    printed = dict(sheet.rows).get(header.row)  # A printed list repeats it on each page.
    rows = [
        (number, row)
        for number, row in sheet.rows
        if number > header.last_row and row != printed and not _RULED_LINE.fullmatch("".join(row))
    ]
    first, people = 0 if header.row else _titles(rows), len(rows)
    while people > first and _is_footer(rows[people - 1][1]):
        people -= 1
    if people > cells.MAX_PEOPLE or len(sheet.rows) > cells.MAX_ROWS:
        raise BadListError(cells.TOO_MANY)
    width = max([len(header.titles), *(len(row) for _, row in rows)])
    padded = [[*row, *[""] * (width - len(row))] for _, row in rows]
    titles = [*header.titles, *[""] * width]
    columns = [
        Column(at, titles[at], [row[at] for row in padded[first:people]]) for at in range(width)
    ]
    columns = [one for one in columns if one.title or any(one.cells)]
    doubts = guessing.guess(columns)
    if _overrule(columns, choices.meanings):
        doubts = []
    listing = Listing(sheet, header, columns, [], [*grid.notes, *doubts])
    for at, ((number, _), row) in enumerate(zip(rows, padded, strict=True)):
        reason = f"It looks like a {'title' if at < first else 'footer'}."
        reason = "" if first <= at < people else reason
        is_too_wide = grid.separated and bool(header.row) and any(row[len(header.titles) :])
        listing.lines.append(Line(number, row, reason, is_too_wide))
    out = dropouts.reasons(listing, listing.lines[first:people])
    listing.lines = [
        one._replace(is_no_entry=out[one.row]) if one.row in out else one for one in listing.lines
    ]
    if not header.row and choices.header_row is None and listing.meaning(*NAME_PARTS):
        listing.notes.append("No row of headings was found, so the first row is taken as a person.")
    if len(grid.sheets) > 1:
        listing.notes.append(f"Only the sheet {quoted(sheet.title)} was read.")
    return listing


def _sheet(grid: cells.Grid, title: str) -> cells.Sheet:
    if not title:
        return max(grid.sheets, key=lambda one: headers.fit(one.rows)[:2])
    if found := [one for one in grid.sheets if one.title.casefold() == title.casefold()]:
        return found[0]
    titles = ", ".join(quoted(one.title) for one in grid.sheets if one.title) or "none"
    raise BadListError(Problem(f"No sheet is called {quoted(title)}. The file has: {titles}."))


def _titles(rows: Sequence[headers.Row]) -> int:
    """How many rows of one cell stand above rows that all have more."""
    is_single = [sum(map(bool, row)) == 1 for _, row in rows]
    count = sum(is_single)
    return count if count <= 3 and count < len(rows) - 1 and all(is_single[:count]) else 0


def _is_footer(row: Sequence[str]) -> bool:
    first = next(filter(None, row))
    return bool(_FOOTER.match(first)) and not any("@" in cell for cell in row[1:])


def _column(columns: Sequence[Column], key: str) -> Column:
    found = [one for one in columns if one.letter == key]
    found = found or [one for one in columns if one.title.casefold() == key.casefold()]
    found = found or [one for one in columns if one.letter == key.upper()]
    if len(found) == 1:
        return found[0]
    cause = "More than one column" if found else "No column"
    labels = ", ".join(one.label for one in found or columns)
    raise BadListError(Problem(f"{cause} is called {quoted(key)}. Give a letter: {labels}."))


def _overrule(columns: Sequence[Column], meanings: Mapping[str, Meaning]) -> bool:
    """A choice takes the place of the guesses of its kind. Gives whether that changed anything."""
    guessed = [one.meaning for one in columns]
    replaced = set(meanings.values())
    for kind in (NAME_PARTS, SPARE_PARTS):
        if replaced & set(kind):
            replaced |= set(kind)
    for one in columns:
        if one.meaning in replaced:
            one.meaning = Meaning.UNUSED
    for key, meaning in meanings.items():
        _column(columns, key).meaning = meaning
    return guessed != [one.meaning for one in columns]
