"""Seats that are reserved now and paid for at the door (E13)."""

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from core.errors import NotAllowedError
from tournaments.entries import applicants, entering
from tournaments.events import terms
from tournaments.models import Attempt, Entry, Event
from tournaments.money import payments
from tournaments.outbox import mail
from tournaments.running import planning
from tournaments.running.locking import changing
from tournaments.staff import log


def of_event(event: Event) -> QuerySet[Entry]:
    if not event.dealing.has_desk:
        return Entry.objects.none()
    return terms.entered(event).filter(attempts__tender=Attempt.Tender.UNPAID)


@transaction.atomic
def pay(event_id: int, user: User, *, cashier: User | None = None, tender: str = "") -> None:
    """A repeat changes nothing."""
    [applicant] = applicants.hold([user])
    with changing(event_id) as event:
        entry = terms.entered(event).filter(user=user).first()
        if entry is None or event.has_ended:
            raise NotAllowedError("That reservation has lapsed, so nothing was paid.")
        entry.user = applicant.user
        if attempt := entry.attempts.filter(tender=Attempt.Tender.UNPAID).first():
            payments.charge_attempt(attempt, cashier, tender)
            planning.follow_sales(event)


def lapse(event: Event, entries: QuerySet[Entry]) -> bool:
    """Whether there were any. The caller holds the event's lock."""
    lapsed = list(entries.select_related("user").order_by("position"))
    for entry in lapsed:
        entry.event = event
        entering.release(event, entry, Entry.Status.LAPSED, f"Seat in {event.name} not paid for")
        log.record(event, None, "A reservation lapsed", player=entry.user)
    mail.queue(mail.LAPSED, lapsed)
    return bool(lapsed)
