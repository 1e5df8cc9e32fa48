"""Offering seats that come free, in order. The caller holds the event's lock."""

from collections.abc import Iterator
from datetime import timedelta

from accounts.models import User
from bracket.planning.plans import MAX_ENTRANTS
from core import bulk, clock
from core.database import scalar
from tournaments.entries import attempts, placing
from tournaments.events import structure, terms
from tournaments.models import Entry, Event
from tournaments.money import won_seats
from tournaments.outbox import mail
from tournaments.running import chores, timetable

Status = Entry.Status


def holds_an_offer(entry: Entry) -> bool:
    return entry.status == Status.OFFERED and not timetable.has_come(entry.offer_expires_at)


def free_seats(event: Event, up_to: int = MAX_ENTRANTS) -> int:
    """A seat on offer is held, so nobody can jump the waitlist.

    Every entry has a position of its own, so while the last leaves room, no heads are counted.
    """
    if structure.is_sold(event):
        return min(up_to, max(0, unsold_seats(event)) + _held_by_reentries(event))
    capacity = terms.capacity(event)
    taken: int = scalar(
        "SELECT CASE WHEN coalesce(max(position), 0) <= %s THEN 0 ELSE "
        "(SELECT count(*) FROM tournaments_entry WHERE event_id = %s AND status IN (%s, %s)) "
        "END FROM tournaments_entry WHERE event_id = %s",
        *(capacity - up_to, event.pk, Status.ENTERED.value, Status.OFFERED.value, event.pk),
    )
    return max(0, min(up_to, capacity - taken))


def unsold_seats(event: Event) -> int:
    """For first attempts, in an event that is sold session by session."""
    offered = event.entries.filter(status=Status.OFFERED).count()
    unsold = terms.capacity(event) - terms.attempts_sold(event)
    return min(unsold, placing.room(event, first=True)) - offered


def _held_by_reentries(event: Event) -> int:
    return attempts.in_the_way_of_newcomers(event).count() if event.on_sale else 0


def place_in_line(entry: Entry) -> int:
    return entry.event.entries.filter(status=Status.WAITING, position__lte=entry.position).count()


def make_offers(event: Event) -> None:
    """Those who have won a seat go first."""
    closes_at, now = terms.closes_at(event), clock.now()
    if event.status != Event.Status.OPEN or closes_at is None or closes_at <= now:
        _wake_seat_holders(event)
        return
    offers = event.entries.filter(status=Status.OFFERED)
    offers.filter(offer_expires_at__lte=now).update(status=Status.LAPSED)
    waiting = event.entries.filter(status=Status.WAITING).select_related("user")
    chosen = list(
        waiting.order_by("position")[: max(0, free_seats(event) - _wake_seat_holders(event))]
    )
    for entry in chosen:
        entry.status = Status.OFFERED
        entry.offer_expires_at = min(closes_at, now + timedelta(minutes=event.offer_minutes))
        entry.save()
    mail.queue(mail.OFFERED, chosen)


def _wake_seat_holders(event: Event) -> int:
    has_room = event.has_seat_holders and free_seats(event, up_to=1)
    return won_seats.ahead_of_the_waitlist(event) if has_room else 0


@chores.plans(Event.Chore.WAITLIST)
def _dissolving(event: Event, by: User | None) -> Iterator[chores.Batch]:
    waiting = event.entries.filter(status__in=[Status.WAITING, Status.OFFERED])
    for some in bulk.batches(bulk.keys(waiting)):
        # Some may have withdrawn, or been seated at the desk, since they were read.
        still = Entry.objects.filter(pk__in=some, status__in=[Status.WAITING, Status.OFFERED])
        yield chores.batch(still.update, status=Status.LAPSED)
