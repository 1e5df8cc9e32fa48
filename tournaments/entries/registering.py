"""Entering people from the desk, checking them in, and taking them off the list."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from accounts import eligibility, walk_ins
from accounts.models import User
from bracket.models import Entrant, Round
from core import bulk
from core.errors import AlreadyDoneError, NotAllowedError
from tournaments.entries import applicants, entering, placing, reservations, roster
from tournaments.events import structure, terms
from tournaments.imports import matching
from tournaments.imports.reading.people import Person
from tournaments.models import Entry, Event
from tournaments.money import cash, owing, tenders
from tournaments.money.tenders import Tender
from tournaments.running import planning, timetable
from tournaments.running.locking import changing
from tournaments.staff import log
from wallet.money import format_money
from wallet.rules import DO_NOT_TAKE, already_done

_REMOVED = "Removed an entry"


def desk_is_open(event: Event) -> bool:
    """In a room, the desk works on after public registration has closed, until sales end."""
    return event.dealing.has_desk and (not event.has_begun or timetable.is_on_sale(event))


def checks_in(event: Event) -> bool:
    """Until the first round of an event that is sold in sessions has ended."""
    first = event.bracket.rounds.filter(number=1, is_sold=True).exclude(
        status=Round.Status.FINISHED
    )
    is_late = event.dealing.has_desk and event.status == Event.Status.RUNNING and first.exists()
    return desk_is_open(event) or is_late


def check_desk_is_open(event: Event) -> None:
    if not event.dealing.has_desk:
        raise NotAllowedError("This event is played online, where players enter by themselves.")
    if not desk_is_open(event):
        under_way = "has ended its sales" if structure.is_sold(event) else "has begun"
        state = "is over" if event.has_ended else under_way
        raise NotAllowedError(f"This event {state}, so its list of players is fixed.")


def admit(
    event: Event,
    candidates: Sequence[matching.Candidate],
    cashier: User | None,
    *,
    session: int | None = None,
    check_in: bool = False,
    tender: str = "",
) -> list[Entry]:
    """The caller holds the event's lock. An account that exists is used as it is."""
    walk_ins.store(made := [one.draft for one in candidates if one.user is None])
    new = iter(applicants.of(made))
    known = iter(applicants.hold([one.user for one in candidates if one.user]))
    admissions = [
        entering.Admission(
            next(known if one.user else new),
            one.entry,
            session=one.session or session,
            checked_in=check_in,
            tender=one.tender or tender,
        )
        for one in candidates
    ]
    try:
        return entering.admit(event, admissions, cashier)
    except (entering.FullError, placing.NoRoomError):
        raise
    except NotAllowedError:  # The account changed since it was checked.
        raise NotAllowedError(matching.ACCOUNT_CANNOT_ENTER) from None


@transaction.atomic
def register_walk_in(
    event_id: int,
    person: Person | User,
    *,
    by: User,
    token: UUID,
    check_in: bool = True,
    session: int | None = None,
    tender: str = Tender.CASH,
    reason: str = "",
) -> User:
    """Somebody new, or whom the desk knows. Gives who was entered: an account keeps its name."""
    if isinstance(person, User):
        person = applicants.hold([person])[0].user  # Before the event, as a ban locks them.
    with changing(event_id) as event:
        log.check_not_done(token, "entered", DO_NOT_TAKE if event.cost else "")
        check_desk_is_open(event)
        candidate = _who_it_is(event, person, by)
        [entry] = admit(event, [candidate], by, session=session, check_in=check_in, tender=tender)
        tender = Tender.SEAT if entry.is_on_a_won_seat else tender
        detail = tenders.for_the_log(tender, event.cost)
        detail += " Checked in." * (check_in and tender != Tender.UNPAID)
        log.record(
            event,
            by,
            "Registered a walk-in",
            detail=detail,
            reason=reason,
            player=entry.user,
            token=token,
        )
    return entry.user


def _who_it_is(event: Event, person: Person | User, by: User) -> matching.Candidate:
    """Refuses somebody who is entered already, or cannot be."""
    if isinstance(person, User):
        candidate = matching.chosen(event, person, by)
    else:
        [candidate] = matching.match(event, matching.listed([person]), by)
    if candidate.entry and candidate.is_entered:
        if isinstance(person, User):
            raise _already_entered(candidate.entry)
        name = f" They are listed as {candidate.listed_as}." * bool(candidate.listed_as)
        raise NotAllowedError(
            f"{_already_entered(candidate.entry)}{name} If it is somebody else, "
            "tell them apart by an initial, a date of birth or an address of their own."
        )
    known = candidate.user
    if known and known.merged_into_id:
        raise NotAllowedError("This record has just been merged into another. Search again.")
    if known and known.is_walk_in and (bar := eligibility.bar_in_words(known)):
        raise NotAllowedError(f"{known.desk_name} cannot be entered. {bar}.")
    if candidate.objection:
        raise NotAllowedError(candidate.objection)
    return candidate


