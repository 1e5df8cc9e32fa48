"""Making the event that a filled-in template describes."""

from django.db import transaction

from accounts.models import User
from core.errors import NotAllowedError
from tournaments.events import editing, files
from tournaments.models import Event


@transaction.atomic
def start(event: Event, *, by: User, publish: bool) -> Event:
    """A second press gives the event of the first."""
    User.objects.select_for_update(no_key=True).get(pk=by.pk)
    twins = Event.objects.filter(name=event.name, starts_at=event.starts_at, ended_at=None)
    if (stored := twins.last()) is None:
        event.director = by
        stored = editing.save_new(event)
    elif files.write(stored) != files.write(event):
        raise NotAllowedError(
            "An event with other settings has this name and start already. "
            "Change either, or change that event under its Settings."
        )
    return editing.publish(stored.pk, by) if publish else stored
