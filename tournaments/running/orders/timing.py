"""Orders that start, put off or stop the clock."""

from datetime import datetime, timedelta

from django import forms
from django.db.models import F
from django.db.models.functions import Least

from blackjack.wording import counted
from bracket.models import Round, Session
from bracket.rounds import draws, progress
from core import bulk, clock
from core.errors import NotAllowedError
from tables import control
from tournaments.entries import placing, reservations
from tournaments.events import editing, structure, terms
from tournaments.models import Event
from tournaments.running import chores, lifecycle, sales, timetable
from tournaments.running.orders import sessions
from tournaments.running.orders.order import Answers, Order, Target, require
from tournaments.running.status import transition

Status = Event.Status
# A room that starts no earlier than this keeps the times that are on its slips.
A_LITTLE_EARLY = timedelta(hours=1)


def start(target: Target) -> Order:
    """Whatever waits to start: registration, the event, a round or a session."""
    event = target.event
    require(not event.paused_at, "Resume the event first.")
    if event.status == Status.ANNOUNCED:
        return _open_registration(event)
    if event.status in (Status.OPEN, Status.CLOSED):
        return _start_event(event)
    round_ = progress.current_round(event.bracket) if event.status == Status.RUNNING else None
    if round_ and round_.status == Round.Status.NEXT and target.session is None:
        return _end_break(event, round_)
    if round_ and (session := target.session or sessions.next_to_start(event, round_)):
        return sessions.start(event, session)
    if round_ and round_.status == Round.Status.SEATED:  # Nobody has reached it.
        return sessions.start(event, round_.sessions.all()[0])
    raise NotAllowedError("Nothing is waiting to start.")


def _open_registration(event: Event) -> Order:
    def carry_out(answers: Answers) -> None:
        event.opens_at = clock.now()
        transition(event, Status.OPEN)

    effect = ["Players can enter."]
    return Order("Open registration now", "Opened registration", effect, carry_out, False)


def _keeps_its_times(event: Event) -> bool:
    """Those that its fixed sessions were sold with."""
    leeway = timedelta() if event.dealing.runs_by_the_clock else A_LITTLE_EARLY
    earliest = event.starts_at and event.starts_at - leeway
    return bool(structure.fixed_sessions(event)) and timetable.has_come(earliest)


def _start_selling(event: Event) -> Order:
    effect = ["Play begins, and sales go on. The first round and the rules are locked."]
    if event.sales_minutes == 0 and structure.has_heats(event) and event.dealing.has_desk:
        here = terms.present(event)  # With nobody, the round would end at once.
        require(here >= 2, f"It needs 2 players, and {counted(here, 'has', 'have')} checked in.")
    if structure.fixed_sessions(event) and not _keeps_its_times(event):
        effect.append("The first round’s sessions move earlier with the start.")
    if early := event.dealing.runs_by_the_clock:
        effect.append("Players who expect the announced time may miss hands.")

    def carry_out(answers: Answers) -> None:
        if event.status == Status.OPEN:
            lifecycle.close_registration(event)
        event.closes_at = event.closes_at and min(event.closes_at, clock.now())
        event.starts_at = event.starts_at if _keeps_its_times(event) else clock.now()
        lifecycle.start(event)

    return Order("Start now", "Started the event", effect, carry_out, drastic=early)


def _start_event(event: Event) -> Order:
    if structure.is_sold(event):
        return _start_selling(event)
    field, least = lifecycle.field_if_started(event), terms.least_field(event)
    how = "checked in" if event.dealing.has_desk else "entered"
    require(field >= least, f"It needs {least} players, and {counted(field, 'has', 'have')} {how}.")
    effect = [
        f"Registration closes, and {field:,} players are seated.",
        "The plan, the rules and the prize shares are locked.",
    ]
    if unpaid := reservations.of_event(event).count():
        effect.append(
            f"{counted(unpaid, 'unpaid reservation lapses', 'unpaid reservations lapse')}."
        )
    if (absent := terms.entered(event).count() - field - unpaid) > 0:
        effect.append(
            f"{counted(absent, 'has', 'have')} not checked in. "
            "They get no seat, and their buy-ins stay in the pool. "
            "Remove them first if they should be refunded."
        )
    if misfit := terms.plan_misfit(event, field):
        effect.append(f"Your plan does not fit, so the default one is used. {misfit}")
    if early := event.dealing.runs_by_the_clock:
        effect.append("Players who expect the announced time may miss hands.")

    def carry_out(answers: Answers) -> None:
        if event.status == Status.OPEN:
            lifecycle.close_registration(event)
        if not event.sit_and_go:
            event.closes_at = min(terms.closes_at(event) or clock.now(), clock.now())
        event.starts_at = clock.now()
        lifecycle.start(event)

    return Order("Start now", "Started the event", effect, carry_out, drastic=early)


def _end_break(event: Event, round_: Round) -> Order:
    effect = [f"The {round_} is seated."]
    if progress.pending_draw(round_):
        effect.insert(0, "The Second Chance draw is held and shown.")

    def carry_out(answers: Answers) -> None:
        progress.schedule(round_, clock.now())

    early = event.dealing.runs_by_the_clock  # Players who count on the announced time are late.
    return Order("End the break now", "Ended the break", effect, carry_out, drastic=early)


