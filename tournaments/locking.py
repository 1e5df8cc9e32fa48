"""Whatever changes an event, its entries or its bracket does so under the event's lock."""

from collections.abc import Iterator
from contextlib import contextmanager

from celery import current_app
from django.db import transaction

from core.background import nudge
from core.pages import refresh_pages
from tournaments import timetable
from tournaments.models import Event

LOBBY_PAGE = "lobby"


def lock(event_id: int) -> Event:
    events = Event.objects.select_related("bracket")
    return events.select_for_update(of=["self"], no_key=True).get(pk=event_id)


@contextmanager
def changing(event_id: int) -> Iterator[Event]:
    """The event, fresh and locked. It is then saved with its next due time, and pages update."""
    with transaction.atomic():
        event = lock(event_id)
        yield event
        event.due_at = timetable.next_due(event)
        event.save()
        if timetable.has_come(event.due_at):
            # By name, because the task's module imports this one.
            nudge(current_app.tasks["tournaments.tasks.advance_event"], event.pk)
        refresh_pages(event.page)
        if not event.private:
            refresh_pages(LOBBY_PAGE)
