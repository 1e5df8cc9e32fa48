"""The control room's buttons. Each says what it would do, or why it cannot be done now."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from django import forms

from accounts.models import User
from bracket import progress, whereabouts
from bracket.models import Match, Round
from core.errors import NotAllowedError
from tables import control
from tournaments import endings, events, terms
from tournaments.desk import directing, previews
from tournaments.models import Entry, Event
from wallet.money import format_money

Status = Event.Status
RULINGS = ("Signal or call", "Chips or conduct", "Misdeal", "Skipped player", "Count", "Other")


class Target(NamedTuple):
    event: Event
    by: User
    match: Match | None = None
    entry: Entry | None = None


Answers = dict[str, Any]


class Order(NamedTuple):
    """Made afresh under the event's lock before it is carried out."""

    title: str
    logged_as: str
    effect: list[str]
    carry_out: Callable[[Answers], object]
    drastic: bool = True  # asks for a reason
    fields: dict[str, forms.Field] | None = None


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise NotAllowedError(reason)


def _plainly(work: Callable[..., object], *arguments: object) -> Callable[[Answers], object]:
    return lambda answers: work(*arguments)


def start(target: Target) -> Order:
    event = target.event
    _require(not event.paused_at, "Resume the event first.")
    if event.status == Status.ANNOUNCED:
        work = _plainly(directing.open_registration, event)
        return Order(
            "Open registration now", "Opened registration", ["Players can enter."], work, False
        )
    if event.status in (Status.OPEN, Status.CLOSED):
        return _start_event(event)
    round_ = progress.current_round(event.bracket) if event.status == Status.RUNNING else None
    if round_ and round_.status == Round.Status.SEATED:
        effect = ["From here on, correcting an earlier result may reopen this round."]
        work = _plainly(directing.start_dealing, round_)
        return Order(f"Start dealing the {round_}", f"Started the {round_}", effect, work, False)
    if round_ is None or round_.status != Round.Status.NEXT:
        raise NotAllowedError("Nothing is waiting to start.")
    effect = [f"The {round_} is seated."]
    if progress.pending_draw(round_):
        effect.insert(0, "The Second Chance draw is held and shown.")
    # Online, players who count on the announced time would be late.
    work = _plainly(directing.end_break, round_)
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
            f"{entered - field:,} have not checked in. They get no seat, and their buy-ins stay in "
            "the pool. Remove them first if they should be refunded."
        )
    if misfit := terms.plan_misfit(event, field):
        effect.append(f"Your plan does not fit, so the default one is used. {misfit}")
    if not event.in_person:
        effect.append("Players who expect the announced time may miss hands.")
    work = _plainly(directing.start, event)
    return Order("Start now", "Started the event", effect, work, not event.in_person)


def delay(target: Target) -> Order:
    event = target.event
    _require(not event.paused_at, "Resume the event first.")
    round_ = progress.current_round(event.bracket)
    if event.status == Status.RUNNING:
        _require(round_ and round_.status == Round.Status.NEXT, "Only a break can be made longer.")
        effect = f"The break before the {round_} ends that much later, and the countdown shows it."
    else:
        scheduled = not event.sit_and_go and not event.has_ended and event.status != Status.DRAFT
        _require(scheduled, "This event has no start to put off.")
        closes = "" if event.status == Status.CLOSED else ", and so does the close of registration"
        effect = f"The start moves that much later{closes}."
    minutes = forms.IntegerField(min_value=1, max_value=7 * 24 * 60, initial=10)

    def carry_out(answers: Answers) -> None:
        directing.delay(event, timedelta(minutes=answers["minutes"]))

    return Order("Delay", "Delayed", [effect], carry_out, False, {"minutes": minutes})


def pause(target: Target) -> Order:
    event = target.event
    _require(event.status == Status.RUNNING, "Only a running event can be paused.")
    _require(not event.paused_at, "The event is already paused.")
    effect = ["Every table’s clock freezes, and so does any break, until you resume."]
    return Order(
        "Pause the event", "Paused the event", effect, _plainly(directing.pause, event), False
    )


def resume(target: Target) -> Order:
    _require(target.event.paused_at, "The event is not paused.")
    effect = ["Every table, and any break, goes on with the time that it had left."]
    work = _plainly(directing.resume, target.event)
    return Order("Resume the event", "Resumed the event", effect, work, False)


def _switch_table(target: Target, *, paused: bool) -> Order:
    table = target.match.table if target.match else None
    if table is None or not table.is_open:
        raise NotAllowedError("That table is not playing.")
    _require(not target.event.paused_at, "The whole event is paused.")
    _require(table.is_paused != paused, f"That table is {'already' if paused else 'not'} paused.")
    if paused:
        effect = ["Its clock freezes, and nobody can move until you resume."]
        work = _plainly(control.pause, table.pk)
        return Order(f"Pause {target.match}", "Paused a table", effect, work, False)
    effect = ["Play goes on with the time that was left."]
    work = _plainly(control.resume, table.pk)
    return Order(f"Resume {target.match}", "Resumed a table", effect, work, False)


