"""Opening tables, gathering their players, and beginning play."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from blackjack import lots
from blackjack.commands import RefusedError
from core import clock
from core.errors import NotAllowedError
from core.realtime import topics
from core.realtime.pages import refresh_pages
from core.values import clean_value
from tables import journal, loading, presence
from tables.live import steps, timing
from tables.models import Seat, Table

# Long enough to read the seed's hash and type a value; and the longest wait for a missing player.
LEAST_GATHERING_SECONDS = 8
MOST_GATHERING_SECONDS = 60


def open_tables(
    tables: Sequence[tuple[Table, Sequence[Seat]]], *, least_seconds: int = LEAST_GATHERING_SECONDS
) -> None:
    """Store new tables with their seats. Each seed's hash is public from here on."""
    for table, seats in tables:
        table.pace = settings.CUTCARD_PACE
        table.deadline = clock.after(least_seconds * table.pace)
        table.starts_by = clock.after(MOST_GATHERING_SECONDS)
        for seat in seats:
            seat.table = table
    Table.objects.bulk_create(table for table, _ in tables)
    Seat.objects.bulk_create(seat for _, seats in tables for seat in seats)


def locked(table_id: int) -> Table:
    return Table.objects.select_for_update().get(pk=table_id)


def tell_rooms(table_id: int) -> None:
    """Have every process that shows this table load it afresh."""
    topics.publish_on_commit(journal.table_topic(table_id), reload=True)


@transaction.atomic
def get_ready(table_id: int, user_id: int, value: object, *, replace: bool = True) -> None:
    """A player has come, and gives the value that is mixed into this table's shuffles.

    Without `replace`, one that they have already given here stands.
    """
    if locked(table_id).status != Table.Status.GATHERING:
        raise NotAllowedError("Play has begun, so your random value is fixed.")
    seat = Seat.objects.filter(table_id=table_id, user_id=user_id)
    if seat.filter(barred=True).exists():
        raise RefusedError("barred", steps.BARRED)
    (seat if replace else seat.filter(ready=False)).update(value=clean_value(value), ready=True)
    tell_rooms(table_id)


def ready_to_begin() -> QuerySet[Table]:
    now = clock.now()
    missing = Seat.objects.filter(table=OuterRef("pk"), ready=False).exclude(user__kind="bot")
    ready = Q(~Exists(missing))
    since_outage = now - clock.from_milliseconds(presence.last_outage())
    if since_outage > timedelta(milliseconds=timing.RECONNECT_MS):
        ready |= Q(starts_by__lte=now)
    return Table.objects.filter(ready, status=Table.Status.GATHERING, deadline__lte=now)


@transaction.atomic
def begin_play(table_id: int) -> None:
    """Fix the players' values and draw the seats. Does nothing the second time."""
    table = locked(table_id)
    if table.status != Table.Status.GATHERING:
        return
    seats = loading.seats_of(table)
    order = lots.draw_seats(loading.table_key(table, seats), loading.sitters(seats))
    for seat in seats:
        seat.number = order.index(seat.entrant) + 1
    Seat.objects.bulk_update(seats, ["number"])
    table.began_at = clock.now()
    live = loading.opening(table, seats)
    table.status, table.seq, table.error = Table.Status.PLAYING, live.seq, ""
    table.deadline, table.summary = clock.from_milliseconds(live.deadline), journal.summary(live)
    table.save()
    if live.ended:  # A bye.
        journal.record_end(live)
    tell_rooms(table_id)
    if table.page:
        refresh_pages(table.page)
