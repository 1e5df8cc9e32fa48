"""An event's timed steps, from the opening of registration to the payout.

`advance` takes whatever steps are due, under the event's lock. Running it twice, late, or in two
workers at once therefore changes nothing more.
"""

import logging
from collections.abc import Iterator
from contextvars import ContextVar

from django.db.models import Exists, OuterRef, Q

from accounts.models import User
from bracket.rounds import results, setup
from core import bulk, clock
from core.database import AWAY
from tournaments.entries import bots, placing, reservations, seat_holders, waitlist
from tournaments.events import editing, structure, terms
from tournaments.models import Entry, Event
from tournaments.outbox import mail
from tournaments.running import chores, endings, planning, rounds, sales, timetable
from tournaments.running.locking import changing
from tournaments.running.status import transition
from tournaments.running.timetable import RETRY_STUCK_SECONDS, has_come

logger = logging.getLogger(__name__)

Status, Chore = Event.Status, Event.Chore
_advancing: ContextVar[frozenset[int]] = ContextVar("advancing", default=frozenset())


def due_events() -> list[int]:
    """Those whose time has come, and those with a result that nobody has taken in."""
    running = Event.objects.filter(status=Status.RUNNING, error="")
    unclaimed = results.unclaimed().filter(round__bracket=OuterRef("bracket"))
    due = Q(due_at__lte=clock.now()) | Q(chores_due_at__lte=clock.now(), error="")
    found = bulk.keys(Event.objects.filter(due)) + bulk.keys(running.filter(Exists(unclaimed)))
    return sorted({*found, *seat_holders.due_events()})


def advance(event_id: int) -> None:
    while True:
        # A pause stops the timetable, but players still learn how their table ended.
        after = rounds.take_in_results(event_id)
        if after and not after.error and not has_come(after.due_at):
            return
        seat_holders.attend(event_id)
        with changing(event_id) as event:
            stepped = False
            while not _must_wait(event) and _step(event):
                stepped = True
            event.error = ""
            taken = chores.take(event)
        if taken:
            chores.work_through(event)
        elif not stepped:
            return


def _must_wait(event: Event) -> bool:
    """Those who have won a seat are entered as registration opens, and before it closes."""
    if event.paused_at or event.chores:
        return True
    return event.status == Status.OPEN and seat_holders.are_due(event)


def advance_or_mark_stuck(event_id: int) -> None:
    """One broken event must not hold up the others."""
    if event_id in _advancing.get():
        return  # A rehearsal runs tasks at once, so each step would ask for the next, ever deeper.
    outer = _advancing.set(_advancing.get() | {event_id})
    try:
        advance(event_id)
    except AWAY:
        raise  # The database is away, which is no fault of this event.
    except Exception as error:
        logger.exception("Event %s is stuck", event_id)
        # Only the kind of error: its text could quote a row with a seed in it.
        Event.objects.filter(pk=event_id).update(
            error=type(error).__name__, due_at=clock.after(RETRY_STUCK_SECONDS)
        )
    finally:
        _advancing.reset(outer)


def _step(event: Event) -> bool:
    if event.status == Status.RUNNING:
        return rounds.play_on(event) or _remind(event)
    if event.status == Status.ANNOUNCED and has_come(event.opens_at or clock.now()):
        transition(event, Status.OPEN)
    elif event.status == Status.OPEN and has_come(timetable.closing_at(event)):
        close_registration(event)
    elif event.status == Status.OPEN and has_come(timetable.bots_at(event)):
        bots.fill(event, event.bots)
    elif event.status == Status.OPEN and has_come(timetable.first_offer_expires_at(event)):
        waitlist.make_offers(event)
    elif event.status == Status.CLOSED and has_come(timetable.start_at(event)):
        start(event)
    else:
        return event.status in (Status.OPEN, Status.CLOSED) and _remind(event)
    return True


def _remind(event: Event) -> bool:
    if not has_come(timetable.reminder_at(event)):
        return False
    if structure.fixed_sessions(event) and (session := timetable.next_to_remind(event)):
        session.reminded = True
        session.save(update_fields=["reminded"])
    else:
        event.reminded = True
    chores.add(event, Chore.REMINDERS)
    return True


@chores.plans(Chore.REMINDERS)
def _reminding(event: Event, by: User | None) -> Iterator[chores.Batch]:
    """A letter is queued once for its occasion: the event, or their session.

    Only the session that has just come due: whoever has since picked an earlier one knows its time.
    """
    occasions = {0: terms.entered(event)}
    if structure.fixed_sessions(event):
        coming = bulk.keys(placing.waiting_sessions(event).filter(reminded=True))[-1:]
        occasions = {pk: terms.entered(event).filter(entrant__session=pk) for pk in coming}
    for occasion, entries in occasions.items():
        for some in bulk.batches(mail.addressed(entries, occasion)):
            yield chores.batch(mail.queue_for, mail.REMINDER, some)


def close_registration(event: Event) -> None:
    event.entries.filter(status=Entry.Status.OFFERED).update(status=Entry.Status.LAPSED)
    chores.add(event, Chore.WAITLIST)
    bots.fill(event, event.bots)
    transition(event, Status.CLOSED)
    if event.sit_and_go:
        event.starts_at = clock.now()
    editing.open_successor(event)
    if event.dealing.has_desk or structure.is_sold(event):
        return  # More may come, and a room's field is whoever has checked in.
    least, field = terms.least_field(event), terms.entered(event).count()
    if field < least:
        endings.cancel(event, f"It needed {least} players, and {field} had entered.")
    else:
        fix_bracket(event)


def field_if_started(event: Event) -> int:
    return max(terms.present(event), event.bots if event.status == Status.OPEN else 0)


def fix_bracket(event: Event) -> None:
    """Fix the plan for those who have entered, and number them in order (B1)."""
    planning.fix_plan(event)
    chores.add(event, Chore.FIELD)


@chores.plans(Chore.FIELD)
def _numbering(event: Event, by: User | None) -> Iterator[chores.Batch]:
    entered = bulk.fetch(terms.entered(event).order_by("position"), "entrant")
    for some in bulk.batches(setup.renumbering(event.bracket, [pk for (pk,) in entered])):
        yield chores.batch(setup.renumber, event.bracket_id, some)


def start(event: Event) -> None:
    """Lock the prizes, unless sales go on, and make the first round due."""
    if structure.is_sold(event):
        sales.begin(event)
    else:
        reservations.lapse(event, reservations.of_event(event))
        sales.lock_prizes(event)
    if not terms.field_is_fixed(event):
        fix_bracket(event)
    bracket = event.bracket
    bracket.title, bracket.format, bracket.in_person = event.name, event.format, event.in_person
    bracket.page, bracket.home_url = event.page, event.get_absolute_url()
    bracket.listed, bracket.chat = not event.private, event.chat
    bracket.tables_at_once, bracket.table_names = event.tables_at_once, event.table_names
    bracket.save()
    bracket.rounds.filter(number=1).update(starts_at=clock.now())
    transition(event, Status.RUNNING)
