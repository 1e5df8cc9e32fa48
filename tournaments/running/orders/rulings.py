"""Orders about players, and what they are told."""

from django import forms

from accounts.models import User
from bracket.models import Entrant, Round
from bracket.rounds import leaving, whereabouts
from core.errors import NotAllowedError
from tournaments.events import terms
from tournaments.models import Entry, Event
from tournaments.money import owing
from tournaments.outbox.webhooks import news
from tournaments.running import chores, dropping, endings, previews, seat_changes
from tournaments.running.orders import moving
from tournaments.running.orders.order import Answers, Order, Target, require

Status = Event.Status
RULINGS = ("Signal or call", "Chips or conduct", "Misdeal", "Skipped player", "Count", "Other")


def announce(target: Target) -> Order:
    event = target.event
    require(not event.has_ended, "The event has ended.")
    require(event.status != Status.DRAFT, "Publish the event first.")
    text = forms.CharField(
        label="Announcement",
        max_length=500,
        required=False,
        initial=event.announcement,
        widget=forms.Textarea({"rows": 3}),
        help_text="Leave it empty to take the present one down.",
    )
    effect = ["It is shown at every table, on the event’s pages and on the big screen."]
    if event.announcement:
        effect.append(f"It replaces “{event.announcement}”")

    def carry_out(answers: Answers) -> None:
        event.announcement = " ".join(answers["text"].split())
        chores.add(event, Event.Chore.ANNOUNCEMENT)

    return Order("Announce", "Announced", effect, carry_out, False, {"text": text})


def ruling(target: Target) -> Order:
    require(target.event.has_begun, "Play has not begun.")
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
    require(event.status != Status.CANCELLED, "The event was cancelled.")
    require(not event.has_begun, "Play has begun. Disqualify the player instead.")
    effect = [f"{entry.user} is taken off the list, and cannot enter this event again."]
    if owing.paid(entry).total:
        effect.append("What they paid is refunded. Cash is owed until the desk hands it back.")
    if terms.field_is_fixed(event):
        too_few = dropping.would_cancel(event)
        effect.append(
            "Too few are left: the event is cancelled." if too_few else "The plan is made again."
        )

    def carry_out(answers: Answers) -> None:
        memo = f"Entry to {event.name} refused"
        dropping.drop(event, entry, Entry.Status.REFUSED, memo, target.by)

    return Order(f"Refuse {entry.user}", "Refused an entry", effect, carry_out)


def disqualify(target: Target) -> Order:
    event, entry = target.event, _entry(target, (Entry.Status.ENTERED,))
    require(event.status != Status.CANCELLED, "The event was cancelled.")
    require(event.has_begun, "Play has not begun. Refuse the entry instead.")
    require(not entry.entrant.disqualified, f"{entry.user} is already disqualified.")
    chores.check_done(event, Event.Chore.FIELD)
    effect = [f"{entry.user} ranks last, wins nothing and is not refunded. This cannot be undone."]
    effect.append("They are shown your reason. The public sees only that they were disqualified.")
    questions: list[seat_changes.Question] = []
    if event.has_ended:
        with previews.trial(event) as copy, previews.prize_changes(copy, effect) as questions:
            _disqualify(copy, entry, target.by)
    elif (where := whereabouts.locate(entry.entrant)).state is whereabouts.State.SEATED:
        effect.append("They leave their table when this hand is settled.")
        if where.round and where.round.is_final and where.round.berths.count() == 1:
            effect.append("They are the only finalist: the event may end cancelled and refunded.")
    elif where.state is whereabouts.State.WAITING and where.berth and not _is_buying_in(where):
        effect.append("The next-placed player moves up, unless a later round is already seated.")
    if not event.has_ended:
        effect += _what_their_attempts_lose(entry)

    def carry_out(answers: Answers) -> None:
        _disqualify(event, entry, target.by, answers["reason"])
        recalled = seat_changes.to_take_back(questions, answers)
        seat_changes.take_back(event, recalled, target.by, answers["reason"])

    fields: dict[str, forms.Field] = {
        one.name: forms.ChoiceField(label=one.text, choices=one.choices, widget=forms.RadioSelect)
        for one in questions
    }
    return Order(f"Disqualify {entry.user}", "Disqualified", effect, carry_out, True, fields)


def _is_buying_in(where: whereabouts.Whereabouts) -> bool:
    """Then they wait with another attempt, and have earned no seat."""
    return where.round is not None and where.round.number == 1


def _what_their_attempts_lose(entry: Entry) -> list[str]:
    entrant, lines = entry.entrant, []
    scored = entrant.berths.filter(round__leaders__gt=0, match__finished=True)
    if scored.exclude(round__status=Round.Status.FINISHED).exists():
        lines.append("They leave the leaderboard, and those below them move up.")
    if moving.is_waiting(entrant):
        lines.append("Their attempt that waits is not played. To pay it back, refund it first.")
    return lines


def _disqualify(event: Event, entry: Entry, by: User, reason: str = "") -> None:
    entrant = Entrant.objects.get(entry=entry)  # Afresh, since a preview must change no object.
    leaving.disqualify(entrant, reason)
    news.disqualified(event, entry)
    if event.has_ended or entrant.berths.exists():
        endings.settle_again(event, by)
