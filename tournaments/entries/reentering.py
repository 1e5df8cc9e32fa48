"""Buying another attempt at the first round, and choosing a session (E1, E2)."""

from typing import NamedTuple

from django.db import transaction

from accounts.models import User
from bracket.models import Session
from bracket.rounds import player_facts
from core.errors import NotAllowedError
from core.values import clean_value
from tournaments.entries import applicants, attempts, entering, placing
from tournaments.events import structure, terms
from tournaments.models import Attempt, Entry, Event
from tournaments.money import payments
from tournaments.outbox.webhooks import news
from tournaments.running import planning, timetable
from tournaments.running.locking import changing


class Offer(NamedTuple):
    number: int
    price: structure.Price


def own_objection(event: Event, facts: player_facts.Facts) -> str:
    """Why this player cannot buy again, whatever room there is."""
    if not event.reentry:
        return "This event has no re-entries."
    if not timetable.is_on_sale(event):
        return "Sales have ended." if event.has_begun else "Re-entries are sold once play begins."
    if facts.disqualified or facts.withdrawn:
        return "Somebody who has left the event cannot buy again."
    if facts.goes:
        return "This player already has a seat in a later round."
    if facts.waiting or facts.round is None:
        return "This player already has an attempt waiting."
    if not facts.finished and (not facts.out or facts.in_tiebreak):
        return "This player’s attempt is still in play. They can buy again once they are out."
    if facts.attempts >= structure.most_attempts(event):
        return f"The limit is {facts.attempts} attempts each."
    return ""


def has_room(event: Event) -> bool:
    is_full = terms.attempts_sold(event) >= terms.capacity(event)
    return not is_full and placing.room(event, first=False) > 0


def objection(event: Event, entry: Entry) -> str:
    if entry.status != Entry.Status.ENTERED:
        return "Only somebody who has entered can buy again."
    facts = player_facts.by_id([entry.entrant_id])[entry.entrant_id]
    return own_objection(event, facts) or ("" if has_room(event) else "No seat is left.")


def offer(event: Event, entry: Entry) -> Offer | None:
    if not (event.reentry and event.on_sale) or objection(event, entry):
        return None
    number = entry.entrant.attempts + 1
    return Offer(number, structure.price(event, number))


@transaction.atomic
def buy(
    event_id: int,
    user: User,
    number: int,
    *,
    session: int | None = None,
    value: str = "",
    cashier: User | None = None,
    tender: str = "",
) -> Attempt:
    """The attempt is named, so a repeat changes nothing and gives the same one."""
    [applicant], value = applicants.hold([user]), clean_value(value)
    with changing(event_id) as event:
        entry = entering.find(event, user)
        if entry is None:
            raise NotAllowedError("Only somebody who has entered can buy again.")
        if number > 1 and (earlier := entry.attempts.filter(number=number).first()):
            return earlier
        if reason := objection(event, entry):
            raise NotAllowedError(reason)
        entrant, entry.user = entry.entrant, applicant.user
        if number != entrant.attempts + 1:
            raise NotAllowedError("That attempt is not on offer now. Look again.")
        entering.check_eligible(event, applicant, entry)
        attempt = payments.charge_attempt(Attempt(entry=entry, number=number), cashier, tender)
        entrant.attempts, entrant.value = number, value or entrant.value
        entrant.session = entrant.card = None
        entrant.save(update_fields=["attempts", "value", "session", "card"])
        placing.place(event, [entrant], session)
        news.entered(event, [entry], number)
        planning.follow_sales(event)
    return attempt


def choose_session(event_id: int, user: User, number: int) -> None:
    """A player's own choice, while neither session is seated."""
    with changing(event_id) as event:
        entry = terms.entered(event).filter(user=user).first()
        session = entry.entrant.session if entry and not event.has_ended else None
        if not structure.fixed_sessions(event) or entry is None:
            raise NotAllowedError("You have no session to choose.")
        if session is None and attempts.was_missed(entry.entrant):
            raise NotAllowedError("You missed your session. The director can give you another.")
        if session is None or session.status != Session.Status.WAITING:
            raise NotAllowedError("Your session is already seated.")
        if not placing.waiting_sessions(event).filter(number=number).exists():
            raise NotAllowedError(f"Session {number} is seated, or there is no such session.")
        placing.move(event, entry.entrant, number)
        planning.follow_sales(event)
