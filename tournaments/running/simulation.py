"""Playing events through with bots and no waiting, by the real services and tasks."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import groupby
from typing import Any, Protocol

from celery import current_app
from django.db.models import Min

from blackjack.chips import as_number
from bracket.models import Round
from bracket.rounds import draws
from core import clock as site_clock
from core import entropy
from core.clock import ManualClock
from tables.models import Move, Table
from tables.tasks import sweep_tables
from tournaments import tasks
from tournaments.entries import bots
from tournaments.events import editing, targets, terms
from tournaments.models import Event, Item
from tournaments.money import prize_pool
from tournaments.running import lifecycle
from tournaments.running.locking import changing


class StuckError(Exception):
    pass


class People(Protocol):
    """Those whom an event waits for: its players, and in a room its staff."""

    def act(self, event: Event) -> bool:
        """Do what they would do now. False if there was nothing."""

    def next_at(self, event: Event, due: datetime | None) -> datetime | None:
        """When they next will, given when the event next acts by itself."""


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


def make_up_targets(event: Event) -> None:
    """A free event for each in which it gives seats. They use none of its random numbers."""
    with entropy.seeded(0):
        for slug in sorted(targets.slugs(event) - {event.slug}):
            far_off = site_clock.after(365 * 24 * 3600)
            made = editing.create(name=slug, slug=slug, format="cruise", starts_at=far_off)
            editing.publish(made.pk)


def play_until(
    event: Event,
    clock: ManualClock,
    done: Callable[[], bool] | None = None,
    people: People | None = None,
) -> None:
    """Jump from one due time to the next, until `done` or the event's end."""
    while True:
        event.refresh_from_db()
        if event.has_ended or (done and done()):
            return
        tables = Table.objects.filter(match__round__bracket=event.bracket_id, finished_at=None)
        if error := event.error or tables.exclude(error="").values_list("error", flat=True).first():
            raise StuckError(error)
        if people and people.act(event):
            continue
        gathering = tables.filter(status=Table.Status.GATHERING, deadline__lt=clock.now)
        times = [
            event.due_at,
            gathering.aggregate(at=Min("starts_by"))["at"],
            tables.exclude(pk__in=gathering).aggregate(at=Min("deadline"))["at"],
        ]
        due = min(filter(None, times), default=None)
        due = people.next_at(event, due) if people else due
        if due is None and not tables.exists() and event.pk not in lifecycle.due_events():
            raise StuckError("Nothing is due, and the event has not ended.")
        clock.now = max(clock.now, due or clock.now)
        clock.advance(0.001)
        sweep_tables()
        if event.pk in lifecycle.due_events():  # Other events keep to the real clock.
            tasks.advance_event(event.pk)


def outcome(event: Event, hands_in_the_room: int = 0) -> dict[str, Any]:
    """What `manage.py simulate --json` prints."""
    entries = terms.entered(event).select_related("user").order_by("place", "position")
    names = dict(event.bracket.entrants.values_list("number", "user__name"))
    deals = Move.objects.filter(
        table__match__round__bracket=event.bracket_id, order__startswith="hand"
    )
    items = defaultdict(list)
    for item in Item.objects.filter(entry__event=event):
        items[item.entry_id].append(item.description)
    return {
        "pool": prize_pool.pool(event),
        "hands": deals.count() + hands_in_the_room,
        "standings": [
            {
                "player": one.user.name,
                "place": one.place,
                "prize": one.prize,
                "items": items[one.pk],
            }
            for one in entries
        ],
        "draws": [
            {
                "round": draw.round.name,
                "tickets": {names[holder.id]: holder.tickets for holder in draws.holders(draw)},
                "winners": [names[ticket.id] for ticket in draws.winners(draw)],
            }
            for draw in event.bracket.draws.select_related("round").order_by("round__number")
        ],
        "attempts": terms.attempts_sold(event),
        "rounds": [
            {"name": round_.name, "tables": _tables(round_)}
            for round_ in event.bracket.rounds.all()
        ],
    }


def _tables(round_: Round) -> list[dict[str, Any]]:
    berths = round_.berths.filter(match__session__playoff=0)
    columns = (
        "match__session__number",
        "match__spot",
        "entrant__user__name",
        "half_chips",
        "place",
    )
    rows = berths.order_by("match__number", "seat").values_list(*columns)
    return [
        {
            "session": session,
            "table": table,
            "seats": [
                {"player": name, "chips": as_number(chips or 0), "place": place}
                for _, _, name, chips, place in seats
            ],
        }
        for (session, table), seats in groupby(rows, lambda row: row[:2])
    ]
