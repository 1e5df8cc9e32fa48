"""Large events in seconds: real plans, seatings and draws, but made-up results at the tables."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import F

from accounts.models import User
from bracket.models import Entrant
from core import bulk
from core.clock import ManualClock
from tables.models import Seat, Table
from tournaments.events import editing, terms
from tournaments.models import Attempt, Entry, Event
from tournaments.running import lifecycle


def put_in(event: Event, users: Sequence[User], first_position: int = 1) -> None:
    """Enter them all at once, with no checks and no payment."""
    entrants = Entrant.objects.bulk_create(Entrant(user=user) for user in users)
    entries = Entry.objects.bulk_create(
        Entry(event=event, user=one.user, entrant=one, status=Entry.Status.ENTERED, position=at)
        for at, one in enumerate(entrants, start=first_position)
    )
    free = Attempt(buy_in=0, fee=0, tender=Attempt.Tender.WALLET)
    bulk.append(free, ["entry_id"], [(entry.pk,) for entry in entries])


def open_event(users: Sequence[User], clock: ManualClock, **settings: Any) -> Event:
    """A free event with a guaranteed pool, which these users have entered."""
    defaults = {"name": "Winter Series", "format": "series", "guarantee": 1000_00}
    starts_at = clock.now + timedelta(minutes=10)
    event = editing.publish(editing.create(starts_at=starts_at, **defaults | settings).pk)
    put_in(event, users)
    Event.objects.filter(pk=event.pk).update(reminded=True, due_at=terms.closes_at(event))
    event.refresh_from_db()
    return event


def step(event: Event, clock: ManualClock) -> None:
    """End the tables that are open, or else go to the next due time."""
    tables = Table.objects.filter(match__round__bracket=event.bracket_id, finished_at=None)
    if tables.exists():
        _end(list(tables.values_list("pk", flat=True)), clock)
    else:
        clock.now = max(clock.now, event.due_at or clock.now)
    lifecycle.advance(event.pk)
    event.refresh_from_db()


def _end(tables: list[int], clock: ManualClock) -> None:
    """The earlier a player entered, the better they do."""
    by_place: dict[int, list[int]] = {}
    seated = dict.fromkeys(tables, 0)
    for pk, table in Seat.objects.filter(table__in=tables).values_list("pk", "table"):
        seated[table] += 1
        by_place.setdefault(seated[table], []).append(pk)
    for place, seats in by_place.items():
        Seat.objects.filter(pk__in=seats).update(
            number=place, place=place, came=True, half_chips=F("chips") * 4 / place
        )
    Table.objects.filter(pk__in=tables).update(
        status=Table.Status.FINISHED, finished_at=clock.now, deadline=None
    )
