"""What a director can do to an event. The caller holds its lock, and writes the audit log."""

from datetime import timedelta

from accounts.models import User
from bracket.models import Round
from bracket.rounds import leaving, progress, standings
from core import clock
from core.errors import NotAllowedError
from tables import control
from tables.models import Table
from tournaments.entries import bots, entering
from tournaments.events import editing, terms
from tournaments.models import Entry, Event
from tournaments.running import endings, lifecycle

Status = Event.Status


def field_if_started(event: Event) -> int:
    entered = terms.entered(event)
    if event.in_person:
        return entered.filter(checked_in=True).count()
    return max(entered.count(), event.bots if event.status == Status.OPEN else 0)


def check_startable(event: Event) -> None:
    field, least = field_if_started(event), terms.least_field(event)
    if field < least:
        how = "checked in" if event.in_person else "entered"
        raise NotAllowedError(f"It needs {least} players, and {field} have {how}.")


def open_registration(event: Event) -> None:
    event.status, event.opens_at = Status.OPEN, clock.now()


def start(event: Event) -> None:
    check_startable(event)
    if event.status == Status.OPEN:
        bots.fill(event, event.bots)
        lifecycle.close_registration(event)
    if not event.sit_and_go:
        event.closes_at = min(terms.closes_at(event) or clock.now(), clock.now())
    event.starts_at = clock.now()
    if event.in_person:
        lifecycle.fix_bracket(event)
    lifecycle.start(event)


def end_break(round_: Round) -> None:
    progress.schedule(round_, clock.now())


def start_dealing(round_: Round) -> None:
    round_.status = Round.Status.PLAYING
    round_.save(update_fields=["status"])


def delay(event: Event, length: timedelta) -> None:
    round_ = progress.current_round(event.bracket)
    if event.status == Status.RUNNING and round_:
        progress.schedule(round_, (progress.next_due(round_) or clock.now()) + length)
        return
    assert event.starts_at is not None
    editing.open_successor(event)  # Next week's event keeps the usual time.
    if event.status == Status.CLOSED:
        event.closes_at = terms.closes_at(event)
    elif event.closes_at:
        event.closes_at += length
    event.starts_at = max(event.starts_at, clock.now()) + length
    event.bracket.rounds.filter(number=1).update(starts_at=event.starts_at)


def pause(event: Event) -> None:
    event.paused_at = clock.now()
    for table_id in endings.open_tables(event):
        control.pause(table_id)


def resume(event: Event) -> None:
    assert event.paused_at is not None
    round_ = progress.current_round(event.bracket)
    if round_ and (due := progress.next_due(round_)):
        progress.schedule(round_, due + (clock.now() - event.paused_at))
    event.paused_at = None
    for table_id in endings.open_tables(event):
        control.resume(table_id)


def announce(event: Event, text: str) -> None:
    event.announcement = text
    for table_id in endings.open_tables(event) if text else ():
        control.relay(table_id, {"type": "announcement", "text": text})


def switch_chat(event: Event) -> None:
    """Make the event's tables follow its chat setting."""
    event.bracket.chat = event.chat
    event.bracket.save(update_fields=["chat"])
    open_tables = endings.open_tables(event)
    Table.objects.filter(pk__in=open_tables).update(chat=event.chat)
    for table_id in open_tables:
        control.relay(table_id, {"type": "chat_switch", "on": event.chat})


def refuse(event: Event, entry: Entry, by: User) -> None:
    """M1."""
    entering.release(event, entry, Entry.Status.REFUSED, f"Entry to {event.name} refused", by)
    if event.status == Status.CLOSED and not event.in_person:
        if terms.entered(event).count() < terms.least_field(event):
            endings.cancel(event, "Too few players were left.", by)
        else:
            lifecycle.fix_bracket(event)


def disqualify(event: Event, entry: Entry, by: User) -> None:
    leaving.disqualify(event.bracket.entrants.get(user=entry.user_id))
    if event.status == Status.FINISHED:
        settle_again(event, by)


def settle_again(event: Event, by: User) -> None:
    """Places and prizes of a finished event, after one of its results has changed."""
    if event.in_person and (stopped_in := progress.current_round(event.bracket)):
        # The pool was shared, and who was still in by then may have changed.
        event.bracket.entrants.update(shares_first=False)
        standings.mark_those_still_in(stopped_in)
    standings.store(event.bracket, final=True)
    if not event.bracket.entrants.filter(may_win=True).exists():
        raise NotAllowedError("That would leave nobody who may win the pool.")
    endings.pay_out(event, by)


def reopen(event: Event, reason: str, by: User) -> None:
    """Take the prizes back into the pool, so that play can go on."""
    if event.end_reason:
        raise NotAllowedError("Play was stopped and the pool shared, so it cannot be reopened.")
    for entry in event.entries.filter(prize__gt=0).select_related("user"):
        endings.take_back_prize(event, entry, reason, by)
    event.entries.update(place=None)
    event.status, event.ended_at = Status.RUNNING, None
