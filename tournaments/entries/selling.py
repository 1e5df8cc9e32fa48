"""A sale at a room's desk: all of it or none, and once (E2, E15, C3)."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from accounts.models import User
from bracket.models import Session
from bracket.rounds.player_standing import Standing
from core.errors import NotAllowedError
from tournaments.entries import (
    applicants,
    entering,
    placing,
    reentering,
    registering,
    reservations,
    roster,
    waitlist,
)
from tournaments.events import structure
from tournaments.imports.reading.people import Person
from tournaments.models import Attempt, Entry, Event
from tournaments.money import add_ons, cash, owing, tenders, won_seats
from tournaments.money.tenders import Tender
from tournaments.running import planning
from tournaments.running.locking import changing, lock
from tournaments.staff import log
from wallet.rules import DO_NOT_TAKE, already_done

_SOLD, _TOOK_BACK = "Sold a re-buy", "Took back a re-buy"
_PAID = "Took payment for a reservation"
_REPRICED = "The price has changed, so nothing was sold. Check the sum, and confirm again."


class Kind(StrEnum):
    ENTRY = "entry"
    REBUY = "rebuy"
    PAYMENT = "payment"  # for a seat that was reserved
    CHECK_IN = "check_in"
    EXTRAS = "extras"


class Step(NamedTuple):
    """The one thing that the desk can do for somebody, and why that is no entry or re-buy."""

    kind: Kind | None
    price: int = 0
    why_not: str = ""
    on_a_won_seat: bool = False

    @property
    def is_likely(self) -> bool:
        """Somebody who came for a re-buy must not be sold an add-on by a hurried Enter."""
        return not (self.kind is Kind.EXTRAS and self.why_not)


class Basket(NamedTuple):
    """What a confirmation showed, so that a stale one never sells something else."""

    extras: Mapping[int, int]  # each one's price, by its number as in `AddOn`
    price: int | None = None
    session: int | None = None
    round_number: int = 1
    attempt: int = 1
    tender: str = Tender.CASH  # of whatever money is taken
    instead: str = ""  # another tender, for the attempt alone
    reason: str = ""  # for giving it away

    def tender_of_attempt(self) -> str:
        if self.instead in tenders.GIVEN and not self.reason.strip():
            raise NotAllowedError("Nothing was sold. Say why they do not pay, for the audit log.")
        return self.instead or self.tender

    def taken_for(self, price: int) -> int:
        return 0 if self.instead else price


class Sale(NamedTuple):
    entry: Entry
    total: int
    tender: str


def entry_objection(event: Event) -> str:
    try:
        registering.check_desk_is_open(event)
    except NotAllowedError as error:
        return str(error)
    return "" if waitlist.free_seats(event, up_to=1) else "This event is full."


def entry_step(event: Event, user: User | None) -> Step:
    if user and won_seats.held_by(event, [user.pk]):
        return Step(Kind.ENTRY, on_a_won_seat=True)
    return Step(Kind.ENTRY, event.cost)


def steps(event: Event, rows: Sequence[roster.Row]) -> list[Step]:
    closed, checks_in = entry_objection(event), registering.checks_in(event)
    no_room = "No seat is left." * bool(event.on_sale and not reentering.has_room(event))

    def step(row: roster.Row) -> Step:
        entry = row.entry
        if entry.status == Entry.Status.REFUSED:
            return Step(None, why_not="The director has refused this entry.")
        if entry.status != Entry.Status.ENTERED:
            has_a_seat = waitlist.holds_an_offer(entry) and registering.desk_is_open(event)
            may_enter = has_a_seat or not closed
            return entry_step(event, entry.user) if may_enter else Step(None, why_not=closed)
        if entry.is_reserved:
            return Step(Kind.PAYMENT, event.cost)
        why_not = "The director can give them another seat, or a refund." * row.seat.missed
        if row.verdict.standing is Standing.NOT_CHECKED_IN and checks_in:
            return Step(Kind.CHECK_IN, why_not=why_not)
        if event.reentry and event.has_begun:
            objection = reentering.own_objection(event, row.facts) or no_room
            if not objection:
                return Step(Kind.REBUY, structure.price(event, entry.entrant.attempts + 1).total)
            why_not = why_not or objection
        return Step(Kind.EXTRAS if row.offers and not row.seat.missed else None, why_not=why_not)

    return list(map(step, rows))


def sessions_on_offer(event: Event, *, first: bool) -> list[placing.Opening]:
    """Heats are no choice: each buyer joins the next."""
    found = placing.openings(event) if structure.fixed_sessions(event) else []
    return [one for one in found if one.free > 0 and one.is_for(first=first)]


@transaction.atomic
def sell_entry(
    event_id: int, person: Person | User, basket: Basket, *, by: User, token: UUID, check_in: bool
) -> Sale:
    user = registering.register_walk_in(
        event_id,
        person,
        by=by,
        token=token,
        check_in=check_in,
        session=basket.session,
        tender=basket.tender_of_attempt(),
        reason=basket.reason,
    )
    entry = Entry.objects.select_related("event", "user").get(event=event_id, user=user)
    if entry.is_on_a_won_seat:
        return _with_extras(entry, basket, by)
    if basket.price not in (None, entry.event.cost):
        raise NotAllowedError(_REPRICED)
    return _with_extras(entry, basket, by, entry.event.cost)


@transaction.atomic
def take_payment(entry: Entry, basket: Basket, *, by: User, token: UUID, check_in: bool) -> Sale:
    """For a seat that was reserved."""
    applicants.hold([entry.user])
    event = lock(entry.event_id)
    log.check_not_done(token, "paid", DO_NOT_TAKE)
    entry, tender = roster.entered(event, entry.pk), basket.tender_of_attempt()
    if not entry.is_reserved:
        raise _already_sold(event, entry.attempts.get(number=1), _PAID)
    registering.check_desk_is_open(event)
    if basket.price != event.cost or tender == Tender.UNPAID:
        raise NotAllowedError(_REPRICED)
    try:
        reservations.pay(event.pk, entry.user, cashier=by, tender=tender)
    except NotAllowedError:  # A limit is its owner's business.
        raise NotAllowedError(
            "This account cannot pay now. Its owner can sign in to see why."
        ) from None
    detail = tenders.for_the_log(tender, event.cost)
    log.record(
        event, by, _PAID, player=entry.user, detail=detail, reason=basket.reason, token=token
    )
    if basket.session:
        change_session(event.pk, entry.pk, basket.session, by=by)
    if check_in:
        registering.set_checked_in(event.pk, entry.pk, True, by=by)
    return _with_extras(entry, basket, by, event.cost)


@transaction.atomic
def sell_rebuy(entry: Entry, basket: Basket, *, by: User, token: UUID) -> Sale:
    applicants.hold([entry.user])  # Before the event, as a ban locks them.
    event = lock(entry.event_id)
    log.check_not_done(token, "sold", DO_NOT_TAKE)
    entry = roster.entered(event, entry.pk)
    if earlier := entry.attempts.filter(number=basket.attempt).first():
        raise _already_sold(event, earlier, _SOLD)
    _check_has_desk(event)
    if objection := reentering.objection(event, entry):
        raise NotAllowedError(objection)
    price = structure.price(event, basket.attempt).total
    if (basket.attempt, basket.price) != (entry.entrant.attempts + 1, price):
        raise NotAllowedError(_REPRICED)
    if (tender := basket.tender_of_attempt()) == Tender.UNPAID:
        raise NotAllowedError("A re-buy cannot be reserved.")
    try:
        reentering.buy(
            event.pk, entry.user, basket.attempt, session=basket.session, cashier=by, tender=tender
        )
    except placing.NoRoomError:
        raise
    except NotAllowedError:  # A limit or a self-exclusion is its owner's business.
        raise NotAllowedError(
            "This account cannot buy again. Its owner can sign in to see why."
        ) from None
    detail = f"Attempt {basket.attempt}. {tenders.for_the_log(tender, price)}"
    log.record(
        event, by, _SOLD, player=entry.user, detail=detail, reason=basket.reason, token=token
    )
    return _with_extras(entry, basket, by, price)


def _already_sold(event: Event, attempt: Attempt, action: str) -> NotAllowedError:
    at = attempt.payment.created_at if attempt.payment else attempt.sold_at
    if attempt.tender == Tender.WALLET:
        return already_done("bought from their wallet", None, at, "Take no money.")
    act = event.acts.filter(action=action, player=attempt.entry.user_id).first()
    record = attempt.payment or act  # A free one has no payment.
    return already_done("sold", record.by if record else None, at, DO_NOT_TAKE)


def _check_has_desk(event: Event) -> None:
    if not event.dealing.has_desk:
        registering.check_desk_is_open(event)


@transaction.atomic
def serve(entry: Entry, basket: Basket, *, by: User, check_in: bool) -> Sale:
    """For somebody who has paid for their seat: their session, their check-in and their extras."""
    _check_has_desk(lock(entry.event_id))
    if basket.session:
        change_session(entry.event_id, entry.pk, basket.session, by=by)
    if check_in:
        registering.set_checked_in(entry.event_id, entry.pk, True, by=by)
    elif not basket.extras:
        raise NotAllowedError("Nothing was sold. Tick what they buy.")
    return _with_extras(entry, basket, by)


def _with_extras(entry: Entry, basket: Basket, by: User, price: int = 0) -> Sale:
    keys = (entry.event_id, entry.pk, basket.round_number)
    for extra, fee in basket.extras.items():
        sold = cash.sell_add_on(
            *keys, by=by, extra=extra, attempt=basket.attempt, tender=basket.tender
        )
        if sold.fee != fee:
            raise NotAllowedError(_REPRICED)
    return Sale(entry, basket.taken_for(price) + sum(basket.extras.values()), basket.tender)


def extras_on_offer(event: Event, row: roster.Row | None, kind: Kind) -> list[add_ons.Offer]:
    if row is None or kind is Kind.ENTRY:
        return add_ons.offers_for_round(event, 1)
    if kind is Kind.REBUY:
        return add_ons.offers_for_round(event, 1, row.entry.entrant.attempts + 1)
    return [] if row.seat.missed else row.offers


def change_session(event_id: int, entry_id: int, number: int, *, by: User) -> None:
    """At the player's wish, while theirs is not seated (E1)."""
    with changing(event_id) as event:
        entry = roster.entered(event, entry_id)
        session = entry.entrant.session
        if session and session.number == number:
            return
        if event.has_ended or not structure.fixed_sessions(event):
            raise NotAllowedError("This event has no session to choose.")
        if session is None or session.status != Session.Status.WAITING:
            raise NotAllowedError("Their session is seated, so only the director can move them.")
        placing.move(event, entry.entrant, number)
        planning.follow_sales(event)
        detail = f"From session {session.number} to session {number}."
        log.record(event, by, "Changed a session", player=entry.user, detail=detail)


