"""Online events that one player would have to play at once."""

from datetime import datetime, timedelta

from django.db.models import F

from accounts.models import User
from bracket.rounds import whereabouts
from core import clock
from core.errors import NotAllowedError
from tournaments.entries import placing
from tournaments.events import structure, terms
from tournaments.models import Entry, Event

# Nobody knows when a Sit & Go will fill, so it is taken to be any time within this long.
SIT_AND_GO_WAIT = timedelta(hours=1)
_LEAST_STILL_TO_RUN = timedelta(minutes=15)


class ClashError(NotAllowedError):
    pass


def _span(event: Event, own_start: datetime | None) -> tuple[datetime, datetime]:
    """From the time of their own session, if it has one, to the end of the event."""
    now, length = clock.now(), terms.running_time(event)
    if event.starts_at is None:
        return now, now + SIT_AND_GO_WAIT + length
    start = own_start or event.starts_at
    return start, max(event.starts_at + length, max(now, own_start or now) + _LEAST_STILL_TO_RUN)


def _session_time(event: Event, number: int | None) -> datetime | None:
    """Of that session, or else of the next with room."""
    for one in placing.openings(event) if structure.fixed_sessions(event) else ():
        if one.session.number == number if number else one.free > 0 and one.is_for(first=True):
            return one.session.starts_at
    return None


def _still_in(event: Event, user: User) -> bool:
    entrant = event.bracket.entrants.filter(user=user).first()
    return entrant is None or whereabouts.locate(entrant).still_in


def find(event: Event, user: User, session: int | None = None) -> list[Event]:
    if not event.dealing.runs_by_the_clock or user.is_bot:
        return []
    others = (
        Event.objects.filter(
            entries__user=user, entries__status=Entry.Status.ENTERED, ended_at=None
        )
        .exclude(pk=event.pk)
        .annotate(own_start=F("entries__entrant__session__starts_at"))
    )
    timed = [one for one in others.select_related("bracket") if one.dealing.runs_by_the_clock]
    spans = [(other, _span(other, other.own_start)) for other in timed]
    start, end = (
        _span(event, _session_time(event, session)) if spans else (clock.now(), clock.now())
    )
    return [
        other
        for other, (its_start, its_end) in spans
        if its_start < end and start < its_end and _still_in(other, user)
    ]


def check(event: Event, user: User, session: int | None = None) -> None:
    if others := find(event, user, session):
        names = ", ".join(other.name for other in others)
        raise ClashError(
            f"You may have to play this at the same time as {names}. Confirm to enter."
        )
