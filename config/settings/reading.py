"""Reading environment variables: as they are written, and with a clear word for a bad one.

django-environ only takes addresses apart. Its own readers take a value that starts with `$` for
the name of another variable, and any word that they do not know for false.
"""

import os
from collections.abc import Callable
from typing import TypeVar

from django.core.exceptions import ImproperlyConfigured

T = TypeVar("T")

_YES, _NO = ("true", "yes", "y", "on", "ok", "1"), ("false", "no", "n", "off", "0")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def secret(name: str) -> str:
    """With its spaces, since what it signed depends on every character."""
    return os.environ[name] if text(name) else ""


def flag(name: str, default: bool = False) -> bool:
    word = text(name, str(default))
    if word.lower() not in _YES + _NO:
        raise ImproperlyConfigured(f"{name} is {word!r}. Use true or false.")
    return word.lower() in _YES


def whole_number(name: str, default: int, least: int = 0, most: int = 10**9) -> int:
    digits = text(name, str(default))
    if not (digits.isdecimal() and least <= int(digits) <= most):
        raise ImproperlyConfigured(f"{name} is {digits!r}. Use a number from {least} to {most}.")
    return int(digits)


def listed(name: str, fits: Callable[[str], object], like: str, default: str = "") -> list[str]:
    """Items with commas between. Set and empty, it is a list of none."""
    items = [item.strip() for item in os.environ.get(name, default).split(",") if item.strip()]
    for item in items:
        if not fits(item):
            raise ImproperlyConfigured(f"{name} has {item!r}. Write each like {like}.")
    return items


def address(name: str, parse: Callable[[str], T], like: str) -> T | None:
    """What `parse` makes of it, if it is set. It may hold a password, so it is never quoted."""
    try:
        return parse(text(name)) if text(name) else None
    except (ValueError, ImproperlyConfigured):
        raise ImproperlyConfigured(
            f"{name} cannot be read. Write it like {like}, and percent-encode the password."
        ) from None
