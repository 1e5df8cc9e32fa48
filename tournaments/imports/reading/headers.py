"""Finding the row that names the columns."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from tournaments.imports.reading import headings, shapes
from tournaments.imports.reading.headings import Whose
from tournaments.imports.reading.vocabulary import Term

SEARCHED_ROWS = 30
_SURVEY_MARKS = ("Response", "Open-Ended Response", '{"ImportId"')

Row = tuple[int, Sequence[str]]  # with the number that a spreadsheet gives it


class Header(NamedTuple):
    row: int  # 0 if the list has none
    titles: Sequence[str]
    last_row: int  # Surveys go on for another row or two.


def _holds_data(cells: Sequence[str]) -> bool:
    return any(shapes.words_of_a_name(one) == 0 and _is_value(one) for one in cells if one)


def _is_value(text: str) -> bool:
    return (shapes.has_address(text) and " " not in text) or shapes.is_date(text)


def _fit(cells: Sequence[str]) -> tuple[int, ...]:
    """Tells a header from a title such as "Players", and from somebody called Player."""
    read = [one for one in map(headings.read, filter(None, cells)) if one.field]
    names = [one for one in read if one.field in headings.NAMES and one.whose != Whose.OTHER]
    exact = {one.field for one in read if not one.unknown}
    if not (names or len(exact) > 1) or (len(exact) < 3 and _holds_data(cells)):
        return ()
    if any(shapes.has_address(one) and " " not in one for one in cells):
        return ()
    has_name = any(not (one.unknown or one.is_only_a_party) for one in names)
    return len(exact), len(cells), sum(map(bool, cells)), has_name


def fit(rows: Sequence[Row]) -> tuple[int, ...]:
    """How like a list they are: which tells the right separator or sheet from the others."""
    top = rows[:SEARCHED_ROWS]
    best = max((_fit(cells) for _, cells in top[:-1] or top), default=())
    widths = sorted(len(cells) for _, cells in top)
    return (len(top) > 1, *(best or (-1, widths[len(widths) // 2]))) if top else ()


def _by_headings(rows: Sequence[Row]) -> int:
    number, cells = max(rows, key=lambda row: _fit(row[1]))
    if not _fit(cells):
        return 0
    # One word among people is a person, such as a "Member" in a list that has no header.
    above = [one for at, one in rows if at < number and len(one) >= len(cells) > 1]
    return 0 if _fit(cells)[0] < 2 and sum(map(_holds_data, above)) > 1 else number


def _is_only_a_heading(text: str) -> bool:
    """Unlike "Member" or "Paid", nobody writes these under a heading."""
    heading = headings.read(text)
    fields = (Term.BORN, Term.STATUS, Term.MEMBER_NUMBER, Term.TRAIT)
    return heading.field in fields and not heading.other_words


def _by_cells(rows: Sequence[Row]) -> int:
    """In any language, a header is the words above the first addresses, dates or numbers."""
    width = max(sum(map(bool, cells)) for _, cells in rows)
    (number, first), *rest = [row for row in rows if 2 * sum(map(bool, row[1])) > width]
    if _holds_data(first) or any(one.isdecimal() for one in first):
        return 0
    for index, title in enumerate(first):
        below = [cells[index] for _, cells in rest if cells[index : index + 1] and cells[index]]
        is_over_values = shapes.mostly(lambda one: _is_value(one) or one.isdecimal(), below)
        if (title and is_over_values) or _is_only_a_heading(title):
            return number
    below = [cells[0] for _, cells in rest]
    is_shorter = " " not in first[0] and shapes.mostly(lambda one: " " in one, below)
    return number if is_shorter and headings.read(first[0]).terms else 0


def _goes_on(cells: Sequence[str]) -> bool:
    if any(one.startswith(_SURVEY_MARKS) for one in cells):
        return True
    return not cells[0] and bool(_fit(cells)) and _fit(cells)[0] > 1


def _with_groups(titles: Sequence[str], above: Sequence[str]) -> list[str]:
    """With the row above, where that holds a survey's questions, or "Buyer" over some columns."""
    merged, group = [], ""
    for title, upper in zip_longest(titles, above, fillvalue=""):
        if upper:
            group = upper if headings.read(upper).whose != Whose.UNSAID else ""
        if not title or title.startswith(_SURVEY_MARKS):
            merged.append(upper or title)
        else:
            merged.append(f"{group} {title}".strip() if titles.count(title) > 1 else title)
    return merged


def find(rows: Sequence[Row], chosen: int | None = None) -> Header:
    top = rows[:SEARCHED_ROWS]
    number = (_by_headings(top) or _by_cells(top)) if chosen is None else chosen
    by_number = dict(rows)
    if number not in by_number:
        return Header(0, [], 0)
    titles, above, last = by_number[number], by_number.get(number - 1, []), number
    if len(above) == len(titles) and sum(map(bool, above)) > 1:
        titles = _with_groups(titles, above)
    while (below := by_number.get(last + 1)) and last < number + 2 and _goes_on(below):
        titles, last = _with_groups(below, titles), last + 1
    return Header(number, titles, last)
