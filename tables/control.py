"""Acting on a table from outside its sockets: the director's orders, and notices."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from typing import Any

from django.db import transaction
from django.db.models import F

from accounts.models import User
from blackjack.commands import Forfeit, RefusedError
from core import bulk, clock
from core.realtime import topics
from tables import journal, loading, opening
from tables.live import messages, steps
from tables.live.orders import Bar, Control, TableOrder, write_order
from tables.live.state import Live, Step
from tables.models import Move, Table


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


def _stop(tables: list[opening.Open], order: Control, **changes: object) -> None:
    """Log an order that stops the clocks. No card bears on that, so no table need be loaded."""
    at, text = clock.milliseconds(), write_order(order)
    lines = [(one.pk, one.seq + 1) for one in tables if one.is_playing]
    bulk.append(Move(at=at, order=text, events=[]), ["table_id", "seq"], lines)
    Table.objects.filter(pk__in=[pk for pk, _ in lines]).update(seq=F("seq") + 1, error="")
    Table.objects.filter(pk__in=[one.pk for one in tables]).update(deadline=None, **changes)
    if lines:
        logs = [[pk, [[seq, at, text]]] for pk, seq in lines]
        topics.publish_on_commit(journal.STEPS_TOPIC, logs=logs)
    if gathering := [one.pk for one in tables if not one.is_playing]:
        opening.tell_rooms(*gathering)


def pause(table_id: int, what: Pause = Pause.TABLE) -> None:
    pause_all([table_id], what)


@transaction.atomic
def pause_all(table_ids: Sequence[int], what: Pause) -> None:
    tables, pauses = opening.lock_open(table_ids), []
    for table in tables:
        # 0.1.0 did not record its pauses. An event is never paused twice, so it was the table's.
        earlier = table.paused_by or ([Pause.TABLE] if table.is_paused else [])
        pauses.append((table.pk, json.dumps(sorted({*earlier, what}))))
    bulk.update(Table, ["paused_by"], pauses)
    _stop([table for table in tables if not table.is_paused], Control.PAUSE)


def resume(table_id: int, what: Pause = Pause.TABLE) -> None:
    resume_all([table_id], what, {})


@transaction.atomic
def resume_all(table_ids: Sequence[int], what: Pause, loaded: Mapping[int, Live]) -> None:
    """`loaded` has those that the caller has loaded before taking any lock."""
    tables = opening.lock_open(table_ids)
    others = {one.pk: [other for other in one.paused_by if other != what] for one in tables}
    bulk.update(Table, ["paused_by"], [(pk, json.dumps(left)) for pk, left in others.items()])
    freed = [table for table in tables if table.is_paused and not others[table.pk]]
    if gathering := [table.pk for table in freed if not table.is_playing]:
        starts_by = clock.after(opening.MOST_GATHERING_SECONDS)
        Table.objects.filter(pk__in=gathering).update(deadline=clock.now(), starts_by=starts_by)
        opening.tell_rooms(*gathering)
    runs = []
    for table in filter(lambda one: one.is_playing, freed):
        live = loaded.get(table.pk)
        if live is None or live.seq != table.seq:
            live, _ = loading.several([table.pk])[table.pk]
        with suppress(RefusedError):  # It is so already.
            runs.append([steps.advance(live, Control.RESUME, clock.milliseconds())])
    if runs:
        journal.write(runs)
        topics.send_on_commit(lambda: journal.announce(*runs))


def abandon(table_id: int) -> None:
    abandon_all([table_id])


@transaction.atomic
def abandon_all(table_ids: Sequence[int]) -> None:
    """End tables without a result."""
    tables = opening.lock_open(table_ids)
    Table.objects.filter(pk__in=[one.pk for one in tables if not one.is_playing]).update(seq=1)
    _stop(tables, Control.ABANDON, status=Table.Status.ABANDONED, finished_at=clock.now())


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


def announce(table_ids: Sequence[int], text: str) -> None:
    """The event has stored this announcement (see `hooks`). An empty one takes the last down."""
    _relay_to_all(table_ids, {"type": "announcement", "text": text}, announcement=text)


def switch_chat(table_ids: Sequence[int], *, on: bool) -> None:
    Table.objects.filter(pk__in=table_ids).update(chat=on)
    _relay_to_all(table_ids, {"type": "chat_switch", "on": on})


def relay(table_id: int, message: dict[str, Any]) -> None:
    """Send something that is no part of the game, such as chat, to all who watch the table."""
    _relay_to_all([table_id], message)


def show_chances(table_id: int, message: dict[str, Any]) -> None:
    """To the table's spectators, unless another hand has been settled since."""
    topics.publish_on_commit(journal.table_topic(table_id), chances=message)


def _relay_to_all(table_ids: Sequence[int], message: dict[str, Any], **notices: str) -> None:
    encoded = messages.encode(message)

    async def publish() -> None:
        for table_id in table_ids:
            await topics.publish(journal.table_topic(table_id), relay=encoded, **notices)

    topics.send_on_commit(publish)