def waiting_rebuy(event: Event, entry_id: int, attempt: int) -> Entry:
    """The entry, if the desk can still take that attempt back."""
    entry = roster.entered(event, entry_id)
    session, taken_back = entry.entrant.session, event.acts.filter(action=_TOOK_BACK)
    if attempt > entry.entrant.attempts and (act := taken_back.filter(player=entry.user).first()):
        raise already_done("taken back", act.by, act.at, "Hand nothing back.")
    if event.has_ended or attempt < 2 or attempt != entry.entrant.attempts:
        raise NotAllowedError("They have no such re-buy waiting. Hand nothing back.")
    if session is None or session.status != Session.Status.WAITING:
        raise NotAllowedError("Its session has been seated, so only the director can refund it.")
    return entry


def take_back_rebuy(
    event_id: int,
    entry_id: int,
    attempt: int,
    reason: str,
    *,
    by: User,
    token: UUID,
    handed_back: int,
) -> None:
    """With its extras. `handed_back` is all the cash paid for it, or none, which leaves it owed."""
    with changing(event_id) as event:
        log.check_not_done(token, "taken back", "Hand nothing back again.")
        _check_has_desk(event)
        entry, reason = waiting_rebuy(event, entry_id, attempt), log.clean_reason(reason)
        refund = owing.paid(entry, attempt)
        memo = f"Attempt {attempt} in {event.name} taken back"
        entering.release_last(event, entry, Entry.Status.WITHDRAWN, memo, by)
        detail = f"Attempt {attempt}. {registering.hand_back(entry, refund, handed_back, by)}"
        log.record(
            event, by, _TOOK_BACK, player=entry.user, detail=detail, reason=reason, token=token
        )
