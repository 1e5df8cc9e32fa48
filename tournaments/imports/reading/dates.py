"""Dates of birth as people write them. Django's and ISO's formats cover too few."""

import re
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from babel.dates import get_day_names, get_month_names

from tournaments.imports.reading.words import plain

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
EARLIEST_YEAR = 1900

_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb")
_TIME = re.compile(
    r"(?<!\d)t?\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)? ?(utc|[a-z]{1,3}t|z)? ?"
    r"([-+]\d\d(:?\d\d)?)?|(?<=\d{8})t\d{6}z?"
)
_FILLERS = {"st", "nd", "rd", "th", "of", "the", "at", "t", "de", "er", "年", "月", "日"}
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_LEAST_SERIAL = 2100  # Anything smaller is more likely a year or an age.


@cache
def _months() -> dict[str, int]:
    return {"sept": 9, "mrz": 3} | {
        plain(name).rstrip("."): number
        for language in _LANGUAGES
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }


@cache
def _ignored_words() -> set[str]:
    days = [get_day_names("wide", locale=language) for language in _LANGUAGES]
    days.append(get_day_names("abbreviated", locale="en"))
    return _FILLERS | {plain(name) for names in days for name in names.values()}


def readings(text: str, today: date) -> dict[str, date]:
    """The date in each order that gives one. A spelling that leaves no doubt fits every order."""
    text = _TIME.sub(" ", plain(text)).strip() if len(text) <= 60 else ""
    if serial := re.fullmatch(r"(\d\d?)[,. ]?(\d{3})([.,]\d+)?", text):
        days = int(serial[1] + serial[2])
        certain = _EXCEL_DAY_ZERO + timedelta(days=days)
        return dict.fromkeys(ORDERS, certain) if days >= _LEAST_SERIAL else {}
    words = [one for one in re.findall(r"\d+|[^\W\d_]+", text) if one not in _ignored_words()]
    if packed := re.fullmatch(
        r"((?:19|20)\d\d)([01][0-2]|0\d)(\d\d)|(\d\d)(\d\d)(\d{4})", text.removesuffix(".0")
    ):
        words = list(filter(None, packed.groups()))
    if len(words) != 3:
        return {}
    found = {}
    for order in ORDERS:
        parts = dict(zip(order, words, strict=True))
        if day := _date(parts["y"], parts["m"], parts["d"], today):
            found[order] = day
    if found and (len(words[0]) == 4 or not all(word.isdecimal() for word in words)):
        return dict.fromkeys(ORDERS, next(iter(found.values()))) | found
    return found


def _date(year: str, month: str, day: str, today: date) -> date | None:
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    with suppress(ValueError, OverflowError):
        full_year = int(year)
        if len(year) == 2:
            full_year = today.year - (today.year - full_year) % 100
        return date(full_year, _months().get(month) or int(month), int(day))
    return None


def fitting_orders(column: list[dict[str, date]]) -> list[str]:
    """The orders that read the most dates. Year first is rare, so it must read more than both."""
    read = {order: sum(order in one for one in column) for order in ORDERS}
    best = [order for order in ORDERS if read[order] == max(read.values())]
    return [order for order in best if order != "ymd"] or best


def order_in_heading(heading: str) -> str | None:
    """From a heading such as "Born (dd/mm/yyyy)"."""
    hint = re.search(r"\b(d)d?\W(m)m?\W(y)y|\b(m)m?\W(d)d?\W(y)y", heading.lower())
    return "".join(filter(None, hint.groups())) if hint else None
