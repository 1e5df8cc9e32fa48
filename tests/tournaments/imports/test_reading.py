import io
import zipfile
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tournaments.imports.reading import cells, understanding, workbooks
from tournaments.imports.reading.listing import Choices
from tournaments.imports.reading.problems import BadListError

TODAY = date(2030, 3, 1)
CLEAN = "Name,Email,Born\nZoë Müller,zoe@example.com,1980-04-23\nJosé Ray,,\n"
PEOPLE = [("Zoë Müller", "zoe@example.com", date(1980, 4, 23)), ("José Ray", None, None)]
BODY = CLEAN.partition("\n")[2]


def understood(content, **choices):
    content = content.encode() if isinstance(content, str) else content
    return understanding.understand(cells.read(content), TODAY, Choices(**choices))


def read(content, **choices):
    reading = understood(content, **choices)
    if reading.problems:
        raise BadListError(*reading.problems)
    assert reading.doubt is None
    return [one[:3] for one in reading.people]


def born(*texts, heading="Born", order=""):
    rows = "".join(f"Ann\t{text}\n" for text in texts)
    return [str(one[2]) for one in read(f"Name\t{heading}\n{rows}", date_order=order)]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def archive(content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("sheet.xml", content)
    return packed.getvalue()


ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac_roman", "cp850")
SAVED = {
    **{name: CLEAN.encode(name) for name in ENCODINGS},
    **{f"separator {one!r}": CLEAN.replace(",", one) for one in (";", "\t", "|", " , ")},
    **{f"line end {one!r}": CLEAN.replace("\n", one) for one in ("\r", "\r\n", ",,\n,,\n\n")},
    "two encodings": CLEAN.encode().replace("é".encode(), b"\xe9"),
    "encoded twice": CLEAN.encode().decode("cp1252"),
    "declared separator": "sep=:\r\n" + CLEAN.replace(",", ":"),
    "titles": "Players\nName:,Friday; deck 5\n\n" + CLEAN,
    "odd spaces": CLEAN.replace(" ", "\xa0 ").replace("zoe", "\u200bZoe"),
    "padding": CLEAN.replace("Ray", "Ray\0\0") + "\x1a",
    "other headers": "Player's name*, E-Mail Address ,D.O.B.\n" + BODY,
    "unknown heading over addresses": "Guest,Contact,Birthday\n" + BODY,
    "footers": CLEAN + "\nTotal,2\nExported on 1 March 2030\nPage 1 of 1\n",
    "ruled lines": f"```\n{CLEAN}---,---\n```\n",
    "repeated header": CLEAN.replace("José", "Name,Email,Born\nJosé"),
    "placeholders": CLEAN.replace("Ray,,", "Ray,N/A,-").replace("zoe@", "mailto:zoe@"),
    "split names": ",Birth date,Surname,Birthplace,First name,Mail\n"
    ",23.4.80,Müller,Ulm,Zoë,Z <zoe@example.com>\n,,Ray,,José,\n",
    "workbook": workbook(
        Notes=[["Name"], ["Not a player"]],
        List=[
            ["Friday"],
            [],
            [None, "Name", "Email", "DOB"],
            [None, *PEOPLE[0][:2], datetime.fromisoformat("1980-04-23 09:30")],
            [None, "José Ray"],
        ],
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them(way):
    assert read(SAVED[way]) == PEOPLE


def test_names_that_look_like_something_else_are_people():
    names = ["Smith, Ann", "<b>Bo</b>", "Player", "Page Turner", "Count Basie"]
    assert [one[0] for one in read("Players\nName\n" + "\n".join(names))] == names


@pytest.mark.parametrize(
    "text",
    [
        *("23/04/1980", "4/23/80", "23.4.1980.", "1980/4/23", "80-04-23", "19800423", "23041980"),
        *("23 April 1980", "Apr 23rd, 1980", "23-Apr-80", "23APR1980", "1980-Apr-23", "'23/4/80"),
        *("Wednesday, the 23rd of April '80", "23 de abril de 1980", "1980年4月23日"),
        *("29334", "29334.75", "1980-04-23T23:30:00.000-05:00", "4/23/1980 12:00:00 AM"),
        "Wed Apr 23 00:00:00 UTC 1980",
    ],
)
def test_date_spellings(text):
    assert born(text) == ["1980-04-23"]


def test_the_whole_column_or_its_heading_settles_day_and_month():
    assert born("03/04/1980", "13/04/05") == ["1980-04-03", "2005-04-13"]
    assert born("03/04/1980", "04/13/31") == ["1980-03-04", "1931-04-13"]
    assert born("05-04-03", "80-04-13") == ["2005-04-03", "1980-04-13"]
    assert born("04/04/1980", "1980-04-03", "3 Apr 05") == [
        "1980-04-04",
        "1980-04-03",
        "2005-04-03",
    ]
    assert born("03/04/1980", heading="DOB (mm/dd/yyyy)") == ["1980-03-04"]
    assert understood("Name,Born\nA,1980-04-23\nB,03/04/1980\nC,23 April 1980").doubt.row == 3


def test_a_column_of_both_orders_settles_no_date():
    assert born("13/04/1980", "04/13/1980") == ["1980-04-13"] * 2
    mixed = "Name,Born\nA,13/04/1980\nB,14/04/1980\nC,04/13/1980\nD,03/04/1980"
    assert understood(mixed).doubt.row == 5
    [note] = understood(mixed, date_order="dmy").notes
    assert (note.row, "when read day first" in note.cause) == (4, True)


def test_another_column_of_dates_settles_the_order_with_a_note():
    reading = understood("Name,Ordered,Born\nAnn,11/29/26 22:28,03/04/1980")
    assert reading.people[0].born == date(1980, 3, 4)
    assert "month first, like the dates in column B (Ordered)" in reading.notes[0].cause


@pytest.mark.parametrize(
    "text", ["1980", "45", "31/02/1980", "April 1980", "--04-23", "2031-01-01", "1604-04-23"]
)
def test_what_is_no_date_of_birth_is_a_note(text):
    reading = understood(f"Name,Born\nAnn,{text}")
    assert [one[:3] for one in reading.people] == [("Ann", None, None)]
    assert [note[1:] for note in reading.notes] == [(2, "B (Born)")]


REFUSED = {
    "is empty": b"",
    "No column seems to hold names": "Colour,Size\nDark Red,4\n",
    "Nobody is listed": "Name,Email\n",
    "row 3: A quotation mark": 'Name,Note\nAnn,\nBo,"late\nCy,\n',
    "row 2: It has more cells": "Name,Cabin\nSmith, Ann,4\n",
    "encoding": "Name\nДмитрий\n".encode("cp1251"),
    "lost a letter": "Name\nZo\ufffd\n",
    "is damaged": b"\xd0\xcf\x11\xe0 and so on",
    "not xlsx, xls or ods": archive("text"),
    "over 2 MB": b"x" * (cells.MAX_BYTES + 1),
    "unpacks to over 20 MB": archive(b" " * (workbooks.MAX_UNPACKED_BYTES + 1)),
    "more than 10,000": "Name\n" + "Ann\n" * (cells.MAX_PEOPLE + 1),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_their_cause(cause):
    with pytest.raises(BadListError, match=cause):
        read(REFUSED[cause])


def test_every_bad_cell_is_named_by_the_row_that_a_spreadsheet_shows():
    reading = understood('Title\n\nName,Email,Born\n"Ann\nLee",ann,soon\n,bo@example.com,\n')
    assert [one[1:] for one in reading.notes] == [(4, "B (Email)"), (4, "C (Born)")]
    assert [one[1:] for one in reading.problems] == [(5, "A (Name)")]


@given(st.dates(date(1931, 1, 1), TODAY), st.sampled_from(["%d/%m/%y", "%d %b %y", "%B %d, %Y"]))
def test_any_date_reads_back(day, spelling):
    assert born(day.strftime(spelling), order="dmy") == [str(day)]


def test_cells_that_cannot_be_imported_still_tell_namesakes_apart():
    reading = understood("Name,Birthday\nAnn,--04-23\nAnn,--11-02\nAnn,--04-23")
    assert [one.repeats for one in reading.people] == [None, None, 2]


CELLS = (
    "|||Name|First name|Surname|Buyer|Buyer email|Email|Born|Birth year|Status|Paid|Refunded|Member"
    " no|Session|Age|Qty|Response|姓|Ann|Ann Lee|ann lee|a@x.org|b@x.org|03/04/1980|13/04/80"
    "|04/13/80|0/0/00|2|²|yes|no|p|c|cash|Total|---|-"
)
ANY_CELL = st.sampled_from(CELLS.split("|"))


@given(st.lists(st.lists(ANY_CELL, min_size=1, max_size=6), max_size=7), st.sampled_from([None, 0]))
def test_every_row_of_any_list_is_accounted_for(rows, header_row):
    content = "\n".join(",".join(row) for row in [*rows, ["Bo"]])
    reading = understood(content, header_row=header_row)
    told = [one.row for one in (*reading.people, *reading.problems)] + list(reading.left_out)
    if reading.has_names and reading.listing.lines:
        assert sorted(told) == [line.row for line in reading.listing.lines]
    else:
        assert reading.problems
    addresses = [one.email for one in reading.people if one.email and not one.repeats]
    assert len(addresses) == len(set(addresses))


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("Name,Ukoo\nAnn,Lee", "Column B (Ukoo) may hold the rest of the names"),
        ("Name,Name\nAnn Lee,Bo Ray", "Column B (Name) holds other names"),
        ("Name,Qty\nAnn,2", "row 2, column B (Qty): This is for 2 tickets"),
        ("Ann Lee\nBo Ray", "the first row is taken as a person"),
        ("Buyer,Buyer email,Attendee\nPat Kay,pat@x.org,Ann", "the address of “Pat Kay”"),
    ],
)
def test_what_the_desk_should_check_is_noted(content, note):
    assert note in " ".join(map(str, understood(content).notes))
