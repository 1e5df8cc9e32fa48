"""When an event next needs something done. The answer is kept in its row for the sweep."""

from datetime import datetime, timedelta

from django.db.models import Min

from bracket.models import Round
from bracket.rounds import progress
from core import clock
from core.database import scalar
from tournaments.events import terms
from tournaments.models import Entry, Event

REMIND_BEFORE_START = timedelta(minutes=30)
# In a Sit & Go with bots, other people have this long to join the first one.
BOTS_WAIT = timedelta(seconds=12)
RETRY_STUCK_SECONDS = 30


def reminder_at(event: Event) -> datetime | None:
    if event.reminded or event.sit_and_go or event.starts_at is None:
        return None
    return event.starts_at - REMIND_BEFORE_START


def bots_at(event: Event) -> datetime | None:
    if not (event.sit_and_go and event.bots) or terms.is_for_real_money(event):
        return None
    entries = terms.entered(event)
    first: datetime | None = entries.exclude(user__kind="bot").aggregate(at=Min("joined_at"))["at"]
    return first + BOTS_WAIT if first and entries.count() < event.bots else None


def closing_at(event: Event) -> datetime | None:
    if event.sit_and_go and terms.entered(event).count() >= terms.capacity(event):
        return clock.now()
    return terms.closes_at(event)


def start_at(event: Event) -> datetime | None:
    """None if it waits for the director's order."""
    return event.starts_at if event.dealing.runs_by_the_clock else None


def first_offer_expires_at(event: Event) -> datetime | None:
    any_offer = "SELECT 1 FROM tournaments_entry WHERE event_id = %s AND status = %s LIMIT 1"
    if not scalar(any_offer, event.pk, Entry.Status.OFFERED.value):
        return None
    offers = event.entries.filter(status=Entry.Status.OFFERED)
    expiry: datetime | None = offers.aggregate(at=Min("offer_expires_at"))["at"]
    return expiry


def next_due(event: Event) -> datetime | None:
    if event.chores:  # No other step is taken until they are done.
        return event.chores_due_at
    times: list[datetime | None] = []
    match None if event.paused_at else event.status:
        case Event.Status.ANNOUNCED:
            times = [event.opens_at or clock.now()]
        case Event.Status.OPEN:
            times = [closing_at(event), bots_at(event), reminder_at(event)]
            times.append(first_offer_expires_at(event))
        case Event.Status.CLOSED:
            times = [start_at(event), reminder_at(event)]
        case Event.Status.RUNNING:
            times = [_play_due(progress.current_round(event.bracket))]
    if event.error:  # The sweep finds a stuck event only by its due time.
        times.append(clock.after(RETRY_STUCK_SECONDS))
    return min(filter(None, times), default=None)


def due_since(event: Event) -> datetime | None:
    """The next due time to store. A step cannot be late from before anybody asked for it.

    An event made for ten minutes from now has a reminder that was due twenty minutes ago.
    """
    due, now = next_due(event), clock.now()
    return due and max(due, min(event.due_at or now, now))


def _play_due(round_: Round | None) -> datetime | None:
    if round_ is None:
        return clock.now()  # The payout.
    if round_.status == Round.Status.PLAYING and not round_.matches.filter(finished=False).exists():
        return clock.now()
    return progress.next_due(round_)


def has_come(moment: datetime | None) -> bool:
    return moment is not None and moment <= clock.now()
