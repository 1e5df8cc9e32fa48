"""What the desk's search finds: people in this event, and people from any other."""

from typing import Any
from urllib.parse import urlencode

from accounts import finding, members
from accounts.models import User
from tournaments.entries import roster, selling
from tournaments.members import visits
from tournaments.models import Event

SHOWN_MATCHES = 8


def returning(event: Event, words: str) -> dict[str, Any]:
    """For `_returning.html`."""
    no_entry = selling.entry_objection(event)
    found = list(roster.returning(event, words)[: SHOWN_MATCHES + 1]) if not no_entry else []
    return {
        "returning": visits.of(found[:SHOWN_MATCHES]),
        "more_returning": len(found) > SHOWN_MATCHES,
        "no_entry": no_entry,
    }


def for_a_sale(event: Event, words: str) -> dict[str, Any]:
    found = roster.look_up(event, words)
    rows, others = roster.rows(event, list(found[:SHOWN_MATCHES])), returning(event, words)
    here = [row.entry.user for row in rows]
    everybody = here + [one.user for one in others["returning"]]
    same = [user for user in everybody if finding.is_exactly(user, words)]
    meant = _meant(words, here, everybody, same)
    return others | {
        "matches": list(zip(rows, selling.steps(event, rows), strict=True)),
        "more": found.count() - len(rows),
        "meant": next((row.entry for row in rows if row.entry.user == meant), None),
        "meant_user": meant,
        "is_taken": bool(same),
        "is_a_name": _field_for(words) == "name",
        "is_unreadable": members.is_scan(words),
        "as_new": urlencode({_field_for(words): words.removeprefix("#")}),
    }


def _meant(words: str, here: list[User], everybody: list[User], same: list[User]) -> User | None:
    """Whom a second Enter serves. Part of a name is enough only if nobody from elsewhere has it."""
    holders = [user for user in same if finding.has_number(user, words)]
    in_part = here if here == everybody and any(map(str.isalpha, words)) else []
    likely = holders or [user for user in same if user in here] or same or in_part
    return likely[0] if len(likely) == 1 else None


def _field_for(words: str) -> str:
    """Of a new person's form."""
    if "@" in words:
        return "email"
    if words.startswith("#") or (" " not in words and len(members.digits(words)) >= 3):
        return "member_number" if finding.number_in(words) else "phone"
    return "name" if any(map(str.isalpha, words)) or not members.digits(words) else "phone"
