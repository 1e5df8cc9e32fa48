"""Amounts are integers of the currency's minor unit. This turns them into text and back."""

import re
import unicodedata
from contextlib import suppress
from decimal import Decimal
from functools import cache

from babel import UnknownLocaleError, numbers
from django.conf import settings
from django.core.exceptions import ValidationError

import venue

PLAY = "PLAY"
# The most that can be typed, in minor units. Thousands of these still add up within 63 bits.
MAX_AMOUNT = 10**13
MAX_TYPED_LENGTH = 40

_TYPED = re.compile(r"(?P<before>[^\d.,]*)(?P<number>[\d.,' ]*\d[.,]?)(?P<after>[^\d.,]*)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])(\d{3}\1)*\d{3}|[1-9]\d?,(\d\d,)+\d{3}")


def currency_code() -> str:
    return settings.CUTCARD_CURRENCY or venue.current().currency or PLAY


def is_play_money() -> bool:
    return currency_code() == PLAY


def decimal_places() -> int:
    return decimal_places_of(currency_code())


def decimal_places_of(code: str) -> int:
    return 2 if code == PLAY else numbers.get_currency_precision(code)


def to_minor(whole_units: int) -> int:
    return int(whole_units * 10 ** decimal_places())


def as_decimal(minor: int) -> Decimal:
    return Decimal(minor).scaleb(-decimal_places())


def format_money(minor: int) -> str:
    """Play money has no symbol, so that nobody takes it for cash."""
    if is_play_money():
        return f"{as_decimal(minor):,}"
    return numbers.format_currency(as_decimal(minor), currency_code(), locale="en")


def parse_money(text: str) -> int:
    """Read an amount as people type it. What could mean two things is refused."""
    if len(text) > MAX_TYPED_LENGTH:
        raise ValidationError("That is too long for an amount.")
    typed = unicodedata.normalize("NFKC", text).replace("’", "'").strip()
    if re.match(r"\D*[-−–(]", typed):
        raise ValidationError("An amount cannot be negative.")
    match = _TYPED.fullmatch(typed)
    # Normalising would turn a raised or circled digit into an ordinary one.
    if match is None or any(unicodedata.category(character) == "No" for character in text):
        raise _unreadable()
    for unit in filter(None, (match["before"].strip(), match["after"].strip())):
        _check_unit(unit)
    whole, fraction = _split(match["number"].strip())
    places = decimal_places()
    if any(map(int, fraction[places:])):
        allowed = f"at most {places} decimal places" if places else "no decimal places"
        raise ValidationError(f"An amount has {allowed}.")
    minor = int(whole + fraction[:places].ljust(places, "0"))
    if minor > MAX_AMOUNT:
        raise ValidationError(f"An amount is at most {format_money(MAX_AMOUNT)}.")
    return minor


def _split(number: str) -> tuple[str, str]:
    """The digits before and after the decimal mark."""
    places = decimal_places()
    if lone_mark := re.fullmatch(r"([1-9]\d{0,2})([.,])(\d{3})", number):
        whole, mark, rest = lone_mark.groups()
        if places == 3 and mark == ".":  # As the site itself writes such a currency.
            return whole, rest
        if places:
            small = f"{whole}.{rest[:places]}"
            raise ValidationError(
                f"“{number}” is ambiguous: the “{mark}” could mark thousands or decimals. "
                f"Type {whole}{rest} or {small}."
            )
    if _GROUPED.fullmatch(number):
        return re.sub(r"\D", "", number), ""
    marked = re.fullmatch(r"(.*)([.,])(\d*)", number)
    whole, mark, fraction = marked.groups() if marked else (number, ".", "")
    if mark in whole or not (re.fullmatch(r"\d*", whole) or _GROUPED.fullmatch(whole)):
        raise _unreadable()
    return re.sub(r"\D", "", whole) or "0", fraction


def _check_unit(unit: str) -> None:
    is_symbol = len(unit) == 1 and unicodedata.category(unit) == "Sc"
    if unit.upper() in _own_units(currency_code()) or (is_symbol and is_play_money()):
        return
    if not is_play_money() and (is_symbol or numbers.is_currency(unit.upper())):
        raise ValidationError(f"Amounts here are in {currency_code()}, not {unit}.")
    raise _unreadable()


@cache
def _own_units(code: str) -> set[str]:
    """The code, and the currency's symbol abroad (CA$) and at home ($)."""
    units = {code, numbers.get_currency_symbol(code, "en")}
    with suppress(UnknownLocaleError, ValueError):
        if code != PLAY:
            units.add(numbers.get_currency_symbol(code, f"und_{code[:2]}"))
    return {unicodedata.normalize("NFKC", unit).upper() for unit in units}


def _unreadable() -> ValidationError:
    example = f"10 or {Decimal('10.5'):.{decimal_places()}f}" if decimal_places() else "1000"
    return ValidationError(f"Enter an amount in figures, such as {example}.")
