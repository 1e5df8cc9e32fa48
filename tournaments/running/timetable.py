"""When an event next needs something done. The answer is kept in its row for the sweep."""

from datetime import datetime, timedelta

from django.db.models import Min

from bracket.models import Session
from bracket.rounds import sessions
from core import clock
from core.database import scalar
from tournaments.events import structure, terms
from tournaments.models import Entry, Event
from tournaments.running import agenda

REMIND_BEFORE_START = timedelta(minutes=30)
# In a Sit & Go with bots, other people have this long to join the first one.
BOTS_WAIT = timedelta(seconds=12)
RETRY_STUCK_SECONDS = 30


def reminder_at(event: Event) -> datetime | None:
    """Of the start; or of each fixed session, for its own players."""
    if structure.fixed_sessions(event):
        session = next_to_remind(event)
        return session.starts_at - REMIND_BEFORE_START if session and session.starts_at else None
    if event.reminded or event.sit_and_go or event.starts_at is None or event.has_begun:
        return None
    return event.starts_at - REMIND_BEFORE_START


def next_to_remind(event: Event) -> Session | None:
    first = sessions.of_first_round(event.bracket_id)
    return first.filter(reminded=False, status=Session.Status.WAITING).first()


def is_on_sale(event: Event) -> bool:
    """During play. By the clock, so that a late task never lets a late sale through."""
    return event.on_sale and (event.paused_at is not None or not has_come(event.sales_end_at))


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
            step = agenda.next_step(event)
            times = [step.at if step else None, reminder_at(event)]
    if event.error:  # The sweep finds a stuck event only by its due time.
        times.append(clock.after(RETRY_STUCK_SECONDS))
    return min(filter(None, times), default=None)


def due_since(event: Event) -> datetime | None:
    """The next due time to store. A step cannot be late from before anybody asked for it.

    An event made for ten minutes from now has a reminder that was due twenty minutes ago.
    """
    due, now = next_due(event), clock.now()
    return due and max(due, min(event.due_at or now, now))


def has_come(moment: datetime | None) -> bool:
    return moment is not None and moment <= clock.now()
