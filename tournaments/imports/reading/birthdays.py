"""A list's dates of birth. The order of day and month is settled once, for all of them."""

from datetime import date
from typing import NamedTuple

from django.core.exceptions import ValidationError

from tournaments.imports.reading import dates, shapes
from tournaments.imports.reading.columns import Column, Meaning
from tournaments.imports.reading.listing import Line, Listing
from tournaments.imports.reading.problems import quoted
from tournaments.imports.reading.vocabulary import Term

_PLACEHOLDER = date(dates.EARLIEST_YEAR, 1, 1)


class Doubt(NamedTuple):
    """A date that reads in two ways, with nothing in the file to say which."""

    row: int
    text: str
    readings: dict[str, date]


class Birthdays:
    def __init__(self, listing: Listing, lines: list[Line], today: date, order: str) -> None:
        self._today, self._columns = today, listing.meaning(Meaning.BORN)
        self._texts = {one.row: "/".join(listing.texts(one, Meaning.BORN)) for one in lines}
        self._readings = {text: dates.readings(text, today) for text in set(self._texts.values())}
        self._orders = [order] if order else self._fitting_orders()
        self.note = ""
        if self.doubt and not self._is_mixed and (hint := self._hint(listing)):
            self._orders = [hint[0]]
            self.note = f"Dates of birth were read {dates.ORDERS[hint[0]]}, {hint[1]}."

    def _fitting_orders(self) -> list[str]:
        orders = dates.fitting_orders([self._readings[text] for text in self._texts.values()])
        stated = _order_of_parts(self._columns) or next(
            (dates.order_in_heading(one.title) for one in self._columns), None
        )
        if stated and (stated in orders or len(self._columns) > 1):
            return [stated]
        return ["dmy", "mdy"] if self._is_mixed and orders != ["ymd"] else orders

    @property
    def _is_mixed(self) -> bool:
        """People typed these themselves, some with the day first and some with the month."""
        fits = [one.keys() & {"dmy", "mdy"} for one in self._readings.values()]
        return {"dmy"} in fits and {"mdy"} in fits

    def _hint(self, listing: Listing) -> tuple[str, str] | None:
        if self._columns[0].heading.is_foreign:
            return "dmy", "as in the language of their heading"
        for column in listing.meaning(Meaning.UNUSED):
            if shapes.mostly(shapes.is_date, column.values):
                orders = dates.fitting_orders([dates.readings(v, date.max) for v in column.values])
                if len(orders) == 1 and orders[0] in self._orders:
                    return orders[0], f"like the dates in column {column.label}"
        return None

    def _possible(self, text: str) -> dict[str, date]:
        return {order: day for order, day in self._readings[text].items() if order in self._orders}

    @property
    def doubt(self) -> Doubt | None:
        for row, text in self._texts.items():
            if len(set(self._possible(text).values())) > 1:
                return Doubt(row, text, self._possible(text))
        return None

    def of(self, line: Line) -> date | None:
        if shapes.is_nothing(text := self._texts[line.row]):
            return None
        if not self._readings[text]:
            raise ValidationError(f"{quoted(text)} is not a whole date, like 1980-04-23.")
        if not (days := set(self._possible(text).values())):
            order = dates.ORDERS[self._orders[0]]
            raise ValidationError(f"{quoted(text)} is no date when read {order}, as the rest are.")
        if len(days) > 1:
            return None
        if not _PLACEHOLDER < (born := days.pop()) <= self._today:
            raise ValidationError(f"{quoted(text)} is {born}, which cannot be a date of birth.")
        return born


def _order_of_parts(columns: list[Column]) -> str | None:
    """Of a date that has a column for each part."""
    letters = {Term.YEAR: "y", Term.MONTH: "m"}
    order = "".join(
        next((letter for term, letter in letters.items() if term in one.heading.terms), "d")
        for one in columns
    )
    return order if order in dates.ORDERS else None
