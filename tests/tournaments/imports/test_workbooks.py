"""Each kind of workbook, and small ones that would unpack to a great deal."""

import io
import struct
import zipfile
import zlib
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from tests.tournaments.imports.test_reading import read, understood, workbook
from tournaments.imports.reading import workbooks
from tournaments.imports.reading.problems import BadListError

XLS = (Path(__file__).parent / "exports/old-excel.xls").read_bytes()
SHEET = "xl/worksheets/sheet2.xml"
with zipfile.ZipFile(io.BytesIO(workbook(List=[["Name"], ["Ann"]]))) as plain:
    PARTS = {name: plain.read(name).decode() for name in plain.namelist()}


def packed(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, True, 1) as file:
        for name, text in parts.items():
            file.writestr(name, text)
    return content.getvalue()


def xlsx(more_rows):
    return packed(PARTS | {SHEET: PARTS[SHEET].replace("</sheetData>", f"{more_rows}</sheetData>")})


def ods(*rows):
    spaces = " ".join(
        f'xmlns:{one}="urn:oasis:names:tc:opendocument:xmlns:{one}:1.0"'
        for one in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="List">{"".join(rows)}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return packed({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


def row(*cells, times=1):
    inside = "".join(cells)
    return f'<table:table-row table:number-rows-repeated="{times}">{inside}</table:table-row>'


def cell(text="", times=1, kind='office:value-type="string"'):
    start = f'<table:table-cell table:number-columns-repeated="{times}"'
    return f"{start} {kind}><text:p>{text}</text:p></table:table-cell>" if text else f"{start}/>"


def test_an_ods_file_keeps_its_dates_numbers_and_places():
    born = cell("23.04.80", kind='office:value-type="date" office:date-value="1980-04-23"')
    number = cell("1,204", kind='office:value-type="float" office:value="1204"')
    reading = understood(
        ods(
            row(cell(times=1024), times=2),
            row(cell(), cell("Name"), cell("Born"), cell("Member no.")),
            row(cell(), cell("Zoë"), born, number, cell(times=1020)),
            row(cell(times=1024), times=1_048_000),
        )
    )
    assert [one[:5] for one in reading.people] == [("Zoë", None, date(1980, 4, 23), 4, "1204")]
    assert reading.listing.labels["name"] == "B (Name)"


def test_a_sheet_can_be_chosen_but_not_a_hidden_one():
    sheets = {"Staff": [["Name", "Email"], ["Pat"]], "Old": [["Name"], ["Cy"]]}
    book = openpyxl.load_workbook(io.BytesIO(workbook(**sheets, Friday=[["Name"], ["Ann"]])))
    book["Old"].sheet_state = "hidden"
    book.save(content := io.BytesIO())
    assert read(content.getvalue(), sheet="friday") == [("Ann", None, None)]
    with pytest.raises(BadListError, match="The file has: “Staff”, “Friday”"):
        read(content.getvalue(), sheet="Old")


def test_excels_old_xml_keeps_its_gaps():
    content = """<?xml version="1.0"?><Workbook><Worksheet><Table>
        <Row><Cell><Data>Name</Data></Cell><Cell/><Cell><Data>Email</Data></Cell></Row>
        <Row><Cell><Data>Ann</Data></Cell><Cell ss:Index="3"><Data>a@x.org</Data></Cell></Row>"""
    assert read(content) == [("Ann", "a@x.org", None)]


def xls_with_a_far_cell():
    """Its last text cell is moved to the highest row and column that the record can hold."""
    at = XLS.rindex(struct.pack("<HH", 0xFD, 10)) + 4
    return XLS[:at] + struct.pack("<HH", 65_535, 255) + XLS[at + 4 :]


def lying_about_its_size():
    honest = PARTS[SHEET].encode()
    whole = honest.replace(b"</sheetData>", b" " * 21_000_000 + b"</sheetData>")
    content = packed(PARTS | {SHEET: whole})
    for field in (len, zlib.crc32):
        content = content.replace(*(struct.pack("<I", field(one)) for one in (whole, honest)))
    return content


BOMBS = {
    "xlsx, a far cell": lambda: xlsx('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    "xlsx, a nearer one": lambda: xlsx('<row r="1048576"><c r="Z1048576"><v>1</v></c></row>'),
    "xls, a far cell": xls_with_a_far_cell,
    "ods, repeated cells": lambda: ods(row(cell("Ann", 60), times=1_000_000)),
    "ods, a repeated text": lambda: ods(row(cell("a" * 100_000, 10_000))),
}


@pytest.mark.parametrize("kind", BOMBS)
def test_what_would_fill_the_memory_is_refused(kind, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_MEMORY_BYTES", 96 * 2**20)
    assert read(XLS)
    with pytest.raises(BadListError, match="too large to open"):
        read(BOMBS[kind]())


@pytest.mark.parametrize("limit", ["MAX_CELLS", "MAX_CHARACTERS"])
def test_what_is_handed_back_has_limits(limit, monkeypatch):
    monkeypatch.setattr(workbooks, limit, 5)
    with pytest.raises(BadListError, match="too large to open"):
        read(XLS)


def test_ods_has_the_limit_of_people():
    with pytest.raises(BadListError, match="more than 10,000"):
        read(ods(row(cell("Name")), row(cell("Ann"), times=20_000)))


def test_a_part_that_lies_about_its_size_is_not_unpacked():
    with pytest.raises(BadListError, match="damaged"):
        read(lying_about_its_size())


def test_entities_are_not_expanded():
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    sheet = PARTS[SHEET].replace(
        "</sheetData>",
        '<row r="3"><c r="A3" t="inlineStr"><is><t>&e9;</t></is></c></row></sheetData>',
    )
    with pytest.raises(BadListError, match="damaged"):
        read(packed(PARTS | {SHEET: f'<!DOCTYPE a [<!ENTITY e0 "ha">{laughs}]>{sheet}'}))


@pytest.mark.parametrize("content", [XLS[:2000], xlsx("")[:2000], xlsx("<row><c")], ids=range(3))
def test_a_broken_workbook_is_named_as_one(content):
    with pytest.raises(BadListError, match="damaged"):
        read(content)
