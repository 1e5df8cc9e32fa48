"""What an event does about the seats that were won in it (E14)."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.models import User
from core.errors import NotAllowedError
from core.prepared import prepared
from tournaments.entries import applicants, entering, placing, registering, waitlist
from tournaments.entries.applicants import Applicant
from tournaments.events import structure
from tournaments.models import Attempt, Entry, Event, WonSeat
from tournaments.money import payments, won_seats
from tournaments.running import planning
from tournaments.running.locking import changing
from tournaments.staff import log
from wallet.money import format_money

Status, Waits = WonSeat.Status, WonSeat.Waits
_NOT_OPEN = (Event.Status.DRAFT, Event.Status.ANNOUNCED)


def _due() -> QuerySet[WonSeat]:
    """Those on which their event has to act, once it is published."""
    opened = Q(waits=Waits.NOT_OPEN) & ~Q(target__status__in=_NOT_OPEN)
    held = Q(status=Status.HELD) & (Q(waits=Waits.UNTRIED) | opened)
    seats = WonSeat.objects.filter(status__in=[Status.HELD, Status.RECALLED])
    return seats.filter(held | Q(status=Status.RECALLED))


@prepared
def _with_due_seats() -> QuerySet[Event, Any]:
    """Every step of every event asks. With no other filter, the database starts from the seats."""
    events = Event.objects.filter(slug__in=_due().values("slug"))
    return events.values_list("pk", "slug", "status", "chores_due_at", "error", named=True)


def _awaited() -> list[Any]:
    published = (one for one in _with_due_seats() if one.status != Event.Status.DRAFT)
    return [one for one in published if one.chores_due_at is None]


def due_events() -> list[int]:
    return [one.pk for one in _awaited() if not one.error]


def are_due(event: Event) -> bool:
    return event.has_seat_holders and _due().filter(target=event).exists()


def attend(event_id: int) -> None:
    """A transaction for each. Those who must leave go first, since that makes room."""
    slug = next((one.slug for one in _awaited() if one.pk == event_id), None)
    if slug is None:
        return
    for found in _due().filter(slug=slug).select_related("holder").order_by("-status", "pk"):
        with transaction.atomic():
            [applicant] = applicants.hold([found.holder])
            with changing(event_id) as event:
                won_seats.lock()
                seat = _due().filter(pk=found.pk, holder=found.holder).first()
                if seat and not event.chores:
                    _attend(event, seat, applicant)


def _attend(event: Event, seat: WonSeat, applicant: Applicant) -> None:
    event.has_seat_holders = True
    if seat.target_id is None:
        won_seats.link(seat, event)
    seat.target, entry = event, entering.find(event, applicant.user)
    earlier = event.won_seats.filter(holder=seat.holder_id, status=Status.HELD, pk__lt=seat.pk)
    if seat.status == Status.RECALLED:
        assert seat.attempt is not None
        _withdraw(event, seat, event.entries.get(attempts=seat.attempt))
    elif event.has_ended or earlier.exists():
        won_seats.pay_out(seat)
    elif entry and entry.status == Entry.Status.ENTERED:
        _settle_with_entry(event, seat, entry)
    elif why := _obstacle(event, applicant.user) or _enter(event, applicant, entry):
        won_seats.wait(seat, why)
    if seat.waits != Waits.FULL:  # Offers were held back for it.
        waitlist.make_offers(event)


def _settle_with_entry(event: Event, seat: WonSeat, entry: Entry) -> None:
    """It pays for a reservation. Any other entry is paid for, so they get the seat's price."""
    reserved = entry.attempts.filter(number=1, tender=Attempt.Tender.UNPAID).first()
    if reserved is None:
        won_seats.pay_out(seat)
        return
    entry.event = event
    seat = won_seats.claim(event, [entry.user_id])[entry.user_id]
    won_seats.use(seat, payments.charge_attempt(reserved, None, Attempt.Tender.SEAT))
    planning.follow_sales(event)


def _is_open(event: Event) -> bool:
    """A seat that was due before registration closed is not too late because its task is."""
    is_open = event.status == Event.Status.OPEN or entering.takes_entries(event)
    return is_open or registering.desk_is_open(event)


def _obstacle(event: Event, holder: User) -> WonSeat.Waits | None:
    if event.status in _NOT_OPEN:
        return Waits.NOT_OPEN
    if not _is_open(event):
        return Waits.CLOSED
    if event.dealing.has_desk:
        return None
    if holder.kind == User.Kind.WALK_IN:
        return Waits.BARRED
    starts_as_it_fills = event.sit_and_go or (event.has_begun and structure.has_heats(event))
    return Waits.NO_NOTICE if starts_as_it_fills else None