def _already_entered(entry: Entry) -> AlreadyDoneError:
    if entry.is_reserved:
        return AlreadyDoneError("They have reserved a seat. Search for them, and take payment.")
    payment = entry.attempts.get(number=1).payment
    cashier = payment.by if payment else None
    return already_done("entered", cashier, entry.joined_at, "Take no money.")


def _set_checked_in(event: Event, entrants: QuerySet[Entrant], present: bool) -> int:
    """How many it changed. A seat is drawn as they come, and put back if they have not."""
    entrants = entrants.exclude(checked_in=present)
    keys = bulk.keys(entrants if present else entrants.filter(berths=None))
    changed = Entrant.objects.filter(pk__in=keys).order_by("entry__position")
    changed.update(checked_in=present)
    if structure.is_sold(event) and present:
        placing.draw_cards(event, changed)
    elif structure.is_sold(event):
        for entrant in changed:
            (placing.unplace if structure.has_heats(event) else placing.put_card_back)(
                event, entrant
            )
    planning.follow_sales(event)
    return len(keys)


def set_checked_in(event_id: int, entry_id: int, present: bool, *, by: User) -> None:
    with changing(event_id) as event:
        if not checks_in(event):
            check_desk_is_open(event)
        entry = roster.entered(event, entry_id)
        if present and entry.is_reserved:
            raise NotAllowedError("Their seat is only reserved. Take their payment first.")
        if entry.checked_in != present:
            if not _set_checked_in(event, terms.entrants(event).filter(entry=entry), present):
                raise NotAllowedError("They have been seated, so they stay checked in.")
            log.record(
                event, by, "Checked in" if present else "Undid a check-in", player=entry.user
            )


def set_all_checked_in(event_id: int, present: bool, *, by: User) -> None:
    with changing(event_id) as event:
        check_desk_is_open(event)
        paid = terms.entrants(event).exclude(entry__in=reservations.of_event(event))
        if changed := _set_checked_in(event, paid, present):
            action = "Checked everybody in" if present else "Undid all check-ins"
            log.record(event, by, action, detail=f"Entries changed: {changed}.")


def remove(
    event_id: int, entry_id: int, reason: str, *, by: User, token: UUID, handed_back: int
) -> None:
    """Unlike a refused entry, a removed one can be made again.

    `handed_back` is all the cash that they paid, or none of it, which leaves it owed.
    """
    with changing(event_id) as event:
        log.check_not_done(token, "removed", "Hand nothing back again.")
        check_desk_is_open(event)
        entry = _still_entered(event, entry_id)
        if entry.entrant.berths.exists():
            raise NotAllowedError("They have been seated, so only the director can refund them.")
        if event.has_begun and structure.fixed_sessions(event) and not entry.entrant.session_id:
            raise NotAllowedError(
                "They missed their session, so only the director can refund them."
            )
        refund = owing.paid(entry)
        entering.release(event, entry, Entry.Status.WITHDRAWN, f"Removed from {event.name}", by)
        detail, reason = hand_back(entry, refund, handed_back, by), log.clean_reason(reason)
        log.record(
            event, by, _REMOVED, player=entry.user, detail=detail, reason=reason, token=token
        )


def hand_back(entry: Entry, refund: owing.Paid, handed_back: int, by: User) -> str:
    """The cash of a refund that has just been booked, or none of it. Gives words for the log."""
    if handed_back not in (0, refund.cash):
        raise NotAllowedError("What they paid has changed. Hand nothing back: look again.")
    if handed_back and refund.card:
        cash.refund_to_card(entry, refund.card, by)
    if handed_back > refund.card:
        cash.hand_over(entry, cash=handed_back - refund.card, prize=0, by=by)
    return (
        f"{'Refunded' if handed_back == refund.cash else 'Owed'} "
        f"{format_money(refund.cash)} {refund.how} and {format_money(refund.wallet)} to the wallet."
    )


def _still_entered(event: Event, entry_id: int) -> Entry:
    """A second cashier is told who was first."""
    left = event.entries.filter(pk=entry_id, status=Entry.Status.WITHDRAWN).first()
    removals = event.acts.filter(action=_REMOVED)
    if left and (act := removals.filter(player=left.user_id, at__gte=left.joined_at).first()):
        raise already_done("removed", act.by, act.at, "Hand nothing back.")
    return roster.entered(event, entry_id)
