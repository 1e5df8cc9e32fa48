"""Small xlsx files that would unpack to a great deal."""

import io
import struct
import tracemalloc
import zipfile
import zlib

import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from tests.tournaments.desk.front.test_reading import read, workbook
from tournaments.imports.reading import workbooks
from tournaments.imports.reading.problems import BadListError

SHEET, STRINGS, STYLES = "xl/worksheets/sheet2.xml", "xl/sharedStrings.xml", "xl/styles.xml"
BOOK, TYPES = "xl/workbook.xml", "[Content_Types].xml"
with zipfile.ZipFile(io.BytesIO(workbook(List=[["Name"], ["Ann"]]))) as plain:
    PARTS = {name: plain.read(name).decode() for name in plain.namelist()}
# Whether openpyxl writes shared strings depends on its version.
PARTS.setdefault(STRINGS, f'<sst xmlns="{SHEET_MAIN_NS}"></sst>')
PARTS[TYPES] = PARTS[TYPES].replace(
    "</Types>", f'<Override PartName="/{STRINGS}" ContentType="{SHARED_STRINGS}"/></Types>'
)
READ = [SHEET, STRINGS, STYLES, BOOK, TYPES, "xl/_rels/workbook.xml.rels", "docProps/core.xml"]


def packed(changes, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method, compresslevel=1) as file:
        for name, text in (PARTS | changes).items():
            file.writestr(name, text)
    return content.getvalue()


def added(part, xml, before="</"):
    start, end, rest = PARTS[part].rpartition(before)
    assert end
    return {part: start + xml + end + rest}


def rows(xml):
    return added(SHEET, xml, "</sheetData>")


@pytest.fixture(autouse=True)
def _smaller_limits(monkeypatch):
    for name, limit in {"ITEMS": 30_000, "KEPT_ITEMS": 2_000, "ITEMS_IN_A_ROW": 1_000}.items():
        monkeypatch.setattr(workbooks, f"MAX_{name}", limit)
    monkeypatch.setattr(workbooks, "MAX_ROWS", 20_000)
    monkeypatch.setattr(workbooks, "MAX_RECORDS", 11_000)


@pytest.mark.parametrize("part", READ)
@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("<a>" * 40 + "</a>" * 40, "nested over 32 levels"),
        ("<a/>" * 10_000, "too many XML elements"),
        ('<row xmlns="other"/><si xmlns="other"/>' * 2_000, "too many XML elements"),
        ("<a " + " ".join(f'a{n}=""' for n in range(40_000)) + "/>", "a tag or a text of over"),
        ("".join(f"<a{n}/>" for n in range(1_001)), "too many kinds"),
        (f'<a xmlns="{"u" * 256}"/>', "namespace or number format of over"),
    ],
    ids=["deep", "many", "false rows", "attributes", "names", "namespace"],
)
def test_every_part_that_is_read_has_limits(part, xml, cause):
    with pytest.raises(BadListError, match=cause):
        read(packed(added(part, xml)))


ONE_SHEET_AGAIN = '<sheet name="S{}" sheetId="9" r:id="rId2"/>'
REFUSED = {
    "has a DTD": {SHEET: '<!DOCTYPE a [<!ENTITY e "x">]>' + PARTS[SHEET]},
    "elements and attributes": added(STRINGS, "<si/>" * 12_000),
    "in one row": rows("<row>" + "<c/>" * 10_000 + "</row>"),
    "too many XML elements and": rows("<row><c/><c/><c/></row>" * 10_000),
    "too many XML elements": added(STYLES, f'<row xmlns="{SHEET_MAIN_NS}"/>' * 2_000),
    "too many XML": rows("<row><c/><c/><c/></row>" * 1_000)
    | added(BOOK, "".join(map(ONE_SHEET_AGAIN.format, range(20))), "</sheets>"),
    "counting empty ones": rows('<row r="999999999"/>'),
    "characters in its cells": rows(("<row>" + '<c t="s"><v>0</v></c>' * 100 + "</row>") * 2)
    | {STRINGS: f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{"a" * 200_001}</t></si></sst>'},
}


@pytest.mark.parametrize("cause", REFUSED)
def test_other_ways_to_multiply_are_refused(cause):
    with pytest.raises(BadListError, match=cause):
        read(packed(REFUSED[cause]))


def test_rows_and_strings_are_not_counted_as_kept_and_unread_parts_not_at_all():
    changes = rows('<row><c t="inlineStr"><is><t>Bo</t></is></c></row>' * 3_000)
    changes |= added(STRINGS, "<si><t>x</t></si>" * 3_000) | {"xl/calcChain.xml": "<a>" * 10_000}
    assert len(read(packed(changes))) == 3_001


def test_a_part_that_lies_about_its_size_is_not_unpacked():
    with pytest.raises(BadListError, match="packed in a way"):
        read(packed({}, zipfile.ZIP_BZIP2))
    honest = PARTS[STYLES].encode()
    whole = honest + b" " * 30_000_000
    content = packed({STYLES: whole})
    for field in (len, zlib.crc32):
        content = content.replace(*(struct.pack("<I", field(one)) for one in (whole, honest)))
    tracemalloc.start()
    try:
        assert len(read(content)) == 1
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()