def _enter(event: Event, applicant: Applicant, entry: Entry | None) -> WonSeat.Waits | None:
    try:
        with transaction.atomic():
            [entry] = entering.admit(event, [entering.Admission(applicant, entry)], cashier=None)
    except (entering.FullError, placing.NoRoomError):
        return Waits.FULL
    except NotAllowedError:
        return Waits.BARRED
    log.record(event, None, "Entered on a won seat", player=entry.user)
    return None


def objection(seat: WonSeat) -> str:
    """Why its holder may not play in its event, if they may not."""
    event = seat.target
    assert event is not None
    if seat.holder.kind == User.Kind.WALK_IN and not event.dealing.has_desk:
        return "It is played online, which needs an account."
    try:
        [applicant] = applicants.of([seat.holder])
        entering.check_eligible(event, applicant, entering.find(event, seat.holder))
    except NotAllowedError as error:
        return str(error)
    return ""


def may_be_withdrawn(event: Event, entry: Entry) -> bool:
    """Nothing has been played on it, and somebody else could still take its place."""
    if event.has_ended or entry.entrant.attempts > 1 or entry.entrant.berths.exists():
        return False
    is_early = not event.has_begun and _is_open(event)
    return is_early or entering.may_withdraw(event, entry)


def _withdraw(event: Event, seat: WonSeat, entry: Entry) -> None:
    if may_be_withdrawn(event, entry):
        memo = f"Won seat in {event.name} taken back"
        entering.release(event, entry, Entry.Status.WITHDRAWN, memo)
        log.record(event, None, "Withdrawn, as its seat was taken back", player=entry.user)
    else:  # Play began in the moment since the director decided.
        seat.status = Status.USED
        seat.save(update_fields=["status"])
        log.record(event, None, "Too late to take a won seat back", player=entry.user)


def close(event: Event) -> None:
    """It has ended, and any refunds are made. No seat is left open."""
    if not event.has_seat_holders:
        return
    won_seats.lock()
    is_cancelled = event.status == Event.Status.CANCELLED
    refunded = [Status.USED, Status.RECALLED] * is_cancelled
    for seat in event.won_seats.filter(status__in=[Status.HELD, *refunded]):
        if seat.status == Status.RECALLED and seat.attempt:
            won_seats.give_back(seat.attempt)
        elif is_cancelled or seat.waits != Waits.LEFT or objection(seat):
            won_seats.pay_out(seat)
        else:
            won_seats.lapse(seat)


def may_be_taken_back(seat: WonSeat) -> bool:
    """For one that a correction has overturned."""
    if seat.status != Status.USED:
        return seat.status == Status.HELD or (seat.status == Status.PAID and seat.worth > 0)
    entry = seat.attempt.entry if seat.attempt else None
    return entry is not None and may_be_withdrawn(entry.event, entry)


def take_back(event: Event, seat_id: int, by: User, reason: str) -> None:
    """The caller holds the lock of this event, in whose log it is recorded."""
    won_seats.lock()
    seat = won_seats.standing(WonSeat.objects.filter(pk=seat_id, overturned=True)).first()
    if seat is None or not may_be_taken_back(seat):
        raise NotAllowedError("That seat can no longer be taken back. Look again.")
    won_seats.recall(seat, by)
    log.record(event, by, "Took a won seat back", player=seat.holder, reason=reason)


def take_back_later(event_id: int, seat_id: int, *, by: User, reason: str) -> None:
    """One that its holder was allowed to keep."""
    with changing(event_id) as event:
        take_back(event, seat_id, by, log.clean_reason(reason))


def _held(seat_id: int) -> WonSeat:
    won_seats.lock()
    seat = WonSeat.objects.filter(pk=seat_id, status=Status.HELD).first()
    if seat is None:
        raise NotAllowedError("That seat has been used, paid or taken back already.")
    return seat


def pay_price(event_id: int, seat_id: int, *, by: User, reason: str) -> None:
    """For a holder who cannot come, or an event that is never held."""
    with changing(event_id) as event:
        seat, reason = _held(seat_id), log.clean_reason(reason)
        if seat.holder_id == by.pk:
            raise NotAllowedError("Another director must pay out your own seat.")
        won_seats.pay_out(seat, by)
        action, paid = "Paid a won seat’s price", format_money(seat.worth)
        log.record(event, by, action, player=seat.holder, detail=paid, reason=reason)


def try_again(event_id: int, seat_id: int, *, by: User) -> None:
    """The desk asks for its holder to be entered."""
    with changing(event_id) as event:
        seat = _held(seat_id)
        won_seats.wait(seat, Waits.UNTRIED)
        log.record(event, by, "Asked for a won seat to be used", player=seat.holder)
    attend(event_id)
