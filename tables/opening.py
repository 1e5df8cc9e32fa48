"""Opening tables, gathering their players, and beginning play."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from blackjack.commands import RefusedError
from core import bulk, clock, rows
from core.errors import NotAllowedError
from core.realtime import topics
from core.realtime.pages import refresh_pages
from core.values import clean_value
from tables import journal, loading, preludes, presence
from tables.live import steps, timing
from tables.live.state import Live
from tables.models import Seat, Table

# Long enough to read the seed's hash and type a value; and the longest wait for a missing player.
LEAST_GATHERING_SECONDS = 8
MOST_GATHERING_SECONDS = 60
RELOAD_TOPIC = "reload"
_BEGUN_FIELDS = ("began_at", "status", "seq", "error", "deadline", "summary")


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


class Open(NamedTuple):
    pk: int
    seq: int
    is_playing: bool  # or else it is gathering
    is_paused: bool
    paused_by: list[str]


def lock_open(table_ids: Collection[int]) -> list[Open]:
    """Those that have not ended.

    Every move waits while this lock is held on SQLite, so it does without the ORM. Rows are locked
    in one order everywhere, so that two processes cannot deadlock.
    """
    source = f"tables_table WHERE id IN ({rows.marks(table_ids)}) ORDER BY id"
    columns = ("id", "seq", "status", "deadline IS NULL", "CAST(paused_by AS TEXT)")
    found = rows.select(columns, source, *table_ids, lock=True)
    return [
        Open(pk, seq, status == Table.Status.PLAYING, bool(is_paused), json.loads(paused_by))
        for pk, seq, status, is_paused, paused_by in found
        if status in (Table.Status.GATHERING, Table.Status.PLAYING)
    ]


def tell_rooms(*table_ids: int) -> None:
    """Have every process that shows these tables load them afresh."""
    topics.publish_on_commit(RELOAD_TOPIC, tables=list(table_ids))


class Arrival(NamedTuple):
    """A player has come, and gives the value that is mixed into this table's shuffles."""

    table_id: int
    user_id: int
    value: object
    replace: bool = True  # Without it, one that they have already given here stands.


class _Held(NamedTuple):
    """What can change about a seat while its table gathers."""

    pk: int
    value: str
    ready: bool
    forfeited: bool
    barred: bool


def _seats(table_ids: Collection[int]) -> dict[tuple[int, int], _Held]:
    """By table and user."""
    source = f"tables_seat WHERE table_id IN ({rows.marks(table_ids)})"
    found = rows.select(["table_id", "user_id", "id", *_Held._fields[1:]], source, *table_ids)
    return {(row[0], row[1]): _Held(*row[2:]) for row in found}


@transaction.atomic
def get_all_ready(arrivals: Sequence[Arrival]) -> list[Exception | None]:
    """Each one's refusal, if any."""
    tables = lock_open({one.table_id for one in arrivals})
    seats = _seats([table.pk for table in tables if not table.is_playing])
    before, refusals = seats.copy(), list[Exception | None]()
    for one in arrivals:
        key = one.table_id, one.user_id
        try:
            seats[key] = _with_value(seats.get(key), one)
            refusals.append(None)
        except (NotAllowedError, RefusedError) as refusal:
            refusals.append(refusal)
    if changed := {key: seat for key, seat in seats.items() if seat != before[key]}:
        bulk.update(
            Seat, ["value", "ready"], [(one.pk, one.value, True) for one in changed.values()]
        )
        tell_rooms(*{table_id for table_id, _ in changed})
    return refusals


def _with_value(seat: _Held | None, arrival: Arrival) -> _Held:
    if seat is None:
        raise NotAllowedError("Play has begun, so your random value is fixed.")
    if seat.barred:
        raise RefusedError("barred", steps.BARRED)
    value = clean_value(arrival.value)
    return seat._replace(value=value, ready=True) if arrival.replace or not seat.ready else seat


def ready_to_begin() -> QuerySet[Table]:
    """Those that all have come to, or that have waited long enough with the server in order."""
    now, known = clock.milliseconds(), presence.everywhere()
    missing = Seat.objects.filter(table=OuterRef("pk"), ready=False).exclude(user__kind="bot")
    ready = Q(~Exists(missing))
    if now - max(known.outage_at, known.slow_at) > timing.RECONNECT_MS:
        ready |= Q(starts_by__lte=clock.from_milliseconds(known.heard_until or now))
    return Table.objects.filter(ready, status=Table.Status.GATHERING, deadline__lte=clock.now())


def begin_play(*table_ids: int) -> None:
    """Fix the players' values and draw the seats. Does nothing the second time, or in a pause.

    It is worked out before the lock is taken. A table that changes meanwhile is left for next time.
    """
    found = rows.by_key(Table, table_ids).values()
    tables = [one for one in found if one.status == Table.Status.GATHERING]
    seated = loading.seats_at(tables)
    games = {table.pk: _opening(table, seated[table.pk]) for table in tables}
    changes = {table.pk: _as_begun(table, games[table.pk]) for table in tables}
    runs = {one.pk: preludes.play(one.prelude, games[one.pk]) for one in tables if one.prelude}
    with transaction.atomic():
        unpaused = [one.pk for one in lock_open(games) if not (one.is_playing or one.is_paused)]
        held = _seats(unpaused)
        begun = [pk for pk in unpaused if all(_is_as_held(seat, held) for seat in seated[pk])]
        if not begun:
            return
        bulk.update(Seat, ["number"], [(one.pk, one.number) for pk in begun for one in seated[pk]])
        bulk.update(Table, _BEGUN_FIELDS, [changes[pk] for pk in begun])
        for pk in begun:
            if games[pk].ended:  # A bye.
                journal.record_end(games[pk])
            elif pk in runs:
                journal.write([runs[pk]])
        tell_rooms(*begun)
        if pages := {games[pk].setup.page for pk in begun} - {""}:
            refresh_pages(*pages, personal=False)


def _opening(table: Table, seats: list[Seat]) -> Live:
    order = loading.seat_order(table, seats)
    for seat in seats:
        seat.number = order.index(seat.entrant) + 1
    table.began_at = clock.now()
    return loading.opening(table, seats)


def _as_begun(table: Table, live: Live) -> bulk.Row:
    table.status, table.seq, table.error = Table.Status.PLAYING.value, live.seq, ""
    table.deadline, table.summary = clock.from_milliseconds(live.deadline), journal.summary(live)
    return bulk.row_of(table, _BEGUN_FIELDS)


def _is_as_held(seat: Seat, held: dict[tuple[int, int], _Held]) -> bool:
    loaded = _Held(seat.pk, seat.value, seat.ready, seat.forfeited, seat.barred)
    return held.get((seat.table_id, seat.user_id)) == loaded
