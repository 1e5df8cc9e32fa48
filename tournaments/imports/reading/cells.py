"""A file as sheets of numbered rows of tidy text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from tournaments.imports.reading import decoding, headers, markup, workbooks
from tournaments.imports.reading.headers import Row
from tournaments.imports.reading.problems import BadListError, Problem

MAX_BYTES = 2 * 2**20
MAX_PEOPLE = 10_000
MAX_COLUMNS = 100
MAX_ROWS = MAX_PEOPLE + 2 * headers.SEARCHED_ROWS  # with room for titles and footers
MAX_CELL_LENGTH = 300
TOO_MANY = Problem(f"The file lists more than {MAX_PEOPLE:,} people. Split it.")

_SEPARATORS = "\t,;|"  # A tab first, so that a file of one column keeps "Smith, Ann" whole.
_INVISIBLE = dict.fromkeys(map(ord, "\xad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"))
_BULLET = re.compile(r"^(\d{1,4}(\.|\)| -) ?|[-•*] )(?=[^\W\d]\D*$)")  # of a list that was typed
_ADDRESSEE = re.compile(r'"?([^<>@"]+?)"? <([^<>]+@[^<>]+)>[,;]?')  # as a mail program has it
_END = "\x00"  # No text holds it: see `decoding`.


class Sheet(NamedTuple):
    title: str
    rows: list[Row]  # those that are not empty, and one more than MAX_ROWS at most


class Grid(NamedTuple):
    sheets: list[Sheet]
    notes: list[str]
    separated: bool  # by commas or the like, where a stray one shifts the cells


def read(content: bytes) -> Grid:
    if len(content) > MAX_BYTES:
        raise BadListError(Problem(f"The file is over {MAX_BYTES // 2**20} MB."))
    grid = _workbook(content) if workbooks.is_one(content) else _text(content)
    if not (sheets := [one for one in grid.sheets if one.rows]):
        raise BadListError(Problem("The file is empty."))
    return grid._replace(sheets=sheets)


def _tidy(text: str) -> str:
    if not text:
        return text
    if not text.isascii():
        with suppress(UnicodeError):  # UTF-8 that was opened as Windows-1252, and saved again
            text = text.encode("cp1252").decode()
    text = " ".join(text.translate(_INVISIBLE).replace("_x000D_", " ").split())
    # The two ways in which exports keep a spreadsheet from interpreting text.
    return re.sub(r"""^'(?=[-=+@\d])|^="(.*)"$""", r"\1", text)[:MAX_CELL_LENGTH].rstrip()


def _filled(records: Iterable[Row]) -> Iterator[Row]:
    for number, record in records:
        if any(record) and any(cells := [_tidy(value) for value in record[:MAX_COLUMNS]]):
            yield number, cells


def _sheet(title: str, records: Iterable[Row]) -> Sheet:
    rows = list(islice(_filled(records), MAX_ROWS + 1))
    if 2 * sum(bool(_BULLET.match(cells[0])) for _, cells in rows) > len(rows):
        rows = [(number, [_BULLET.sub("", first), *rest]) for number, (first, *rest) in rows]
    pasted = [_ADDRESSEE.fullmatch(" ".join(cells).strip()) for _, cells in rows]
    if all(pasted):
        pairs = zip(rows, filter(None, pasted), strict=True)
        rows = [(number, [found[1], found[2]]) for (number, _), found in pairs]
    return Sheet(title, rows)


def _workbook(content: bytes) -> Grid:
    found = workbooks.read(content, MAX_ROWS + 1, MAX_COLUMNS, MAX_CELL_LENGTH)
    return Grid([_sheet(title, records) for title, records in found], [], False)


def _text(content: bytes) -> Grid:
    text, notes = decoding.decode(content)
    if markup.is_a_table(text):
        return Grid([_sheet("", enumerate(markup.records(text), start=1))], notes, False)
    separators = _SEPARATORS
    if declared := re.match(r'(?i)"?sep=(.)"?[,;\t]*(?=[\r\n])', text):
        separators, text = declared[1], text[declared.end() :]

    def fit(separator: str) -> tuple[int, ...]:
        top: list[Row] = []
        with suppress(BadListError):  # Said below, if this is the right separator.
            for row in islice(_filled(_records(text[:100_000], separator)), headers.SEARCHED_ROWS):
                top.append(row)
        return headers.fit(top)[1:]

    return Grid([_sheet("", _records(text, max(separators, key=fit)))], notes, True)


def _records(text: str, separator: str) -> Iterator[Row]:
    lines = chain(io.StringIO(text, newline=None), [_END])
    number = 0
    with suppress(csv.Error, ValueError):
        for record in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if record == [_END]:
                return
            if record and record[-1].endswith(_END):
                break
            number += 1
            yield number, record
    cause = "A quotation mark is never closed, or a cell is far too long."
    raise BadListError(Problem(cause, number + 1))
