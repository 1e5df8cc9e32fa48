"""Tables in HTML or in Excel's XML of 2003, which many programs save under the name .xls."""

import re
from html.parser import HTMLParser

from tournaments.imports.reading.problems import BadListError, Problem

_MAX_SPAN = 100
_MAX_TEXT = 1_000


def is_a_table(text: str) -> bool:
    return text.lstrip().startswith("<") and re.search(r"(?i)<(ss:)?table[\s>]", text) is not None


class _Table(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.records: list[list[str]] = []
        self._in_cell, self._spanned = False, 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.removeprefix("ss:")
        if tag in ("tr", "row"):
            self.records.append([])
            self._in_cell, self._spanned = False, 0
        elif tag in ("td", "th", "cell") and self.records:
            given = {
                name: int(text) for name, text in attrs if text and re.fullmatch(r"\d\d?", text)
            }
            record = self.records[-1]
            skipped = max(self._spanned, given.get("ss:index", 0) - len(record) - 1)
            record += [""] * (1 + (skipped if len(record) < _MAX_SPAN else 0))
            self._in_cell = True
            self._spanned = given.get("ss:mergeacross", given.get("colspan", 1) - 1)
        elif tag in ("br", "p", "div"):
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag.removeprefix("ss:") in ("td", "th", "cell", "data", "table"):
            self._in_cell = False

    def handle_data(self, data: str) -> None:
        if self._in_cell and len(self.records[-1][-1]) < _MAX_TEXT:
            self.records[-1][-1] += data


def records(text: str) -> list[list[str]]:
    table = _Table()
    try:
        table.feed(text)  # It is never closed: what is left over is a broken tag, and slow to read.
    except AssertionError:  # how the parser refuses a declaration
        raise BadListError(Problem("This web page is damaged. Save the list as CSV.")) from None
    return table.records
