"""Opens an xlsx file within limits, since a few kilobytes can unpack to gigabytes of objects.

Each part is measured, by a parser that keeps nothing, when openpyxl asks for it. Parts that it
does not read, such as pictures, cost nothing; one that it reads again counts again.
"""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NoReturn
from xml.parsers import expat

from openpyxl import Workbook
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHEET_MAIN_NS

from tournaments.imports.reading.problems import BadListError, Problem

MAX_UNPACKED_BYTES = 20 * 2**20
MAX_DEPTH = 32
# An item is an XML element or attribute. Rows and shared strings are dropped one by one as they
# are read. All other items are kept, as objects that cost far more.
MAX_ITEMS = 3_000_000
MAX_KEPT_ITEMS = 200_000
MAX_RECORDS = 600_000  # rows and shared strings
MAX_ITEMS_IN_A_ROW = 100_000
MAX_BYTES_BETWEEN_TAGS = 256 * 1024
MAX_NAMES = 1_000
MAX_NAMESPACES = 100
MAX_LABEL_LENGTH = 255  # of a namespace or a number format, which are worked on at each use
MAX_ROWS = 2**21  # empty ones too, in all sheets
MAX_CHARACTERS = 20_000_000
_STEP = 16 * 1024
_READINGS = 2  # A sheet is opened for its size, and again for its rows.


def _refuse(cause: str) -> NoReturn:
    raise BadListError(Problem(f"The workbook {cause}. Copy the list into a new one."))


class _Survey:
    """Counts one part's items. `record` names the element that its reader drops as it goes."""

    def __init__(self, content: bytes, record: str) -> None:
        self.items = self.kept = self.records = 0
        self._record, self._binding = record, ""
        self._depth = self._record_depth = self._record_start = 0
        self._namespaces: set[str] = set()
        names: dict[str, Any] = {}
        parser = expat.ParserCreate(intern=names)
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.StartDoctypeDeclHandler = lambda *_: _refuse("has a DTD, which xlsx forbids")
        quiet = 0
        for start in range(0, len(content), _STEP):
            before = self.items
            parser.Parse(content[start : start + _STEP])
            quiet = quiet + _STEP if self.items == before else 0
            if quiet > MAX_BYTES_BETWEEN_TAGS:
                _refuse(f"has a tag or a text of over {MAX_BYTES_BETWEEN_TAGS // 1024} KB")
            if len(names) > MAX_NAMES or len(self._namespaces) > MAX_NAMESPACES:
                _refuse("has too many kinds of XML element or attribute")
            if self._record_depth and self.items - self._record_start > MAX_ITEMS_IN_A_ROW:
                _refuse("has too many XML elements in one row or text")
            _check_totals(self.items, self.kept, self.records)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            _refuse(f"has XML that is nested over {MAX_DEPTH} levels deep")
        for key in attributes:
            if key.startswith(("xmlns", "formatCode")):
                self._note_label(key, attributes[key])
        self.items += 1 + len(attributes)
        if self._record_depth:
            return
        if name == self._record and self._binding:
            self._record_depth, self._record_start = self._depth, self.items
            self.records += 1
        else:  # A long value may be a list of ranges, each of which becomes an object.
            self.kept += 1 + sum(1 + value.count(" ") for value in attributes.values())

    def _note_label(self, key: str, value: str) -> None:
        if len(value) > MAX_LABEL_LENGTH:
            _refuse(f"has a namespace or number format of over {MAX_LABEL_LENGTH} characters")
        if key == "formatCode":
            return
        self._namespaces.add(value)
        if value == SHEET_MAIN_NS and self._depth == 1 and self._record and not self._binding:
            prefix = key.partition(":")[2]
            self._binding, self._record = key, f"{prefix}:{self._record}".lstrip(":")
        elif key == self._binding and value != SHEET_MAIN_NS:
            self._binding = ""  # From here on, a row may be something else of that name.

    def _end(self, name: str) -> None:
        if self._depth == self._record_depth:
            self._record_depth = 0
        self._depth -= 1


def _check_totals(items: int, kept: int, records: int) -> None:
    if items > MAX_ITEMS or kept > MAX_KEPT_ITEMS or records > MAX_RECORDS:
        _refuse("has too many XML elements and attributes")


class _Archive(zipfile.ZipFile):
    def __init__(self, content: bytes) -> None:
        super().__init__(io.BytesIO(content))
        self.record = "row"
        self._parts: dict[tuple[str, str], tuple[bytes, _Survey]] = {}
        self._bytes = self._items = self._kept = self._records = 0
        if sum(member.file_size for member in self.infolist()) > MAX_UNPACKED_BYTES:
            _refuse(f"unpacks to over {MAX_UNPACKED_BYTES // 2**20} MB")

    def open(self, name: Any, *args: Any, **kwargs: Any) -> io.BytesIO:
        """openpyxl streams what it opens."""
        return io.BytesIO(self._part(name, self.record))

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        """And keeps all of what it reads."""
        return self._part(name, "")

    def _part(self, name: str, record: str) -> bytes:
        if (name, record) not in self._parts:
            member = self.getinfo(name)
            # The stated size may be a lie, and zipfile heeds it only in a sized read of these.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                _refuse("is packed in a way that xlsx forbids")
            with super().open(member) as packed:
                content = packed.read(member.file_size)
            self._parts[name, record] = content, _Survey(content, record)
        content, survey = self._parts[name, record]
        readings = _READINGS if record == "row" else 1
        self._bytes += max(len(content), _STEP) // readings
        self._items += survey.items // readings
        self._kept += survey.kept // readings
        self._records += survey.records // readings
        if self._bytes > 2 * MAX_UNPACKED_BYTES:
            _refuse("has too many sheets")
        _check_totals(self._items, self._kept, self._records)
        return content


class _Reader(ExcelReader):
    archive: _Archive

    def read_strings(self) -> None:
        self.archive.record = "si"
        super().read_strings()
        self.archive.record = "row"

    def read_chartsheet(self, sheet: Any, rel: Any) -> None:
        """A chart lists nobody."""


def load(content: bytes) -> Workbook:
    reader = _Reader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    reader.archive = _Archive(content)
    reader.read()
    return reader.wb


class Meter:
    """One tag can stand for a million empty rows, and one shared string can fill every cell."""

    def __init__(self) -> None:
        self._rows = self._characters = 0

    def counted(self, records: Iterable[Sequence[object]]) -> Iterator[Sequence[object]]:
        previous: Sequence[object] = ()
        for record in records:
            self._rows += 1
            if record is previous:  # openpyxl fills a gap with one empty row, over and over.
                record = ()
            else:
                previous = record
                self._characters += sum(len(cell) for cell in record if isinstance(cell, str))
            if self._rows > MAX_ROWS:
                _refuse(f"has over {MAX_ROWS:,} rows, counting empty ones")
            if self._characters > MAX_CHARACTERS:
                _refuse(f"has over {MAX_CHARACTERS:,} characters in its cells")
            yield record
