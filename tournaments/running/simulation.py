"""Playing events through with bots and no waiting, by the real services and tasks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from celery import current_app
from django.db.models import Min

from bracket.rounds import draws
from core.clock import ManualClock
from tables.models import Move, Table
from tables.tasks import sweep_tables
from tournaments import tasks
from tournaments.entries import bots
from tournaments.events import editing
from tournaments.models import Event
from tournaments.running import lifecycle
from tournaments.running.locking import changing


class StuckError(Exception):
    pass


@contextmanager
def tasks_run_at_once() -> Iterator[None]:
    conf = current_app.conf
    before = conf.task_always_eager
    conf.update(CELERY_TASK_ALWAYS_EAGER=True)
    try:
        yield
    finally:
        conf.update(CELERY_TASK_ALWAYS_EAGER=before)


def open_with_bots(entrants: int, **settings: Any) -> Event:
    event = editing.publish(editing.create(**settings).pk)
    with changing(event.pk) as event:
        bots.fill(event, entrants)
    return event


def play_until(event: Event, clock: ManualClock, done: Callable[[], bool] | None = None) -> None:
    """Jump from one due time to the next, until `done` or the event's end."""
    while True:
        event.refresh_from_db()
        if event.has_ended or (done and done()):
            return
        tables = Table.objects.filter(match__round__bracket=event.bracket_id, finished_at=None)
        if error := event.error or tables.exclude(error="").values_list("error", flat=True).first():
            raise StuckError(error)
        gathering = tables.filter(status=Table.Status.GATHERING, deadline__lt=clock.now)
        times = [
            event.due_at,
            gathering.aggregate(at=Min("starts_by"))["at"],
            tables.exclude(pk__in=gathering).aggregate(at=Min("deadline"))["at"],
        ]
        due = min(filter(None, times), default=None)
        if due is None and not tables.exists() and event.pk not in lifecycle.due_events():
            raise StuckError("Nothing is due, and the event has not ended.")
        clock.now = max(clock.now, due or clock.now)
        clock.advance(0.001)
        sweep_tables()
        if event.pk in lifecycle.due_events():  # Other events keep to the real clock.
            tasks.advance_event(event.pk)


def outcome(event: Event) -> dict[str, Any]:
    """What `manage.py simulate --json` prints."""
    entries = event.entries.select_related("user").order_by("place", "position")
    names = dict(event.bracket.entrants.values_list("number", "user__name"))
    deals = Move.objects.filter(
        table__match__round__bracket=event.bracket_id, order__startswith="hand"
    )
    return {
        "pool": sum(entry.prize for entry in entries),
        "hands": deals.count(),
        "standings": [
            {"player": entry.user.name, "place": entry.place, "prize": entry.prize}
            for entry in entries
        ],
        "draws": [
            {
                "round": draw.round.name,
                "tickets": {names[holder.id]: holder.tickets for holder in draws.holders(draw)},
                "winners": [names[ticket.id] for ticket in draws.winners(draw)],
            }
            for draw in event.bracket.draws.select_related("round")
        ],
    }
