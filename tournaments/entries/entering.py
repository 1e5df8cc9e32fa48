"""Entering, withdrawing and being refused (M1, M2, M6)."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction

from accounts.eligibility import check_may_play
from accounts.models import User
from bracket.models import Entrant, Round
from bracket.rounds import leaving, whereabouts
from core import bulk, clock, rows
from core.database import scalar
from core.errors import NotAllowedError
from core.together import Together
from core.values import clean_value
from tournaments.entries import applicants, clashes, waitlist
from tournaments.entries.applicants import Applicant
from tournaments.events import terms
from tournaments.models import Entry, Event
from tournaments.money import add_ons, owing, payments
from tournaments.outbox import mail
from tournaments.running import chores, timetable
from tournaments.running.locking import changing
from wallet.play_money import ensure_starting_balance
from wallet.spending import check_spending_limit

Status = Entry.Status


class FullError(NotAllowedError):
    pass


class Admission(NamedTuple):
    applicant: Applicant
    entry: Entry | None  # any that they have had
    value: str = ""
    add_on: bool = False  # They must be able to pay for that too.


class _Request(NamedTuple):
    user: User
    value: str
    despite_clashes: bool
    add_on: bool


def find(event: Event, user: User) -> Entry | None:
    return _entries_of(event, [user.pk]).get(user.pk)


def _entries_of(event: Event, user_ids: Sequence[int]) -> dict[int, Entry]:
    where = f"event_id = %s AND user_id IN ({rows.marks(user_ids)})"
    found = rows.load(Entry, where, event.pk, *user_ids)
    for entry in found:
        entry.event = event
    return {entry.user_id: entry for entry in found}


def registration_is_open(event: Event) -> bool:
    """By the clock, so that a late task never lets a late entry or withdrawal in."""
    return event.status == Event.Status.OPEN and not timetable.has_come(timetable.closing_at(event))


def check_eligible(event: Event, applicant: Applicant, entry: Entry | None) -> None:
    user = applicant.user
    if entry and entry.status == Status.REFUSED:
        raise NotAllowedError("The director has refused this entry.")
    if user.pk == event.director_id:
        raise NotAllowedError("The director of an event cannot play in it.")
    if user.is_bot and terms.is_for_real_money(event):
        raise NotAllowedError("Bots never play for real money.")
    check_may_play(
        user, day=terms.day(event), min_age=event.min_age, must_confirm=applicant.must_confirm_email
    )


def _check_open(event: Event) -> None:
    if not registration_is_open(event):
        early = event.status in (Event.Status.DRAFT, Event.Status.ANNOUNCED)
        raise NotAllowedError(f"Registration has {'not opened yet' if early else 'closed'}.")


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
    return _rush.run(event_id, _Request(user, clean_value(value), despite_clashes, add_on))


@transaction.atomic
def _enter_all(event_id: int, requests: Sequence[_Request]) -> list[Entry]:
    """All of them, or none."""
    user_ids = [request.user.pk for request in requests]
    if len(set(user_ids)) < len(user_ids):
        raise NotAllowedError("A double click is answered one click at a time.")
    held = applicants.hold([request.user for request in requests])
    ensure_starting_balance(*(applicant.user for applicant in held))
    busy = _in_open_events([one.user.pk for one in requests if not one.despite_clashes])
    with changing(event_id) as event:
        entries, admissions = _entries_of(event, user_ids), []
        for request, applicant in zip(requests, held, strict=True):
            entry = entries.get(applicant.user.pk)
            if entry is None or entry.status != Status.ENTERED:
                _check_open(event)
                if applicant.user.pk in busy:
                    clashes.check(event, applicant.user)
                admissions.append(Admission(applicant, entry, request.value, request.add_on))
        if admissions:
            entries |= {entry.user_id: entry for entry in admit(event, admissions, cashier=None)}
        for request, applicant in zip(requests, held, strict=True):
            if request.add_on:
                add_ons.buy(event_id, applicant.user, 1)
    return [entries[user_id] for user_id in user_ids]


_rush = Together(_enter_all)


def _in_open_events(user_ids: Sequence[int]) -> set[int]:
    source = "tournaments_entry JOIN tournaments_event AS event ON event.id = event_id"
    source += f" WHERE user_id IN ({rows.marks(user_ids)}) AND ended_at IS NULL"
    return {key for (key,) in rows.select(["user_id"], source, *user_ids)} if user_ids else set()


def admit(event: Event, admissions: Sequence[Admission], cashier: User | None) -> list[Entry]:
    """Seat and charge people who are not entered. The caller holds their locks and the event's."""
    for one in admissions:
        check_eligible(event, one.applicant, one.entry)
    _check_room(event, admissions)
    for one in admissions:
        if one.add_on and (offer := add_ons.offer_for_round(event, 1)):
            payments.check_affordable(one.applicant.user, event.cost + offer.fee)
        elif one.applicant.has_a_limit:
            check_spending_limit(one.applicant.user, event.cost)
    entries = _put_last(event, admissions, Status.ENTERED)
    payments.charge_entries(event, entries, cashier)
    _store(entries, admissions)
    mail.queue(mail.ENTERED, entries)
    return entries


