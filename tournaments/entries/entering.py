"""Entering, withdrawing and being refused (M1, M2, M6)."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from django.db import transaction

from accounts.eligibility import check_may_play
from accounts.models import User
from bracket.models import Entrant, Round, Session
from bracket.rounds import by_hand, leaving, setup, whereabouts
from core import bulk, clock, rows
from core.database import scalar
from core.errors import NotAllowedError
from core.together import Together
from core.values import clean_value
from tournaments.entries import applicants, attempts, clashes, placing, waitlist
from tournaments.entries.applicants import Applicant
from tournaments.events import structure, terms
from tournaments.models import Entry, Event
from tournaments.money import add_ons, owing, payments, tenders, won_seats
from tournaments.money.tenders import Tender
from tournaments.outbox import mail
from tournaments.outbox.webhooks import news
from tournaments.running import chores, planning, timetable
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
    session: int | None = None  # by its number. Without one, the next that has room
    checked_in: bool = False
    tender: str = ""  # as `tenders.chosen` reads it


class _Request(NamedTuple):
    user: User
    value: str
    despite_clashes: bool
    add_on: bool
    session: int | None = None
    reserve: bool = False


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


def takes_entries(event: Event) -> bool:
    """Sales run on into play, unless the director has set a time at which registration closes."""
    if registration_is_open(event):
        return True
    is_due = event.status in (Event.Status.OPEN, Event.Status.CLOSED) and structure.is_sold(event)
    return (is_due or timetable.is_on_sale(event)) and event.closes_at is None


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


def _check_open(event: Event, is_open: Callable[[Event], bool]) -> None:
    if not is_open(event):
        early = event.status in (Event.Status.DRAFT, Event.Status.ANNOUNCED)
        raise NotAllowedError(f"Registration has {'not opened yet' if early else 'closed'}.")


def enter(
    event_id: int,
    user: User,
    *,
    value: str = "",
    despite_clashes: bool = False,
    add_on: bool = False,
    session: int | None = None,
    reserve: bool = False,
) -> Entry:
    """Take a seat, or the one on offer, and pay from the wallet. A repeat changes nothing.

    The first round's add-on is bought with it, or a full Sit & Go could start in between.
    With `reserve`, they pay at the door, for any add-on too.
    """
    choices = (despite_clashes, add_on and not reserve, session, reserve)
    return _rush.run(event_id, _Request(user, clean_value(value), *choices))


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
                _check_open(event, takes_entries)
                if applicant.user.pk in busy:
                    clashes.check(event, applicant.user, request.session)
                admissions.append(_admission(event, request, applicant, entry))
        if admissions:
            entries |= {entry.user_id: entry for entry in admit(event, admissions, cashier=None)}
        for request, applicant in zip(requests, held, strict=True):
            if request.add_on:
                add_ons.buy(event_id, applicant.user, 1, attempt=1)
    return [entries[user_id] for user_id in user_ids]


def _admission(
    event: Event, request: _Request, applicant: Applicant, entry: Entry | None
) -> Admission:
    if request.reserve and not event.takes_reservations:
        raise NotAllowedError("This event takes no reservations.")
    tender = Tender.UNPAID if request.reserve else Tender.WALLET
    return Admission(
        applicant, entry, request.value, request.add_on, request.session, tender=tender
    )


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
    seats = won_seats.claim(event, [one.applicant.user.pk for one in admissions])
    admissions = [
        one._replace(tender=Tender.SEAT.value)
        if one.applicant.user.pk in seats
        else _as_it_is_paid(event, one, cashier)
        for one in admissions
    ]
    for one in admissions:
        if one.tender not in (*tenders.OWN_MONEY, Tender.UNPAID):
            continue
        if one.add_on and (offers := add_ons.offers_for_round(event, 1)):
            payments.check_affordable(one.applicant.user, event.cost + offers[0].fee)
        elif one.applicant.has_a_limit:
            check_spending_limit(one.applicant.user, event.cost)
    entries = _put_last(event, admissions, Status.ENTERED)
    _store(entries, admissions)
    for tender in dict.fromkeys(one.tender for one in admissions):
        pairs = zip(entries, admissions, strict=True)
        alike = [entry for entry, one in pairs if one.tender == tender]
        payments.charge_entries(event, alike, cashier, tender)
    for entry in entries:
        if seat := seats.get(entry.user_id):
            won_seats.use(seat, entry.attempts.get())
    if structure.is_sold(event):
        _join_sessions(event, entries, admissions)
    mail.queue(mail.ENTERED, entries)
    news.entered(event, entries)
    return entries


def _as_it_is_paid(event: Event, admission: Admission, cashier: User | None) -> Admission:
    """Nobody is checked in before they have paid, and a free event leaves nothing to pay."""
    tender = tenders.chosen(admission.tender, cashier)
    if tender == Tender.SEAT:
        raise NotAllowedError(f"{admission.applicant.user} holds no won seat in this event.")
    if tender != Tender.UNPAID:
        return admission._replace(tender=tender)
    if not event.cost:
        return admission._replace(tender=tenders.chosen("", cashier))
    if not event.dealing.has_desk:
        raise NotAllowedError("This event is played online, so it has no door to pay at.")
    return admission._replace(tender=tender, checked_in=False)


def _check_room(event: Event, admissions: Sequence[Admission]) -> None:
    offered = sum(waitlist.holds_an_offer(one.entry) for one in admissions if one.entry)
    needed = len(admissions) - offered
    if (needed and waitlist.free_seats(event, up_to=needed) < needed) or (
        offered and terms.entered(event).count() + len(admissions) > terms.capacity(event)
    ):
        raise FullError("This event is full.")
    while event.on_sale and waitlist.unsold_seats(event) < needed:
        last_sold = attempts.in_the_way_of_newcomers(event).first()
        if last_sold is None:
            raise FullError("This event is full.")
        attempts.give_way(event, last_sold)


def _join_sessions(event: Event, entries: Sequence[Entry], admissions: Sequence[Admission]) -> None:
    keys = [entry.entrant_id for entry in entries]
    if terms.field_is_fixed(event):
        chores.check_done(event, Event.Chore.FIELD)
        setup.join(event.bracket_id, keys)
    entrants = Entrant.objects.in_bulk(keys)
    pairs = zip(keys, admissions, strict=True)
    for session, alike in groupby(pairs, lambda pair: pair[1].session):
        placing.place(event, [entrants[key] for key, _ in alike], session)
    planning.follow_sales(event)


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
    pairs = list(zip(entries, admissions, strict=True))
    if back := [(entry, one) for entry, one in pairs if entry.pk]:
        afresh = [(entry.entrant_id, one.value, one.checked_in, 1, False) for entry, one in back]
        bulk.update(Entrant, ["value", "checked_in", "attempts", "withdrawn"], afresh)
        bulk.update(Entry, ["position"], [(entry.pk, entry.position) for entry, _ in back])
        Entry.objects.filter(pk__in=[entry.pk for entry, _ in back]).update(
            status=entries[0].status, joined_at=entries[0].joined_at, offer_expires_at=None
        )
    new = [(entry, one) for entry, one in pairs if not entry.pk]
    entrants = [(entry.user_id, one.value, one.checked_in) for entry, one in new]
    keys = bulk.insert(Entrant(), ["user_id", "value", "checked_in"], entrants)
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
        _check_open(event, registration_is_open)
        if event.sit_and_go:
            raise NotAllowedError("A Sit & Go has no waitlist: a new one opens as it fills.")
        check_eligible(event, applicant, entry)
        admissions = [Admission(applicant, entry)]
        [entry] = _put_last(event, admissions, Status.WAITING)
        _store([entry], admissions)
        waitlist.make_offers(event)
    entry.refresh_from_db()
    return entry


def may_withdraw(event: Event, entry: Entry) -> bool:
    """With a refund: until registration closes, or while sales go on and their session waits."""
    if registration_is_open(event):
        return True
    session = entry.entrant.session if takes_entries(event) or timetable.is_on_sale(event) else None
    is_waiting = session is not None and session.status == Session.Status.WAITING
    return is_waiting and not entry.entrant.disqualified


def withdraw(event_id: int, user: User, *, attempt: int | None = None) -> owing.Paid:
    """Give up the attempt that waits, with a refund; or leave the waitlist, or decline an offer."""
    with changing(event_id) as event:
        entry = find(event, user)
        if entry is None or entry.status not in Entry.ACTIVE:
            return owing.Paid(0, 0)
        if attempt and attempt > entry.entrant.attempts:  # A repeat.
            return owing.Paid(0, 0)
        if attempt and attempt < entry.entrant.attempts:  # From a page that is out of date.
            raise NotAllowedError("That attempt has been played, so it cannot be refunded.")
        if entry.status == Status.ENTERED and not may_withdraw(event, entry):
            raise NotAllowedError("Registration has closed, so your entry cannot be refunded.")
        what = f"attempt {entry.entrant.attempts} " * (entry.entrant.attempts > 1)
        return release_last(event, entry, Status.WITHDRAWN, f"Withdrew {what}from {event.name}")


def release_last(
    event: Event, entry: Entry, status: Status, memo: str, by: User | None = None
) -> owing.Paid:
    """Refund their latest attempt. If it is their only one, the entry gets that status."""
    number = entry.entrant.attempts
    if number <= 1:
        paid = owing.paid(entry)
        release(event, entry, status, memo, by)
    else:
        paid = owing.paid(entry, number)
        attempts.refund_last(event, entry, memo, by)
        planning.follow_sales(event)
    return paid


def release(event: Event, entry: Entry, status: Status, memo: str, by: User | None = None) -> None:
    """Refund an entry and offer its seat on. The caller holds the event's lock."""
    payments.refund(entry, memo, by)
    if entry.status == Status.ENTERED:
        news.left(event, entry)
    entry.status, entry.offer_expires_at = status, None
    entry.save()
    entrant = Entrant.objects.get(pk=entry.entrant_id)
    attempts.vacate(event, entrant)
    Entrant.objects.filter(pk=entrant.pk).update(checked_in=False, attempts=0)
    if event.on_sale and not by_hand.was_ever_seated(entrant):  # Else a proof has their number.
        setup.renumber(event.bracket_id, [(entrant.pk, 0)])
    planning.follow_sales(event)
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
