"""A program: a workbook on standard input, and its sheets as JSON on standard output.

In place of the sheets it may give a word that says why there are none. See `workbooks.py`.
"""

import io
import json
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import islice

import python_calamine as calamine

Record = tuple[int, list[str]]


def _text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()[:10]
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _records(sheet: calamine.CalamineSheet, columns: int, length: int) -> Iterator[Record]:
    if sheet.start is None:
        return
    margin = [""] * sheet.start[1]  # The library leaves out empty columns on the left.
    for number, row in enumerate(sheet.iter_rows(), start=1):
        if row.count("") < len(row):
            yield number, [_text(value)[:length] for value in [*margin, *row][:columns]]


def _sheets(cells: int, characters: int, rows: int, columns: int, length: int) -> object:
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = []
    for index, about in enumerate(book.sheets_metadata):
        is_visible = about.visible == calamine.SheetVisibleEnum.Visible
        if is_visible and about.typ == calamine.SheetTypeEnum.WorkSheet:
            records = list(islice(_records(book.get_sheet_by_index(index), columns, length), rows))
            cells -= sum(len(row) for _, row in records)
            characters -= sum(len(text) for _, row in records for text in row)
            if min(cells, characters) < 0:
                return "too large"
            sheets.append((about.name[:length], records))
    return sheets


def main(memory: int, seconds: int, *limits: int) -> None:
    own = {resource.RLIMIT_AS: memory, resource.RLIMIT_CPU: seconds, resource.RLIMIT_CORE: 0}
    for kind, limit in own.items():
        with suppress(ValueError):  # It is lower already, or this system has no such limit.
            resource.setrlimit(kind, (limit, limit))
    try:
        answer = json.dumps(_sheets(*limits))
    except BaseException as error:  # A panic in the library is no Exception.
        is_too_large = isinstance(error, MemoryError) or "limit exceeded" in str(error)
        answer = json.dumps("too large" if is_too_large else "damaged")
    sys.stdout.write(answer)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