def announce(target: Target) -> Order:
    event = target.event
    _require(not event.has_ended, "The event has ended.")
    text = forms.CharField(
        label="Announcement",
        max_length=500,
        required=False,
        initial=event.announcement,
        widget=forms.Textarea({"rows": 3}),
        help_text="Leave it empty to take the present one down.",
    )
    effect = ["It is shown at every table, on the event’s pages and on the big screen."]

    def carry_out(answers: Answers) -> None:
        directing.announce(event, " ".join(answers["text"].split()))

    return Order("Announce", "Announced", effect, carry_out, False, {"text": text})


def ruling(target: Target) -> Order:
    _require(target.event.has_begun, "Play has not begun.")
    kind = forms.ChoiceField(choices=[(one, one) for one in RULINGS])
    effect = ["It is kept in the audit log. It changes no stack or result by itself."]
    where = f" at {target.match}" if target.match else ""
    return Order(
        f"Record a ruling{where}", "Ruled", effect, lambda answers: None, True, {"kind": kind}
    )


def _entry(target: Target, statuses: tuple[Entry.Status, ...]) -> Entry:
    if target.entry is None or target.entry.status not in statuses:
        raise NotAllowedError("That player is not entered.")
    return target.entry


def refuse(target: Target) -> Order:
    event, entry = target.event, _entry(target, Entry.ACTIVE)
    _require(not event.has_begun, "Play has begun. Disqualify the player instead.")
    effect = [f"{entry.user} is taken off the list, and cannot enter this event again."]
    if entry.payment_id:
        effect.append("What they paid is refunded, the way that it came.")
    if event.status == Status.CLOSED and not event.in_person:
        too_few = terms.entered(event).count() <= terms.least_field(event)
        effect.append(
            "Too few are left: the event is cancelled." if too_few else "The plan is made again."
        )
    work = _plainly(directing.refuse, event, entry, target.by)
    return Order(f"Refuse {entry.user}", "Refused an entry", effect, work)


def disqualify(target: Target) -> Order:
    event, entry = target.event, _entry(target, (Entry.Status.ENTERED,))
    _require(
        event.status in (Status.RUNNING, Status.FINISHED),
        "Play has not begun. Refuse the entry instead.",
    )
    entrant = event.bracket.entrants.get(user=entry.user_id)
    _require(not entrant.disqualified, f"{entry.user} is already disqualified.")
    effect = [f"{entry.user} ranks last, wins nothing and is not refunded. This cannot be undone."]
    if event.has_ended:
        with previews.trial(event) as copy, previews.prize_changes(copy, effect):
            directing.disqualify(copy, entry, target.by)
    elif (where := whereabouts.locate(entrant)).state is whereabouts.State.SEATED:
        effect.append("They leave their table when this hand is settled.")
    elif where.state is whereabouts.State.WAITING and where.berth:
        effect.append("The next-placed player moves up, unless a later round is already seated.")
    work = _plainly(directing.disqualify, event, entry, target.by)
    return Order(f"Disqualify {entry.user}", "Disqualified", effect, work)


def cancel(target: Target) -> Order:
    event = target.event
    _require(not event.has_ended, "The event has ended.")
    _require(event.status != Status.DRAFT, "Delete the draft instead.")
    count = terms.entered(event).count()
    effect = [
        f"{count:,} entries of {format_money(event.cost)} are refunded, with every add-on.",
        "Play stops, nobody wins, and everybody is told your reason. This cannot be undone.",
    ]
    if event.in_person:
        effect.append("Hand back what was paid in cash: the Money page lists it.")
    if event.sit_and_go and event.status == Status.OPEN:
        effect.append("No new Sit & Go opens in its place.")

    def carry_out(answers: Answers) -> None:
        if event.repeats_weekly:
            events.open_successor(event)
        endings.cancel(event, answers["reason"], target.by)

    return Order("Cancel and refund", "Cancelled the event", effect, carry_out)


def share(target: Target) -> Order:
    event = target.event
    effect = ["Play stops, and all who are still in share first place. This cannot be undone."]
    with previews.trial(event) as copy, previews.prize_changes(copy, effect):
        endings.share_pool(copy, "Preview", target.by)

    def carry_out(answers: Answers) -> None:
        endings.share_pool(event, answers["reason"], target.by)

    return Order("Stop and share the pool", "Shared the pool", effect, carry_out)


ORDERS: dict[str, Callable[[Target], Order]] = {
    "start": start,
    "delay": delay,
    "pause": pause,
    "resume": resume,
    "pause-table": partial(_switch_table, paused=True),
    "resume-table": partial(_switch_table, paused=False),
    "announce": announce,
    "ruling": ruling,
    "refuse": refuse,
    "disqualify": disqualify,
    "cancel": cancel,
    "share": share,
}
