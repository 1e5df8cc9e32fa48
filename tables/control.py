"""Acting on a table from outside its sockets: the director's orders, and notices."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.db import transaction

from blackjack.commands import Forfeit, RefusedError
from core import clock
from core.realtime import topics
from tables import journal, loading, opening
from tables.live import messages, steps
from tables.live.orders import Control, TableOrder
from tables.live.state import Step
from tables.models import Table


def store(run: Sequence[Step]) -> bool:
    """False if somebody else moved the table on first."""
    (stored,) = journal.write([run])
    if stored:
        topics.send_on_commit(lambda: journal.announce(run))
    return stored


def _order(table: Table, order: TableOrder) -> None:
    """The caller holds the row's lock, so no other writer can get in between."""
    if table.status == Table.Status.PLAYING:
        live = loading.current(table, loading.seats_of(table))
        with suppress(RefusedError):  # It is so already.
            store([steps.advance(live, order, clock.milliseconds())])


@transaction.atomic
def pause(table_id: int) -> None:
    table = opening.locked(table_id)
    if table.status == Table.Status.GATHERING:
        Table.objects.filter(pk=table_id).update(deadline=None)
        opening.tell_rooms(table_id)
    _order(table, Control.PAUSE)


@transaction.atomic
def resume(table_id: int) -> None:
    table = opening.locked(table_id)
    if table.status == Table.Status.GATHERING and table.is_paused:
        starts_by = clock.after(opening.MOST_GATHERING_SECONDS)
        Table.objects.filter(pk=table_id).update(deadline=clock.now(), starts_by=starts_by)
        opening.tell_rooms(table_id)
    _order(table, Control.RESUME)


@transaction.atomic
def abandon(table_id: int) -> None:
    """End a table without a result."""
    table = opening.locked(table_id)
    if table.status == Table.Status.GATHERING:
        Table.objects.filter(pk=table_id).update(
            status=Table.Status.ABANDONED, deadline=None, finished_at=clock.now(), seq=1
        )
        opening.tell_rooms(table_id)
    _order(table, Control.ABANDON)


@transaction.atomic
def disqualify(table_id: int, user_id: int) -> None:
    """At a table that is still gathering, the seat is given up as play begins (T12)."""
    table = opening.locked(table_id)
    seat = table.seats.get(user_id=user_id)
    if seat.number:
        _order(table, Forfeit(seat.number))
    else:
        table.seats.filter(pk=seat.pk).update(forfeited=True, ready=True)


def relay(table_id: int, message: dict[str, Any]) -> None:
    """Send something that is no part of the game, such as chat, to all who watch the table."""
    topics.publish_on_commit(journal.table_topic(table_id), relay=messages.encode(message))
