"""Entering, withdrawing and being refused (M1, M2, M6)."""

from django.db import transaction

from accounts.eligibility import check_may_play
from accounts.models import User
from bracket.models import Entrant
from bracket.rounds import leaving, whereabouts
from core import clock
from core.database import scalar
from core.errors import NotAllowedError
from core.values import clean_value
from tournaments.entries import clashes, waitlist
from tournaments.events import terms
from tournaments.models import Entry, Event
from tournaments.money import add_ons, owing, payments
from tournaments.outbox import mail
from tournaments.running import timetable
from tournaments.running.locking import changing
from wallet.play_money import ensure_starting_balance

Status = Entry.Status


class FullError(NotAllowedError):
    pass


def find(event: Event, user: User) -> Entry | None:
    sql = "SELECT id FROM tournaments_entry WHERE event_id = %s AND user_id = %s"
    found = scalar(sql, event.pk, user.pk)
    return event.entries.get(pk=found) if found else None


def registration_is_open(event: Event) -> bool:
    """By the clock, so that a late task never lets a late entry or withdrawal in."""
    return event.status == Event.Status.OPEN and not timetable.has_come(timetable.closing_at(event))


def check_eligible(event: Event, user: User, entry: Entry | None) -> None:
    if entry and entry.status == Status.REFUSED:
        raise NotAllowedError("The director has refused this entry.")
    if user.pk == event.director_id:
        raise NotAllowedError("The director of an event cannot play in it.")
    if user.is_bot and terms.is_for_real_money(event):
        raise NotAllowedError("Bots never play for real money.")
    check_may_play(user, day=terms.day(event), min_age=event.min_age)


def _check_open(event: Event) -> None:
    if not registration_is_open(event):
        early = event.status in (Event.Status.DRAFT, Event.Status.ANNOUNCED)
        raise NotAllowedError(f"Registration has {'not opened yet' if early else 'closed'}.")


def _hold(user: User) -> None:
    """Read the player afresh. A ban that races an entry then either stops it or finds it.

    A ban locks the player before their events, so the same order is kept here where it can be.
    """
    if not user.is_bot:
        user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))


@transaction.atomic
def enter(
    event_id: int,
    user: User,
    *,
    value: str = "",
    despite_clashes: bool = False,
    add_on: bool = False,
) -> Entry:
    """Take a seat, or the one on offer, and pay from the wallet. A repeat changes nothing.

    The first round's add-on is bought with it, or a full Sit & Go could start in between.
    """
    value = clean_value(value)
    _hold(user)
    ensure_starting_balance(user)
    with changing(event_id) as event:
        entry = find(event, user)
        if entry is None or entry.status != Status.ENTERED:
            _check_open(event)
            if not despite_clashes and _is_in_an_open_event(user):
                clashes.check(event, user)
            _check_seat(event, user, entry)
            if add_on and (offer := add_ons.offer_for_round(event, 1)):
                payments.check_affordable(user, event.cost + offer.fee)
            entry = _seat(event, user, entry, value, cashier=None)
        if add_on:
            add_ons.buy(event_id, user, 1)
    return entry


def _is_in_an_open_event(user: User) -> bool:
    sql = "SELECT 1 FROM tournaments_entry JOIN tournaments_event AS event ON event.id = event_id"
    sql += " WHERE user_id = %s AND ended_at IS NULL LIMIT 1"
    return bool(scalar(sql, user.pk))


def admit(
    event: Event, user: User, entry: Entry | None, *, value: str = "", cashier: User | None = None
) -> Entry:
    """Seat and charge somebody who is not entered. The caller holds the event's lock."""
    _hold(user)
    _check_seat(event, user, entry)
    return _seat(event, user, entry, value, cashier)


def _check_seat(event: Event, user: User, entry: Entry | None) -> None:
    check_eligible(event, user, entry)
    if entry and waitlist.holds_an_offer(entry):
        free = terms.capacity(event) - terms.entered(event).count()
    else:
        free = waitlist.free_seats(event)
    if free <= 0:
        raise FullError("This event is full.")


def _seat(event: Event, user: User, entry: Entry | None, value: str, cashier: User | None) -> Entry:
    entry = _put_last(event, user, entry, Status.ENTERED, value)
    entry.payment = payments.charge_entry(event, entry, cashier)
    entry.save()
    mail.queue(mail.ENTERED, [entry])
    return entry


def _put_last(
    event: Event, user: User, entry: Entry | None, status: Status, value: str = ""
) -> Entry:
    entrant = entry.entrant if entry else Entrant(user=user)
    entrant.value = value
    entrant.save()
    entry = entry or Entry(event=event, user=user, entrant=entrant)
    last = scalar("SELECT max(position) FROM tournaments_entry WHERE event_id = %s", event.pk)
    entry.position = 1 + (last or 0)
    entry.status, entry.joined_at, entry.offer_expires_at = status, clock.now(), None
    return entry


@transaction.atomic
def join_waitlist(event_id: int, user: User) -> Entry:
    """Free of charge. If a seat is free after all, it is offered at once."""
    _hold(user)
    with changing(event_id) as event:
        entry = find(event, user)
        if entry and entry.status in Entry.ACTIVE:
            return entry
        _check_open(event)
        if event.sit_and_go:
            raise NotAllowedError("A Sit & Go has no waitlist: a new one opens as it fills.")
        check_eligible(event, user, entry)
        entry = _put_last(event, user, entry, Status.WAITING)
        entry.save()
        waitlist.make_offers(event)
    entry.refresh_from_db()
    return entry


def withdraw(event_id: int, user: User) -> owing.Paid:
    """Leave the event with a refund, or leave the waitlist, or decline an offer."""
    with changing(event_id) as event:
        entry = find(event, user)
        if entry is None or entry.status not in Entry.ACTIVE:
            return owing.Paid(0, 0)
        if entry.status == Status.ENTERED and not registration_is_open(event):
            raise NotAllowedError("Registration has closed, so your entry cannot be refunded.")
        paid = owing.paid(entry)
        release(event, entry, Status.WITHDRAWN, f"Withdrew from {event.name}")
    return paid


def release(event: Event, entry: Entry, status: Status, memo: str, by: User | None = None) -> None:
    """Refund an entry and offer its seat on. The caller holds the event's lock."""
    payments.refund(entry, memo, by)
    entry.status, entry.payment, entry.offer_expires_at = status, None, None
    entry.save()
    Entrant.objects.filter(entry=entry).update(checked_in=False)
    waitlist.make_offers(event)


def retire(event_id: int, user: User) -> None:
    """Give up later rounds, once registration has closed. Nothing is refunded (B8)."""
    with changing(event_id) as event:
        entrant = event.bracket.entrants.filter(user=user).first()
        if entrant is None or event.has_ended or event.is_paying_out:
            raise NotAllowedError("You have no round left to give up.")
        if whereabouts.locate(entrant).state is whereabouts.State.SEATED:
            raise NotAllowedError("You are seated. To leave, give up your seat at the table.")
        leaving.withdraw(entrant)


def set_value(event_id: int, user: User, value: str) -> None:
    """The player's part in the next seating or draw."""
    value = clean_value(value)
    with changing(event_id) as event:
        if event.has_ended or not terms.entrants(event).filter(user=user).update(value=value):
            raise NotAllowedError("You have no seating or draw to come in this event.")
