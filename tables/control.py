"""Acting on a table from outside its sockets: the director's orders, and notices."""

from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from typing import Any

from django.db import transaction

from accounts.models import User
from blackjack.commands import Forfeit, RefusedError
from core import clock
from core.realtime import topics
from tables import journal, loading, opening
from tables.live import messages, steps
from tables.live.orders import Bar, Control, TableOrder
from tables.live.state import Step
from tables.models import Table


class Pause(StrEnum):
    """What was paused. A table goes on only once each of its pauses has been lifted."""

    TABLE = "table"
    EVENT = "event"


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
def pause(table_id: int, what: Pause = Pause.TABLE) -> None:
    table = opening.locked(table_id)
    # 0.1.0 did not record its pauses. An event is never paused twice, so that one was the table's.
    earlier = table.paused_by or ([Pause.TABLE] if table.is_paused else [])
    Table.objects.filter(pk=table_id).update(paused_by=sorted({*earlier, what}))
    if table.status == Table.Status.GATHERING:
        Table.objects.filter(pk=table_id).update(deadline=None)
        opening.tell_rooms(table_id)
    _order(table, Control.PAUSE)


@transaction.atomic
def resume(table_id: int, what: Pause = Pause.TABLE) -> None:
    table = opening.locked(table_id)
    others = [other for other in table.paused_by if other != what]
    Table.objects.filter(pk=table_id).update(paused_by=others)
    if others:
        return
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
def disqualify(table_id: int, user_id: int, reason: str = "") -> None:
    """At a table that is still gathering, the seat is given up as play begins (T12).

    Only the player is told that the director did it, and the reason.
    """
    table = opening.locked(table_id)
    seat = table.seats.get(user_id=user_id)
    table.seats.filter(pk=seat.pk).update(disqualified=True, reason=reason or seat.reason)
    if seat.number:
        _order(table, Forfeit(seat.number))
    else:
        table.seats.filter(pk=seat.pk).update(forfeited=True, ready=True)
    opening.tell_rooms(table_id)


@transaction.atomic
def bar(user: User, **signal: Any) -> None:
    """Somebody banned, self-excluded or closed is away for good from each table that they are at.

    They do not forfeit, so excluding oneself costs no more than walking away would.
    """
    seats = user.seats.filter(table__finished_at=None)
    for table_id in seats.order_by("table_id").values_list("table", flat=True):
        table = opening.locked(table_id)
        seat = table.seats.get(user=user)
        if seat.number:
            _order(table, Bar(seat.number))
        else:
            table.seats.filter(pk=seat.pk).update(barred=True, ready=True)
        opening.tell_rooms(table_id)


def forget_reasons(user: User, **signal: Any) -> None:
    user.seats.exclude(reason="").update(reason="")


def announce(table_id: int, text: str) -> None:
    """The event has stored this announcement (see `hooks`). An empty one takes the last down."""
    relay(table_id, {"type": "announcement", "text": text})
    opening.tell_rooms(table_id)


def relay(table_id: int, message: dict[str, Any]) -> None:
    """Send something that is no part of the game, such as chat, to all who watch the table."""
    topics.publish_on_commit(journal.table_topic(table_id), relay=messages.encode(message))
