"""Picking names, addresses and dates of birth out of a file's rows, still as text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from openpyxl.utils import get_column_letter

from tournaments.imports.reading import cells, headers
from tournaments.imports.reading.headers import Header
from tournaments.imports.reading.problems import BadListError, Problem, quoted

_FOOTER = re.compile(
    r"(grand |sub)?(totals?|sum|count)( (of )?(players|entrants|entries|rows|records))?\W*(\d.*)?$"
    r"|\(?\d+ (rows?|records?|players?|entrants?|entries|people)\b"
    r"|(generated|exported|printed|created|downloaded|(last )?updated)\b"
    r"|page \d|end of |(source|notes?|total \w+) ?:|[©*#] ",
    re.IGNORECASE,
)
_RULED_LINE = re.compile(r"[-=_*`~:+| ]{3,}")
_NO_HEADER = (
    f"No header was found in the first {headers.SEARCHED_ROWS} rows. Put a row above the people "
    "that names the columns: Name, and if you have them, Email and Date of birth."
)


class ListedRow(NamedTuple):
    row: int
    name: str
    email: str
    born: str


class Listing(NamedTuple):
    lines: list[ListedRow]
    labels: dict[str, str]  # of the columns for "name", "email" and "born"
    notes: list[str]


def read(content: bytes) -> Listing:
    grid = cells.read(content)
    header = headers.find(grid.rows)
    if header is None:
        raise BadListError(Problem(_NO_HEADER if content.strip() else "The file is empty."))
    # A printed list repeats its header on each page.
    rows = [row for row in grid.rows if row[0] > header.row and row[1] != header.cells]
    rows = [row for row in rows if not _RULED_LINE.fullmatch("".join(row[1]))]
    footers: list[str] = []
    while rows and _is_footer(rows[-1][1]):
        number, footer = rows.pop()
        footers.insert(0, f"Row {number} was skipped as a footer: {quoted(_first(footer))}.")
    if not rows:
        raise BadListError(Problem("Nobody is listed under this header.", header.row))
    if len(rows) > cells.MAX_PEOPLE:
        raise BadListError(cells.TOO_MANY)
    if grid.separated:
        _check_widths(header, rows)
    columns = _columns(header, rows)
    lines = [
        ListedRow(number, *(_joined(row, indexes) for indexes in columns.values()))
        for number, row in rows
    ]
    labels = {field: _label(header, indexes[0]) for field, indexes in columns.items() if indexes}
    return Listing(lines, labels, [*grid.notes, *_unused(header, columns), *footers[:10]])


def _first(row: Sequence[str]) -> str:
    return next(filter(None, row))


def _is_footer(row: Sequence[str]) -> bool:
    return bool(_FOOTER.match(_first(row))) and not any("@" in cell for cell in row[1:])


def _joined(row: Sequence[str], indexes: list[int]) -> str:
    return " ".join(row[index] for index in indexes if index < len(row) and row[index])


def _label(header: Header, index: int) -> str:
    title = _joined(header.cells, [index])
    return get_column_letter(index + 1) + (f" ({title})" if title else "")


def _check_widths(header: Header, rows: list[cells.Row]) -> None:
    cause = "It has more cells than the header. Put quotes around text that holds the separator."
    if wide := [Problem(cause, number) for number, row in rows if any(row[len(header.cells) :])]:
        raise BadListError(*wide)


def _columns(header: Header, rows: list[cells.Row]) -> dict[str, list[int]]:
    def column(field: str) -> list[int]:
        found = header.columns.get(field, [])
        contents = {tuple(_joined(row, [index]) for _, row in rows): index for index in found}
        filled = [index for values, index in contents.items() if any(values)]
        if len(filled) > 1:
            cause = f"Column {_label(header, filled[0])} means the same. Rename or delete one."
            raise BadListError(Problem(cause, header.row, _label(header, filled[1])))
        return filled or found[:1]

    name = [index for field in headers.name_fields(header) for index in column(field)]
    email = column("email") or _column_of_addresses(header, rows, name)
    return {"name": name, "email": email, "born": column("born")}


def _column_of_addresses(header: Header, rows: list[cells.Row], name: list[int]) -> list[int]:
    """Under a heading such as "Contact"."""
    for index in range(len(header.cells)):
        values = [value for _, row in rows if (value := _joined(row, [index]))]
        if index not in name and values and all(re.fullmatch(r"[^@ ]+@\S+", v) for v in values):
            return [index]
    return []


def _unused(header: Header, columns: dict[str, list[int]]) -> list[str]:
    used = {index for indexes in columns.values() for index in indexes}
    titles = [quoted(one) for index, one in enumerate(header.cells) if one and index not in used]
    return [f"Columns not used: {', '.join(titles)}."] if titles else []
