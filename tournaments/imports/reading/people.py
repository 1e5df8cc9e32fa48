"""From a listing's text to checked names, addresses and dates."""

import re
from datetime import date
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from accounts import names, walk_ins
from tournaments.imports.reading import dates
from tournaments.imports.reading.listing import ListedRow, Listing
from tournaments.imports.reading.problems import BadListError, Problem, quoted

MAX_EMAIL_LENGTH = 254
_NOTHING = re.compile(r"[-–—?.]*|#?n/?a|none|null|nil|nan|nat|unknown|\\n", re.IGNORECASE)


class Person(NamedTuple):
    name: str
    email: str | None
    born: date | None
    row: int | None = None
    member_number: str | None = None
    phone: str = ""
    public_name: str = ""

    @property
    def details(self) -> walk_ins.Details:
        return walk_ins.Details(
            self.email, self.name, self.born, self.member_number, self.phone, self.public_name
        )


class AmbiguousDatesError(Exception):
    """Every date reads both day first and month first, and this one differs between them."""

    def __init__(self, line: ListedRow, readings: dict[str, date]) -> None:
        self.line, self.readings = line, readings


def clean_name(text: str) -> str:
    name = names.clean_name(text)
    if names.is_reserved(name):
        raise ValidationError(f"The site keeps names like {quoted(name)} for itself.")
    if "\ufffd" in name:
        raise ValidationError(f"{quoted(name)} lost a letter when it was saved. Type it again.")
    return name


def _clean_email(text: str) -> str | None:
    if _NOTHING.fullmatch(text):
        return None
    bracketed = re.fullmatch(r"[^<>]*<([^<>]+)>", text)
    email = (bracketed[1] if bracketed else text).lower().removeprefix("mailto:").strip(" ;,")
    try:
        validate_email(email if len(email) <= MAX_EMAIL_LENGTH else "")
    except ValidationError:
        raise ValidationError(f"{quoted(text)} is not an email address.") from None
    return email


def _clean_born(text: str, readings: dict[str, date], order: str, today: date) -> date | None:
    if _NOTHING.fullmatch(text):
        return None
    if not readings:
        raise ValidationError(f"{quoted(text)} is not a date. Write it like 1980-04-23.")
    if order not in readings:
        raise ValidationError(
            f"{quoted(text)} is not a date when read {dates.ORDERS[order]}, as this column is. "
            "Write it like 1980-04-23."
        )
    born = readings[order]
    if born.year < dates.EARLIEST_YEAR or born > today:
        raise ValidationError(f"{quoted(text)} is {born}, which cannot be a date of birth.")
    return born


def understand(listing: Listing, today: date, date_order: str | None = None) -> list[Person]:
    """Raises BadListError with every bad cell, or else AmbiguousDatesError."""
    column = [dates.readings(line.born, today) for line in listing.lines]
    orders = [date_order] if date_order else dates.fitting_orders(column)
    if (hinted := dates.order_in_heading(listing.labels.get("born", ""))) and hinted in orders:
        orders = [hinted]
    people, problems = [], []
    for line, readings in zip(listing.lines, column, strict=True):
        person = Person("", None, None, line.row)
        for field in ("name", "email", "born"):
            try:
                if field == "name":
                    person = person._replace(name=clean_name(line.name))
                elif field == "email":
                    person = person._replace(email=_clean_email(line.email))
                else:
                    person = person._replace(
                        born=_clean_born(line.born, readings, orders[0], today)
                    )
            except ValidationError as error:
                problems.append(Problem(error.messages[0], line.row, listing.labels[field]))
        people.append(person)
    if problems:
        raise BadListError(*problems)
    for line, readings in zip(listing.lines, column, strict=True):
        if len({readings.get(order) for order in orders}) > 1:
            raise AmbiguousDatesError(line, {order: readings[order] for order in orders})
    return people