def delay(target: Target) -> Order:
    event = target.event
    require(not event.paused_at, "Resume the event first.")
    round_ = progress.current_round(event.bracket)
    if event.status == Status.RUNNING and round_ and round_.is_sold:
        return _delay_sessions(event)
    if event.status == Status.RUNNING:
        require(round_ and round_.status == Round.Status.NEXT, "Only a break can be made longer.")
        effect = f"The break before the {round_} ends that much later, and the countdown shows it."
        if round_ and round_.starts_at is None:
            effect = f"A countdown that long is shown. The break before the {round_} ends with it."
    else:
        scheduled = not event.sit_and_go and not event.has_ended and event.status != Status.DRAFT
        require(scheduled, "This event has no start to put off.")
        closes = "" if event.status == Status.CLOSED else ", and so does the close of registration"
        effect = f"The start moves that much later{closes}."
    # Named, so that of two directors who delay at once the second is asked again.
    if due := progress.next_due(round_) if round_ and event.has_begun else event.starts_at:
        effect += f" {_set_for(event, due)}"

    def carry_out(answers: Answers) -> None:
        length = timedelta(minutes=answers["minutes"])
        if event.status == Status.RUNNING and round_:
            progress.schedule(round_, (progress.next_due(round_) or clock.now()) + length)
        else:
            _delay_start(event, length)

    return Order("Delay", "Delayed", [effect], carry_out, False, _how_long())


def _set_for(event: Event, due: datetime) -> str:
    return f"It is now set for {due.astimezone(event.zone):%H:%M %Z on %d %B}."


def _how_long() -> dict[str, forms.Field]:
    return {"minutes": forms.IntegerField(min_value=1, max_value=7 * 24 * 60, initial=10)}


def _delay_sessions(event: Event) -> Order:
    effect = []
    coming = placing.waiting_sessions(event).first()
    if coming and coming.starts_at:
        later = f"{coming} starts that much later, and so does each after it."
        effect.append(f"{later} {_set_for(event, coming.starts_at)}")
    if event.on_sale and event.sales_end_at:
        effect.append(
            f"The end of sales moves that much later. {_set_for(event, event.sales_end_at)}"
        )
    require(effect, "No session or cut-off has a time to put off.")

    def carry_out(answers: Answers) -> None:
        sales.put_off(event, timedelta(minutes=answers["minutes"]))

    return Order("Delay", "Delayed", effect, carry_out, False, _how_long())


def _delay_start(event: Event, length: timedelta) -> None:
    assert event.starts_at is not None
    editing.open_successor(event)  # Next week's event keeps the usual time.
    if event.status == Status.CLOSED and not structure.is_sold(event):
        event.closes_at = terms.closes_at(event)
    elif event.closes_at and event.status != Status.CLOSED:
        event.closes_at += length
    event.starts_at = max(event.starts_at, clock.now()) + length
    event.bracket.rounds.filter(number=1).update(starts_at=event.starts_at)
    placing.set_times(event)


def pause(target: Target) -> Order:
    event = target.event
    require(event.status == Status.RUNNING, "Only a running event can be paused.")
    require(not event.paused_at, "The event is already paused.")

    def carry_out(answers: Answers) -> None:
        event.paused_at = clock.now()
        draws.pause(event.bracket)
        chores.add(event, Event.Chore.TABLES)

    effect = ["Every table’s clock freezes, and so does any break or draw, until you resume."]
    return Order("Pause the event", "Paused the event", effect, carry_out, False)


def resume(target: Target) -> Order:
    event, paused_at = target.event, target.event.paused_at
    if paused_at is None:
        raise NotAllowedError("The event is not paused.")

    def carry_out(answers: Answers) -> None:
        round_, length = progress.current_round(event.bracket), clock.now() - paused_at
        if round_ and (due := progress.next_due(round_)):
            progress.schedule(round_, due + length)
        if round_ and round_.table_rules.minutes:
            _extend_timers(round_, length)
        sales.put_off(event, length)
        event.paused_at = None
        draws.resume(event.bracket)
        chores.add(event, Event.Chore.TABLES)

    effect = [
        "Every table, and any break, goes on with the time that it had left.",
        "A table that was paused by itself stays paused, until you resume it.",
    ]
    return Order("Resume the event", "Resumed the event", effect, carry_out, False)


def _extend_timers(round_: Round, length: timedelta) -> None:
    """They run from a session's start. One that started during the pause has lost no time yet."""
    dealt = round_.sessions.filter(status=Session.Status.STARTED, matches__finished=False)
    timed = Session.objects.filter(pk__in=bulk.keys(dealt))
    timed.update(started_at=Least(F("started_at") + length, clock.now()))


def switch_table(target: Target, *, paused: bool) -> Order:
    table = target.match.table if target.match else None
    if table is None or not table.is_open:
        raise NotAllowedError("That table is not playing.")
    require(not target.event.paused_at, "The whole event is paused.")
    require(table.is_paused != paused, f"That table is {'already' if paused else 'not'} paused.")

    def carry_out(answers: Answers) -> None:
        (control.pause if paused else control.resume)(table.pk)

    if paused:
        effect = ["Its clock freezes, and nobody can move until you resume."]
        return Order(f"Pause {target.match}", "Paused a table", effect, carry_out, False)
    effect = ["Play goes on with the time that was left."]
    return Order(f"Resume {target.match}", "Resumed a table", effect, carry_out, False)
