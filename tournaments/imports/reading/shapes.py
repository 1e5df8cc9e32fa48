"""What a cell looks like, whatever its heading says."""

import re
from collections.abc import Callable, Sequence
from datetime import date

from tournaments.imports.reading import dates, words

_NOTHING = re.compile(
    r"[-–—?./0 ]*|#?n/?a|none|null|nil|nan|nat|unknown|\\n|anon[iy]m\w*|no e-?mail"
    r"|not (provided|given|set)|info requested",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"[^@\s]@[^@\s]+\.\w")
_WORD_OF_A_NAME = re.compile(r"[^\d\s@:/_#=?!$%&+*<>|;]+")


def is_nothing(text: str) -> bool:
    """Empty, or what a program writes in place of that."""
    return _NOTHING.fullmatch(text) is not None


def has_address(text: str) -> bool:
    return _ADDRESS.search(text) is not None


def is_date(text: str) -> bool:
    """Written out, since a serial number could be any number."""
    has_parts = len(re.findall(r"\d+|[^\W\d]+", text)) > 2
    return has_parts and bool(dates.readings(text, date(2099, 1, 1)))


def could_be_a_name(text: str) -> bool:
    return not has_address(text) and "://" not in text and any(map(str.isalpha, text))


def words_of_a_name(text: str) -> int:
    """How many it has, if it looks like a person's name."""
    parts = text.split()
    fits = len(parts) <= 5 and all(map(_WORD_OF_A_NAME.fullmatch, parts))
    return len(parts) if fits and could_be_a_name(text) else 0


def mostly(test: Callable[[str], object], values: Sequence[str]) -> bool:
    return 2 * sum(bool(test(one)) for one in values) > len(values)


def likeness(name: str, email: str) -> int:
    """How many words of the name are in the address."""
    box = words.joined(email.partition("@")[0])
    return sum(len(word) > 1 and word in box for word in words.split(name))
