"""Orders that start, put off or stop the clock."""

from datetime import timedelta

from django import forms
from django.template.defaultfilters import pluralize

from bracket.models import Round
from bracket.rounds import progress
from core.errors import NotAllowedError
from tables import control
from tournaments.events import terms
from tournaments.models import Event
from tournaments.running import directing
from tournaments.running.orders.order import Answers, Order, Target, plainly, require

Status = Event.Status


def start(target: Target) -> Order:
    event = target.event
    require(not event.paused_at, "Resume the event first.")
    if event.status == Status.ANNOUNCED:
        work = plainly(directing.open_registration, event)
        return Order(
            "Open registration now", "Opened registration", ["Players can enter."], work, False
        )
    if event.status in (Status.OPEN, Status.CLOSED):
        return _start_event(event)
    round_ = progress.current_round(event.bracket) if event.status == Status.RUNNING else None
    if round_ and round_.status == Round.Status.SEATED:
        effect = ["From here on, correcting an earlier result may reopen this round."]
        work = plainly(directing.start_dealing, round_)
        return Order(f"Start dealing the {round_}", f"Started the {round_}", effect, work, False)
    if round_ is None or round_.status != Round.Status.NEXT:
        raise NotAllowedError("Nothing is waiting to start.")
    effect = [f"The {round_} is seated."]
    if progress.pending_draw(round_):
        effect.insert(0, "The Second Chance draw is held and shown.")
    # Online, players who count on the announced time would be late.
    work = plainly(directing.end_break, round_)
    return Order("End the break now", "Ended the break", effect, work, not event.in_person)


def _start_event(event: Event) -> Order:
    directing.check_startable(event)
    field, entered = directing.field_if_started(event), terms.entered(event).count()
    effect = [
        f"Registration closes, and {field:,} players are seated.",
        "The plan, the rules and the prize shares are locked.",
    ]
    if entered > field:
        effect.append(
            f"{entered - field:,} {pluralize(entered - field, 'has,have')} not checked in. "
            "They get no seat, and their buy-ins stay in the pool. "
            "Remove them first if they should be refunded."
        )
    if misfit := terms.plan_misfit(event, field):
        effect.append(f"Your plan does not fit, so the default one is used. {misfit}")
    if not event.in_person:
        effect.append("Players who expect the announced time may miss hands.")
    work = plainly(directing.start, event)
    return Order("Start now", "Started the event", effect, work, not event.in_person)


def delay(target: Target) -> Order:
    event = target.event
    require(not event.paused_at, "Resume the event first.")
    round_ = progress.current_round(event.bracket)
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
    minutes = forms.IntegerField(min_value=1, max_value=7 * 24 * 60, initial=10)

    def carry_out(answers: Answers) -> None:
        directing.delay(event, timedelta(minutes=answers["minutes"]))

    return Order("Delay", "Delayed", [effect], carry_out, False, {"minutes": minutes})


def pause(target: Target) -> Order:
    event = target.event
    require(event.status == Status.RUNNING, "Only a running event can be paused.")
    require(not event.paused_at, "The event is already paused.")
    effect = ["Every table’s clock freezes, and so does any break, until you resume."]
    return Order(
        "Pause the event", "Paused the event", effect, plainly(directing.pause, event), False
    )


def resume(target: Target) -> Order:
    require(target.event.paused_at, "The event is not paused.")
    effect = ["Every table, and any break, goes on with the time that it had left."]
    work = plainly(directing.resume, target.event)
    return Order("Resume the event", "Resumed the event", effect, work, False)


def switch_table(target: Target, *, paused: bool) -> Order:
    table = target.match.table if target.match else None
    if table is None or not table.is_open:
        raise NotAllowedError("That table is not playing.")
    require(not target.event.paused_at, "The whole event is paused.")
    require(table.is_paused != paused, f"That table is {'already' if paused else 'not'} paused.")
    if paused:
        effect = ["Its clock freezes, and nobody can move until you resume."]
        work = plainly(control.pause, table.pk)
        return Order(f"Pause {target.match}", "Paused a table", effect, work, False)
    effect = ["Play goes on with the time that was left."]
    work = plainly(control.resume, table.pk)
    return Order(f"Resume {target.match}", "Resumed a table", effect, work, False)