def _check_room(event: Event, admissions: Sequence[Admission]) -> None:
    offered = sum(waitlist.holds_an_offer(one.entry) for one in admissions if one.entry)
    needed = len(admissions) - offered
    if (needed and waitlist.free_seats(event, up_to=needed) < needed) or (
        offered and terms.entered(event).count() + len(admissions) > terms.capacity(event)
    ):
        raise FullError("This event is full.")


def _put_last(event: Event, admissions: Sequence[Admission], status: Status) -> list[Entry]:
    last = scalar("SELECT max(position) FROM tournaments_entry WHERE event_id = %s", event.pk)
    now, blank, entries = clock.now(), Entry(), []
    for position, one in enumerate(admissions, start=1 + (last or 0)):
        entry = one.entry or bulk.copy(blank)
        entry.event, entry.user = event, one.applicant.user
        entry.position, entry.status = position, status.value
        entry.joined_at, entry.offer_expires_at = now, None
        entries.append(entry)
    return entries


def _store(entries: Sequence[Entry], admissions: Sequence[Admission]) -> None:
    """Those that `_put_last` gave, each with its entrant."""
    pairs = [(entry, one.value) for entry, one in zip(entries, admissions, strict=True)]
    if back := [(entry, value) for entry, value in pairs if entry.pk]:
        bulk.update(Entrant, ["value"], [(entry.entrant_id, value) for entry, value in back])
        own = [(entry.pk, entry.position, entry.payment_id) for entry, _ in back]
        bulk.update(Entry, ["position", "payment_id"], own)
        Entry.objects.filter(pk__in=[entry.pk for entry, _ in back]).update(
            status=entries[0].status, joined_at=entries[0].joined_at, offer_expires_at=None
        )
    new = [(entry, value) for entry, value in pairs if not entry.pk]
    entrants = [(entry.user_id, value) for entry, value in new]
    keys = bulk.insert(Entrant(), ["user_id", "value"], entrants)
    for (entry, _), key in zip(new, keys, strict=True):
        entry.entrant_id = key
    bulk.create([entry for entry, _ in new])


@transaction.atomic
def join_waitlist(event_id: int, user: User) -> Entry:
    """Free of charge. If a seat is free after all, it is offered at once."""
    [applicant] = applicants.hold([user])
    with changing(event_id) as event:
        entry = find(event, user)
        if entry and entry.status in Entry.ACTIVE:
            return entry
        _check_open(event)
        if event.sit_and_go:
            raise NotAllowedError("A Sit & Go has no waitlist: a new one opens as it fills.")
        check_eligible(event, applicant, entry)
        admissions = [Admission(applicant, entry)]
        [entry] = _put_last(event, admissions, Status.WAITING)
        _store([entry], admissions)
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
        if not entrant.withdrawn:
            leaving.withdraw(entrant)


def set_value(event_id: int, user: User, value: str) -> None:
    """The player's part in the next seating or draw."""
    value = clean_value(value)
    with changing(event_id) as event:
        own = terms.entrants(event).filter(user=user)
        if event.has_ended or not own.exists():
            raise NotAllowedError("You have no seating or draw to come in this event.")
        # A large event's lots are drawn with no lock, from the values that were read beforehand.
        chores.check_done(event, Event.Chore.DRAW)
        if not event.bracket.rounds.filter(status=Round.Status.SEATING).exists():
            chores.check_done(event, Event.Chore.SEATING)
        own.exclude(value=value).update(value=value)
