"""Whatever changes an event, its entries or its bracket does so under the event's lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy

from celery import current_app
from django.db import transaction

from core import rows
from core.background import nudge
from core.database import counting_writes
from core.realtime.pages import LOBBY, refresh_pages
from tournaments.models import Event
from tournaments.outbox.webhooks import tables as table_news
from tournaments.running import timetable

_WITH_THE_ROW = {"has_webhooks": "EXISTS (SELECT 1 FROM tournaments_webhook WHERE is_on)"}


def lock(event_id: int) -> Event:
    for event in rows.load(Event, "id = %s", event_id, lock=True, flags=_WITH_THE_ROW):
        return event
    raise Event.DoesNotExist(f"There is no event {event_id}.")


def _values(event: Event) -> dict[str, object]:
    """Lists and dictionaries are copied, since they may be changed in place."""
    values = {field.attname: getattr(event, field.attname) for field in Event._meta.concrete_fields}
    return {
        name: deepcopy(value) if isinstance(value, list | dict) else value
        for name, value in values.items()
    }


@contextmanager
def changing(event_id: int) -> Iterator[Event]:
    """The event, fresh and locked. It is then saved with its next due time.

    Pages update only if a row was written, so a repeated request refreshes nobody.
    """
    with transaction.atomic(), counting_writes() as written:
        event = lock(event_id)
        before = _values(event)
        with table_news.watching(event):
            yield event
        event.due_at = timetable.due_since(event)
        # An entry changes nothing in the row, and a queue of them is waiting for this lock.
        event.save(update_fields=[name for name in before if getattr(event, name) != before[name]])
        if timetable.has_come(event.due_at):
            # By name, because the task's module imports this one.
            nudge(current_app.tasks["tournaments.tasks.advance_event"], event.pk)
        if written and event.private and before["private"]:
            refresh_pages(event.page)
            refresh_pages(LOBBY, public=False)
        elif written:
            refresh_pages(event.page, LOBBY)
