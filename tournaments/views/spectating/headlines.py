"""What the banner says of a round whose sessions take turns."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import NamedTuple

from blackjack.wording import counted
from bracket.models import Round, Session
from core import clock
from tournaments.views.spectating.programme import Programme

MOST_NAMED = 4


class Headline(NamedTuple):
    title: str
    detail: str = ""
    countdown_to: datetime | None = None


def of_sessions(programme: Programme, round_: Round, table_name: Callable[[int], str]) -> Headline:
    called, dealing = programme.called, programme.dealing
    if playoff := programme.playoff:
        seats = playoff.cuts[0] if playoff.cuts else 0
        last = f"the last {'seat' if seats == 1 else counted(seats, 'seat')}"
        detail = f"A tie is played off for {last if seats else 'the last seats'}."
        return Headline("Playoff: take your seats" if called else "Playoff", detail)
    if called:
        tables = _named("table", (table_name(spot) for one in called for spot in one.spots))
        title = f"{_sessions(called).capitalize()}: take your seats"
        return Headline(title, f"{round_.title}, at {tables}. {lack(programme)}".strip())
    if dealing:
        return Headline(f"{round_.title}: {_sessions(dealing)}", _what_follows(programme))
    coming = programme.coming
    if coming and (starts_at := coming[0].session.starts_at) and starts_at > clock.now():
        detail = f"{round_.title}. {coming[0].fullness}."
        return Headline(f"{coming[0].session} starts in", detail, starts_at)
    return Headline(round_.title, _what_follows(programme) or "The last results are coming in.")


def lack(programme: Programme) -> str:
    filling = programme.filling
    return f"{filling.session} {filling.fullness.lower()}." if filling else ""


def _what_follows(programme: Programme) -> str:
    ready = (one.session for one in programme.coming if not one.lacks)
    following = programme.next_in_turn or next(ready, None)
    return f"{f'{following} is next.' if following else ''} {lack(programme)}".strip()


def _sessions(sessions: Iterable[Session]) -> str:
    return _named("session", (str(one.number) for one in sessions))


def _named(noun: str, names: Iterable[str]) -> str:
    """Such as "table Red", "sessions 1, 2 and 4", or "tables 1, 2, 3, 4 and more"."""
    found = list(dict.fromkeys(names))
    *others, last = [*found[:MOST_NAMED], "more"] if len(found) > MOST_NAMED else found
    return f"{noun}s {', '.join(others)} and {last}" if others else f"{noun} {last}"
