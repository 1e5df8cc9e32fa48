"""Entering people from the desk, checking them in, and taking them off the list."""

from uuid import UUID

from accounts.models import User
from core.errors import NotAllowedError
from tournaments.entries import entering, roster
from tournaments.events import terms
from tournaments.imports import matching
from tournaments.imports.reading.people import Person
from tournaments.models import Entry, Event
from tournaments.money import cash
from tournaments.running.locking import changing
from tournaments.staff import log
from wallet.money import format_money


def desk_is_open(event: Event) -> bool:
    """In a room, the desk works on after public registration has closed."""
    return event.dealing.has_desk and not event.has_begun


def check_desk_is_open(event: Event) -> None:
    if not event.dealing.has_desk:
        raise NotAllowedError("This event is played online, where players enter by themselves.")
    if event.has_begun:
        state = "is over" if event.has_ended else "has begun"
        raise NotAllowedError(f"This event {state}, so its list of players is fixed.")


def admit(event: Event, candidate: matching.Candidate, cashier: User | None) -> Entry:
    """The caller holds the event's lock. An account that exists is used as it is."""
    person = candidate.person
    user = candidate.user or User.objects.create_user(
        person.email, person.name, person.born, kind=User.Kind.WALK_IN
    )
    try:
        return entering.admit(event, user, candidate.entry, cashier=cashier)
    except entering.FullError:
        raise
    except NotAllowedError:  # The account changed since it was checked.
        raise NotAllowedError(matching.ACCOUNT_CANNOT_ENTER) from None


def register_walk_in(
    event_id: int, person: Person, *, by: User, token: UUID, check_in: bool = True
) -> None:
    with changing(event_id) as event:
        if log.already_done(token):
            return
        check_desk_is_open(event)
        [candidate] = matching.match(event, [person], by)
        if candidate.is_entered:
            raise NotAllowedError(
                "This person is already entered, so take no money. If it is somebody else, "
                "tell them apart by an initial, a date of birth or an address of their own."
            )
        if candidate.objection:
            raise NotAllowedError(candidate.objection)
        entry = admit(event, candidate, by)
        terms.entrants(event).filter(entry=entry).update(checked_in=check_in)
        detail = f"Took {format_money(event.cost)} in cash.{' Checked in.' * check_in}"
        log.record(event, by, "Registered a walk-in", player=entry.user, detail=detail, token=token)


def set_checked_in(event_id: int, entry_id: int, present: bool, *, by: User) -> None:
    with changing(event_id) as event:
        check_desk_is_open(event)
        entry = roster.entered(event, entry_id)
        if entry.checked_in != present:
            terms.entrants(event).filter(entry=entry).update(checked_in=present)
            log.record(
                event, by, "Checked in" if present else "Undid a check-in", player=entry.user
            )


def set_all_checked_in(event_id: int, present: bool, *, by: User) -> None:
    with changing(event_id) as event:
        check_desk_is_open(event)
        if changed := terms.entrants(event).exclude(checked_in=present).update(checked_in=present):
            action = "Checked everybody in" if present else "Undid all check-ins"
            log.record(event, by, action, detail=f"Entries changed: {changed}.")


def remove(event_id: int, entry_id: int, reason: str, *, by: User, token: UUID) -> None:
    """Unlike a refused entry, a removed one can be made again."""
    with changing(event_id) as event:
        if log.already_done(token):
            return
        check_desk_is_open(event)
        entry = roster.entered(event, entry_id)
        refund = cash.refund_of(entry)
        entering.release(event, entry, Entry.Status.WITHDRAWN, f"Removed from {event.name}", by)
        log.record(
            event,
            by,
            "Removed an entry",
            player=entry.user,
            detail=f"Refunded {format_money(refund.cash)} in cash "
            f"and {format_money(refund.wallet)} to the wallet.",
            reason=log.clean_reason(reason),
            token=token,
        )
