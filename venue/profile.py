"""The venue's row as each process remembers it, so that reading it costs no query."""

import math
import time
from contextlib import nullcontext, suppress
from dataclasses import dataclass, fields

from django.apps import apps
from django.core.exceptions import SynchronousOnlyOperation
from django.db import Error, connection, transaction

PRODUCT = "Cutcard"
# How long another process's change can go unseen.
FRESH_SECONDS: float = 2


@dataclass(frozen=True)
class Profile:
    """Whatever has not been chosen is empty, as is everything on a site with no venue."""

    name: str = ""
    logo_digest: str = ""
    colour: str = ""
    sponsors: str = ""
    currency: str = ""
    time_zone: str = ""

    @property
    def title(self) -> str:
        return self.name or PRODUCT

    @property
    def sponsor_lines(self) -> list[str]:
        return self.sponsors.splitlines()


_known = Profile()
_stale_at = -math.inf


def stored() -> Profile:
    """Read now, for a decision that must not rest on what was true a moment ago."""
    rows = apps.get_model("venue", "Venue").objects.values(*(one.name for one in fields(Profile)))
    return Profile(**next(iter(rows), {}))


def current() -> Profile:
    """An event loop, which may not query, gets the last that was read. So does an outage."""
    if time.monotonic() >= _stale_at:
        if _stale_at > -math.inf:  # Other threads can go on with it, unless it was never right.
            remember(_known)
        # Before the first migration there is no table, which must not spoil a transaction.
        guard = transaction.atomic() if connection.in_atomic_block else nullcontext()
        try:
            with suppress(Error), guard:
                remember(stored())
        except SynchronousOnlyOperation:
            forget()
    return _known


def last_known() -> Profile:
    """For a page that must not wait for the database."""
    return _known


def remember(profile: Profile) -> None:
    global _known, _stale_at
    _known, _stale_at = profile, time.monotonic() + FRESH_SECONDS


def forget() -> None:
    global _stale_at
    _stale_at = -math.inf
