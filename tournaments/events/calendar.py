"""An event as an iCalendar file (RFC 5545)."""

import re
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from bracket.models import Session
from core import clock
from tournaments.events import access, terms
from tournaments.models import Event

_LINE_OCTETS = 75
_LEAST_LENGTH = timedelta(minutes=5)
_SEQUENCE_START = datetime(2026, 1, 1, tzinfo=UTC)  # Seconds from here fit 31 bits until 2094.


def ics(event: Event, session: Session | None = None) -> str:
    """With a player's own fixed session, it runs from that to the end of the event."""
    assert event.starts_at is not None
    own_start = session.starts_at if session else None
    start, name = (
        (own_start, f"{event.name}: {session}") if own_start else (event.starts_at, event.name)
    )
    end = max(event.starts_at + terms.running_time(event), start + _LEAST_LENGTH)
    url = access.entrant_url(event)
    lines = [
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        "PRODID:-//Cutcard//Events//EN",
        "BEGIN:VEVENT",
        f"UID:event-{event.pk}@{urlsplit(url).hostname}",
        f"DTSTAMP:{_moment(clock.now())}",
        f"SEQUENCE:{_sequence()}",
        f"DTSTART:{_moment(start)}",
        f"DTEND:{_moment(end)}",
        f"SUMMARY:{_text(name)}",
        f"DESCRIPTION:{_text(event.description or url)}",
        f"LOCATION:{_text(event.venue or url)}",
        f"URL:{url}",
        f"STATUS:{'CANCELLED' if event.status == Event.Status.CANCELLED else 'CONFIRMED'}",
        "END:VEVENT",
        "END:VCALENDAR",
    ]
    return "".join(_folded(line) + "\r\n" for line in lines)


def _sequence() -> int:
    """A calendar keeps the copy with the higher number, so a later download must always have it.

    A count of edits would not do: the end also moves as the field grows.
    """
    return max(0, int((clock.now() - _SEQUENCE_START).total_seconds()))


def _moment(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _text(text: str) -> str:
    return "\\n".join(re.sub(r"([\\;,])", r"\\\1", text).splitlines())


def _folded(line: str) -> str:
    """Long lines go on after a space, and never break inside a character."""
    parts = [""]
    for character in line:
        if len((parts[-1] + character).encode()) > _LINE_OCTETS:
            parts.append(" ")
        parts[-1] += character
    return "\r\n".join(parts)
