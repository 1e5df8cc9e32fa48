"""The write path: steps become durable here, before anybody hears of them.

The SQL is written out because building it through the ORM costs more than the rules do.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import orjson
from django.db import connection, transaction

from blackjack import views
from core import clock, topics
from core.pages import page_topic
from tables.live import snapshots, timing
from tables.live.orders import write_order
from tables.live.state import Live, Step
from tables.models import Seat, Table
from tables.signals import table_finished

# Only a writer that built on the stored sequence number matches. The log's key backs that up.
_CLAIM = "UPDATE tables_table SET seq = %s, deadline = %s, error = '' WHERE id = %s AND seq = %s"
_APPEND = 'INSERT INTO tables_move (table_id, seq, at, "order", events) VALUES (%s, %s, %s, %s, %s)'
_SNAPSHOT = "UPDATE tables_table SET snapshot = %s, summary = %s WHERE id = %s"


def table_topic(table_id: int) -> str:
    return f"table.{table_id}"


def write(runs: Sequence[Sequence[Step]]) -> list[bool]:
    """Store runs of steps, one run per table, in one commit.

    A run is dropped, and reported as False, if somebody else has moved its table on.
    """
    stored = [False] * len(runs)
    lines = []
    # In one order everywhere, so that two processes cannot deadlock.
    by_table = sorted(enumerate(runs), key=lambda item: item[1][0].live.setup.table_id)
    with transaction.atomic(), connection.cursor() as cursor:
        for index, run in by_table:
            live = run[-1].live
            table_id = live.setup.table_id
            cursor.execute(_CLAIM, [live.seq, _deadline(live), table_id, run[0].live.seq - 1])
            if not cursor.rowcount:
                continue
            stored[index] = True
            lines += [_line(step) for step in run]
            if settled := next((step.live for step in reversed(run) if step.ends_a_hand), None):
                state = [_json(snapshots.dump(settled)), _json(summary(settled))]
                cursor.execute(_SNAPSHOT, [*state, table_id])
            if live.ended:
                record_end(live)
        cursor.executemany(_APPEND, lines)
    return stored


async def announce(run: Sequence[Step]) -> None:
    """Tell other processes, and pages that show the table, of steps that are now stored."""
    setup = run[0].live.setup
    log = [[step.live.seq, step.at, write_order(step.order)] for step in run]
    await topics.publish(table_topic(setup.table_id), log=log)
    if setup.page and any(step.ends_a_hand for step in run):
        await topics.publish(page_topic(setup.page))


def summary(live: Live) -> dict[str, Any]:
    view = views.see_table(live.table)
    return {
        "hand": view["hand"],
        "hands": view["hands"],
        "tiebreak": view["tiebreak"]["seats"] if view["tiebreak"] else [],
        "seats": [{"chips": seat["chips"], "out": seat["out"]} for seat in view["seats"]],
    }


def record_end(live: Live) -> None:
    table_id, places = live.setup.table_id, live.table.places
    status = Table.Status.FINISHED if places else Table.Status.ABANDONED
    Table.objects.filter(pk=table_id).update(status=status, finished_at=clock.now(), deadline=None)
    if places is None:
        return
    for player, place in zip(live.table.main.players, places, strict=True):
        Seat.objects.filter(table_id=table_id, number=player.seat).update(
            place=place, out=player.out or "", half_chips=player.chips, came=player.came
        )
    transaction.on_commit(partial(_tell_of_finish, table_id))


def _tell_of_finish(table_id: int) -> None:
    # Whatever a receiver does, the move is stored and must be acknowledged.
    table_finished.send_robust(Table, table_id=table_id)


def _deadline(live: Live) -> Any:
    due = timing.due(live)
    moment = None if due is None else clock.from_milliseconds(due)
    return connection.ops.adapt_datetimefield_value(moment)


def _line(step: Step) -> list[Any]:
    events = _json([tuple(event) for event in step.events])
    return [step.live.setup.table_id, step.live.seq, step.at, write_order(step.order), events]


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
