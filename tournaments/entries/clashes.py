"""Online events that one player would have to play at once."""

from datetime import datetime, timedelta

from accounts.models import User
from bracket.rounds import whereabouts
from core import clock
from core.errors import NotAllowedError
from tournaments.events import terms
from tournaments.models import Entry, Event

# Nobody knows when a Sit & Go will fill, so it is taken to be any time within this long.
SIT_AND_GO_WAIT = timedelta(hours=1)
_LEAST_STILL_TO_RUN = timedelta(minutes=15)


class ClashError(NotAllowedError):
    pass


def _span(event: Event) -> tuple[datetime, datetime]:
    now, length = clock.now(), terms.running_time(event)
    if event.starts_at is None:
        return now, now + SIT_AND_GO_WAIT + length
    return event.starts_at, max(event.starts_at + length, now + _LEAST_STILL_TO_RUN)


def _still_in(event: Event, user: User) -> bool:
    entrant = event.bracket.entrants.filter(user=user).first()
    return entrant is None or whereabouts.locate(entrant).still_in


def find(event: Event, user: User) -> list[Event]:
    if not event.dealing.runs_by_the_clock or user.is_bot:
        return []
    others = Event.objects.filter(
        entries__user=user, entries__status=Entry.Status.ENTERED, ended_at=None
    ).exclude(pk=event.pk)
    timed = [one for one in others.select_related("bracket") if one.dealing.runs_by_the_clock]
    spans = [(other, _span(other)) for other in timed]
    start, end = _span(event) if spans else (clock.now(), clock.now())
    return [
        other
        for other, (its_start, its_end) in spans
        if its_start < end and start < its_end and _still_in(other, user)
    ]


def check(event: Event, user: User) -> None:
    if others := find(event, user):
        names = ", ".join(other.name for other in others)
        raise ClashError(
            f"You may have to play this at the same time as {names}. Confirm to enter."
        )
