"""The sessions that a list asks for. Whoever cannot have theirs gets the next that has room."""

import re
from collections.abc import Sequence

from tournaments.entries import placing
from tournaments.events import structure
from tournaments.imports.matching import Candidate
from tournaments.imports.reading import words
from tournaments.imports.reading.problems import quoted
from tournaments.models import Event

_TIME = re.compile(
    r"(?<![\d.])(\d\d?)(?:[:.h](\d\d)(?![.\d])|(?= ?[ap]\.?m\b))(?::00)? ?([ap](?=\.?m))?"
)
_NUMBER = re.compile(
    r"(?:[^\W\d]+[ .#]*)?(\d{1,3})(?:st|nd|rd|th|\.)?(?: [^\W\d]+)?(?:(?: [-–(]|[,:] ).*)?"
)
_LETTER = re.compile(r"(?:[^\W\d]+ 1?)?([a-z])")


def _meant(text: str, event: Event, openings: Sequence[placing.Opening]) -> int | None:
    """From "2", "Session 2", "Flight B" or the time at which it starts."""
    text = words.plain(text).removesuffix(".0")
    if found := _NUMBER.fullmatch(text):
        if not _TIME.fullmatch(text) and not re.search(r"\d ?[ap]m$", text):
            return int(found[1])
    elif found := _LETTER.fullmatch(text):
        return ord(found[1]) - ord("a") + 1
    if not (found := _TIME.search(text)):
        return None
    hour = int(found[1]) % 12 + 12 * (found[3] == "p") if found[3] else int(found[1])
    starting = [
        one.session.number
        for one in openings
        if (start := one.session.starts_at)
        and start.astimezone(event.zone).timetuple()[3:5] == (hour, int(found[2] or 0))
    ]
    return starting[0] if len(starting) == 1 else None


def assign(event: Event, candidates: Sequence[Candidate]) -> list[str]:
    """Gives notes about the whole list, and leaves those about one person with them."""
    if not (asking := [one for one in candidates if one.is_new and one.person.session]):
        return []
    if not structure.fixed_sessions(event):
        return ["This event has no fixed sessions, so the list’s sessions are not used."]
    openings = placing.openings(event)
    free = {
        one.session.number: one.free
        for one in openings
        if one.is_for(first=True) and not one.session.is_seated
    }
    for one in asking:
        number = _meant(one.person.session, event, openings)
        if number is None or number not in free:
            cause = f"{quoted(one.person.session)} is no session that they can still join."
        elif free[number] <= 0:
            cause = f"Session {number} is full."
        else:
            one.session, free[number] = number, free[number] - 1
            continue
        one.notes.append(f"{cause} They get the next that has room.")
    return []
