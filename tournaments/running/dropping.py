"""Taking somebody out of an event other than by their own withdrawal."""

from django.db.models import Q

from accounts.models import User
from bracket.models import Entrant, Round, Session
from bracket.rounds import leaving, whereabouts
from core import clock
from tournaments.entries import attempts, bots, entering
from tournaments.events import structure, terms
from tournaments.models import Entry, Event
from tournaments.money import owing
from tournaments.running import endings, lifecycle
from tournaments.running.locking import changing, lock
from wallet.money import format_money


def would_cancel(event: Event) -> bool:
    """Whether a fixed field would be too small with one player fewer."""
    return max(terms.entered(event).count() - 1, event.bots) < terms.least_field(event)


def drop(
    event: Event, entry: Entry, status: Entry.Status, memo: str, by: User | None = None
) -> None:
    """Refund them, and before the start fix any field again. The caller holds the event's lock."""
    entering.release(event, entry, status, memo, by)
    if event.has_begun or not terms.field_is_fixed(event):
        return
    bots.fill(event, event.bots)
    if terms.entered(event).count() < terms.least_field(event):
        endings.cancel(event, "Too few players were left.", by)
    else:
        lifecycle.fix_bracket(event)


def _open_entries(user: User) -> list[Entry]:
    active = user.entries.filter(status__in=Entry.ACTIVE, event__ended_at=None)
    return list(active.select_related("event", "entrant").order_by("event"))


def drop_from_all(user: User) -> None:
    """Somebody banned or self-excluded plays no more, and is refunded if they have not begun."""
    entries = _open_entries(user)
    for found in entries:  # All before any wallet, which is always locked after its events.
        lock(found.event_id)
    for found in entries:
        with changing(found.event_id) as event:
            entry = event.entries.get(pk=found.pk)
            if event.has_ended or entry.status not in Entry.ACTIVE:  # Only a moment ago.
                continue
            refundable = _is_refundable(event, entry)
            if event.has_begun and not _has_forfeited(entry):
                leaving.withdraw(entry.entrant)
            memo = f"Withdrawn from {event.name}"
            if refundable and entry.entrant.attempts > 1:
                entering.release_last(event, entry, Entry.Status.WITHDRAWN, memo)
            elif refundable:
                drop(event, entry, Entry.Status.WITHDRAWN, memo)


def _has_forfeited(entry: Entry) -> bool:
    berth = leaving.latest_berth(entry.entrant)
    return berth is not None and berth.forfeited and not entry.event.on_sale


def _is_refundable(event: Event, entry: Entry) -> bool:
    """Their latest attempt, until its table deals. One who was never seated has missed it."""
    if not event.has_begun:
        return True
    if entry.entrant.disqualified:
        return False
    berth = attempts.last_berth(entry.entrant)
    if berth is None:
        first = event.bracket.rounds.first()
        if first and first.is_sold:
            session = entry.entrant.session
            if session is None:
                return structure.has_heats(event) and first.status != Round.Status.FINISHED
            return session.status == Session.Status.WAITING
        if first and first.status == Round.Status.SEATING:
            return event.dealing.present(Entrant.objects.filter(entry=entry)).exists()
        return not (first and first.is_seated)
    return not berth.out and leaving.is_undealt(berth.match)


def withdraw_the_barred(event: Event) -> None:
    """Before a correction, which may give a seat to somebody who was barred once they were out."""
    barred = Q(user__is_active=False) | Q(user__excluded_until__gt=clock.now())
    for entrant in event.bracket.entrants.filter(barred, withdrawn=False):
        leaving.withdraw(entrant)


def what_is_dropped(user: User) -> list[str]:
    """What `drop_from_all` would do now, in words that suit the player and staff alike."""
    return [line for entry in _open_entries(user) if (line := _in_words(entry))]


def _in_words(entry: Entry) -> str:
    event = entry.event
    if entry.status != Entry.Status.ENTERED:
        return f"{event}: the place on its waitlist is given up."
    refundable, number = _is_refundable(event, entry), entry.entrant.attempts
    paid = owing.paid(entry, number if refundable and number > 1 else None)
    if not refundable:
        if not whereabouts.locate(entry.entrant).still_in:
            return ""
        lost = f", and the {format_money(paid.total)} paid is not refunded" if paid.total else ""
        return f"{event} is being played: the seat is given up{lost}. Any prize earned is kept."
    in_cash = " in cash" * (not paid.card)
    refunds = [
        f" {format_money(paid.wallet)} goes back to the wallet." * bool(paid.wallet),
        f" {format_money(paid.cash)} is owed{in_cash} at its desk." * bool(paid.cash),
    ]
    if not event.has_begun and terms.field_is_fixed(event) and would_cancel(event):
        refunds.append(" Too few players are then left, so the event is cancelled.")
    return f"{event}: the entry is withdrawn.{''.join(refunds)}"
