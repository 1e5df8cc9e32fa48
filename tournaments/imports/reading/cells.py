"""A CSV or xlsx file as numbered rows of tidy text."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from datetime import date
from itertools import chain, islice
from typing import NamedTuple

from tournaments.imports.reading import decoding, headers, workbooks
from tournaments.imports.reading.problems import BadListError, Problem, quoted

MAX_BYTES = 2 * 2**20
MAX_PEOPLE = 10_000
MAX_COLUMNS = 100
_MAX_ROWS = MAX_PEOPLE + 2 * headers.SEARCHED_ROWS  # with room for titles and footers
_LAST_SHEET_ROW = 2**20
TOO_MANY = Problem(f"The file lists more than {MAX_PEOPLE:,} people. Split it.")

_SEPARATORS = "\t,;|"  # A tab first, so that a file of one column keeps "Smith, Ann" whole.
_INVISIBLE = dict.fromkeys(map(ord, "\xad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"))
_END = "\x00"  # No text holds it: see `decoding`.

Row = tuple[int, Sequence[str]]


class Grid(NamedTuple):
    """Rows that are not empty."""

    rows: list[Row]
    notes: list[str]
    separated: bool  # by commas or the like, where a stray one shifts the cells


def read(content: bytes) -> Grid:
    if len(content) > MAX_BYTES:
        raise BadListError(Problem(f"The file is over {MAX_BYTES // 2**20} MB."))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        cause = "This is an old .xls file, or has a password. Save it as plain xlsx or as CSV."
        raise BadListError(Problem(cause))
    return _workbook(content) if content.startswith(b"PK\x03\x04") else _text(content)


def _tidy(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()[:10]
    text = "" if value is None else str(value)
    if not text.isascii():
        with suppress(UnicodeError):  # UTF-8 that was opened as Windows-1252, and saved again
            text = text.encode("cp1252").decode()
    text = " ".join(text.translate(_INVISIBLE).replace("_x000D_", " ").split())
    # The two ways in which exports keep a spreadsheet from interpreting text.
    return re.sub(r"""^'(?=[-=+@\d])|^="(.*)"$""", r"\1", text)


def _filled(records: Iterable[Sequence[object]]) -> Iterator[Row]:
    for number, record in enumerate(records, start=1):
        if any(record) and any(cells := [_tidy(value) for value in record[:MAX_COLUMNS]]):
            yield number, cells


def _limited(rows: Iterator[Row]) -> list[Row]:
    kept = list(islice(rows, _MAX_ROWS + 1))
    if len(kept) > _MAX_ROWS:
        raise BadListError(TOO_MANY)
    return kept


def _text(content: bytes) -> Grid:
    text, notes = decoding.decode(content)
    separators = _SEPARATORS
    if declared := re.match(r'(?i)"?sep=(.)"?[,;\t]*(?=[\r\n])', text):
        separators, text = declared[1], text[declared.end() :]

    def fit(separator: str) -> tuple[int, ...]:
        top: list[Row] = []
        with suppress(BadListError):  # Said below, if this is the right separator.
            for row in islice(_filled(_records(text[:100_000], separator)), headers.SEARCHED_ROWS):
                top.append(row)
        header = headers.find(top)
        return header.fit if header else ()

    return Grid(_limited(_filled(_records(text, max(separators, key=fit)))), notes, True)


def _records(text: str, separator: str) -> Iterator[list[str]]:
    lines = chain(io.StringIO(text, newline=None), [_END])
    number = 0
    with suppress(csv.Error, ValueError):
        for record in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if record == [_END]:
                return
            if record and record[-1].endswith(_END):
                break
            number += 1
            yield record
    cause = "A quotation mark is never closed, or a cell is far too long."
    raise BadListError(Problem(cause, number + 1))


def _workbook(content: bytes) -> Grid:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and other unread parts
            return _best_sheet(content)
    except (BadListError, MemoryError):
        raise
    except Exception:  # openpyxl has no error of its own for a broken file.
        cause = "This is not an xlsx workbook, or it is damaged. Save it again as xlsx or as CSV."
        raise BadListError(Problem(cause)) from None


def _best_sheet(content: bytes) -> Grid:
    book, meter = workbooks.load(content), workbooks.Meter()
    with closing(book):
        lists = []
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs state wrong ones.
            records = sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True)
            rows = _filled(meter.counted(islice(records, _LAST_SHEET_ROW)))
            top = list(islice(rows, headers.SEARCHED_ROWS))
            if sheet.sheet_state == "visible" and (header := headers.find(top)):
                lists.append((len(header.columns), sheet.title, chain(top, rows)))
        if not lists:
            return Grid([], [], False)
        _, title, chosen = max(lists, key=lambda one: one[0])
        notes = [f"Only the sheet {quoted(title)} was read."] * (len(book.worksheets) > 1)
        return Grid(_limited(chosen), notes, False)
