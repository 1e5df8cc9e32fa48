"""The write path: steps become durable here, before anybody hears of them."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from datetime import datetime
from functools import partial
from typing import Any

from django.db import connection, transaction

from blackjack import views
from core import bulk, clock
from core.realtime import pages, topics
from core.rows import select
from tables import journal_sql
from tables.live import snapshots, timing
from tables.live.orders import write_order
from tables.live.state import Live, Step
from tables.models import Seat, Table
from tables.signals import table_finished

# Every table's steps share a topic, so that one commit makes one message.
STEPS_TOPIC = "steps"


def table_topic(table_id: int) -> str:
    return f"table.{table_id}"


def write(runs: Sequence[Sequence[Step]]) -> list[bool]:
    """Store runs of steps, one run per table, in one commit.

    A run is dropped, and reported as False, if somebody else has moved its table on.
    """
    ended = [run[-1].live for run in runs if run[-1].live.ended]
    adapt = connection.ops.adapt_datetimefield_value
    rows = [_row(run, adapt) for run in runs]
    with transaction.atomic() if ended else nullcontext():
        stored = journal_sql.store(rows)
        for live in ended:
            if live.setup.table_id in stored:
                record_end(live)
    return [row["id"] in stored for row in rows]


async def announce(*runs: Sequence[Step]) -> None:
    """Tell other processes, and pages that show the tables, of steps that are now stored."""
    logs = [
        [
            run[0].live.setup.table_id,
            [[one.live.seq, one.at, write_order(one.order)] for one in run],
        ]
        for run in runs
    ]
    await topics.publish(STEPS_TOPIC, logs=logs)
    if names := {step.live.setup.page for run in runs for step in run if step.ends_a_hand} - {""}:
        await pages.announce(names, personal=False)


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
    now = connection.ops.adapt_datetimefield_value(clock.now())
    bulk.update(Table, ["status", "finished_at", "deadline"], [(table_id, status.value, now, None)])
    if places is None:
        return
    found = select(["number", "id"], "tables_seat WHERE table_id = %s", table_id)
    seats = {row[0]: row[1] for row in found}
    results = [
        (seats[player.seat], place, player.out or "", player.chips, player.came)
        for player, place in zip(live.table.main.players, places, strict=True)
    ]
    bulk.update(Seat, ["place", "out", "half_chips", "came"], results)
    transaction.on_commit(partial(_tell_of_finish, table_id))


def _tell_of_finish(table_id: int) -> None:
    # Whatever a receiver does, the move is stored and must be acknowledged.
    table_finished.send_robust(Table, table_id=table_id)


def _row(run: Sequence[Step], adapt: Callable[[datetime | None], object]) -> journal_sql.Row:
    live = run[-1].live
    due = timing.due(live)
    deadline = None if due is None else clock.from_milliseconds(due)
    row: journal_sql.Row = {
        "id": live.setup.table_id,
        "was": run[0].live.seq - 1,
        "seq": live.seq,
        "deadline": adapt(deadline),
        "lines": [
            (step.live.seq, step.at, write_order(step.order), list(map(tuple, step.events)))
            for step in run
        ],
    }
    if settled := next((step.live for step in reversed(run) if step.ends_a_hand), None):
        row |= {"snapshot": snapshots.dump(settled), "summary": summary(settled)}
    return row
