"""Opening tables, gathering their players, and beginning play."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from blackjack import lots
from blackjack.commands import RefusedError
from core import bulk, clock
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
RELOAD_TOPIC = "reload"


def open_tables(
    tables: Sequence[tuple[Table, Sequence[Seat]]], *, least_seconds: int = LEAST_GATHERING_SECONDS
) -> None:
    """Store new tables with their seats. Each seed's hash is public from here on."""
    pace, now = settings.CUTCARD_PACE, clock.now()
    deadline, starts_by = clock.after(least_seconds * pace), clock.after(MOST_GATHERING_SECONDS)
    for table, _ in tables:
        table.pace, table.created_at = pace, now
        table.deadline, table.starts_by = deadline, starts_by
    bulk.create([table for table, _ in tables])
    for table, seats in tables:
        for seat in seats:
            seat.table_id = table.pk
    bulk.create([seat for _, seats in tables for seat in seats])


def locked(table_id: int) -> Table:
    return Table.objects.select_for_update().get(pk=table_id)


def _all_locked(table_ids: Iterable[int]) -> dict[int, Table]:
    """In one order everywhere, so that two processes cannot deadlock."""
    tables = Table.objects.select_for_update(no_key=True).filter(pk__in=set(table_ids))
    return {table.pk: table for table in tables.defer("snapshot").order_by("pk")}


def tell_rooms(*table_ids: int) -> None:
    """Have every process that shows these tables load them afresh."""
    topics.publish_on_commit(RELOAD_TOPIC, tables=list(table_ids))


class Arrival(NamedTuple):
    """A player has come, and gives the value that is mixed into this table's shuffles."""

    table_id: int
    user_id: int
    value: object
    replace: bool = True  # Without it, one that they have already given here stands.


def get_ready(table_id: int, user_id: int, value: object, *, replace: bool = True) -> None:
    if refusal := get_all_ready([Arrival(table_id, user_id, value, replace)])[0]:
        raise refusal


@transaction.atomic
def get_all_ready(arrivals: Sequence[Arrival]) -> list[Exception | None]:
    """Each one's refusal, if any."""
    tables = _all_locked(one.table_id for one in arrivals)
    rows = Seat.objects.filter(table__in=tables, user__in={one.user_id for one in arrivals})
    seats = {(seat.table_id, seat.user_id): seat for seat in rows}
    changed: dict[int, Seat] = {}
    refusals: list[Exception | None] = []
    for one in arrivals:
        seat = seats.get((one.table_id, one.user_id))
        try:
            if _take_value(tables.get(one.table_id), seat, one) and seat:
                changed[seat.pk] = seat
            refusals.append(None)
        except (NotAllowedError, RefusedError, Table.DoesNotExist) as refusal:
            refusals.append(refusal)
    if changed:
        _update_seats(changed.values(), "value", "ready")
        tell_rooms(*{seat.table_id for seat in changed.values()})
    return refusals


def _take_value(table: Table | None, seat: Seat | None, arrival: Arrival) -> bool:
    """Whether that changes the seat."""
    if table is None or seat is None:
        raise Table.DoesNotExist
    if table.status != Table.Status.GATHERING:
        raise NotAllowedError("Play has begun, so your random value is fixed.")
    if seat.barred:
        raise RefusedError("barred", steps.BARRED)
    value = clean_value(arrival.value)
    if seat.ready and (value == seat.value or not arrival.replace):
        return False
    seat.value, seat.ready = value, True
    return True


def _update_seats(seats: Iterable[Seat], *fields: str) -> None:
    # An upsert, because `bulk_update` takes many times as long.
    Seat.objects.bulk_create(
        seats, update_conflicts=True, unique_fields=["id"], update_fields=fields
    )


def ready_to_begin() -> QuerySet[Table]:
    """Those that all have come to, or that have waited long enough with the server in order."""
    now, known = clock.milliseconds(), presence.everywhere()
    missing = Seat.objects.filter(table=OuterRef("pk"), ready=False).exclude(user__kind="bot")
    ready = Q(~Exists(missing))
    if now - max(known.outage_at, known.slow_at) > timing.RECONNECT_MS:
        ready |= Q(starts_by__lte=clock.from_milliseconds(known.heard_until or now))
    return Table.objects.filter(ready, status=Table.Status.GATHERING, deadline__lte=clock.now())


@transaction.atomic
def begin_play(*table_ids: int) -> None:
    """Fix the players' values and draw the seats. Does nothing the second time, or in a pause."""
    found = _all_locked(table_ids).values()
    tables = [one for one in found if one.status == Table.Status.GATHERING and not one.is_paused]
    if not tables:
        return
    seated = loading.seats_at(tables)
    for table in tables:
        seats = seated[table.pk]
        order = lots.draw_seats(loading.table_key(table, seats), loading.sitters(seats))
        for seat in seats:
            seat.number = order.index(seat.entrant) + 1
    _update_seats((seat for seats in seated.values() for seat in seats), "number")
    for table in tables:
        _begin(table, seated[table.pk])
    tell_rooms(*seated)
    if pages := {table.page for table in tables} - {""}:
        refresh_pages(*pages, personal=False)


def _begin(table: Table, seats: list[Seat]) -> None:
    table.began_at = clock.now()
    live = loading.opening(table, seats)
    table.status, table.seq, table.error = Table.Status.PLAYING, live.seq, ""
    table.deadline, table.summary = clock.from_milliseconds(live.deadline), journal.summary(live)
    table.save(update_fields=["began_at", "status", "seq", "error", "deadline", "summary"])
    if live.ended:  # A bye.
        journal.record_end(live)
