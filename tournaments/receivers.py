"""What this app does when the apps below it signal or ask."""

from typing import Any

from django.db.models import Q

from accounts import hooks
from accounts.models import User
from bracket.rounds import leaving
from core.background import nudge
from core.errors import NotAllowedError
from tables.signals import table_finished
from tournaments import tasks
from tournaments.entries import entering
from tournaments.models import Entry, Event
from tournaments.running.locking import changing


def connect() -> None:
    table_finished.connect(_take_in_result)
    hooks.barred.connect(_leave_events)
    hooks.closing_checks.append(_check_no_open_entries)
    hooks.data_sections["entries"] = _entries_as_data


def _take_in_result(table_id: int, **signal: Any) -> None:
    owners = Event.objects.filter(bracket__rounds__matches__table=table_id)
    for event_id in owners.values_list("pk", flat=True):
        nudge(tasks.advance_event, event_id)


def _leave_events(user: User, **signal: Any) -> None:
    """Somebody banned or self-excluded is refunded if the field is still open, else a no-show."""
    active = user.entries.filter(status__in=Entry.ACTIVE, event__ended_at=None)
    for entry_id, event_id in active.order_by("event").values_list("pk", "event"):
        with changing(event_id) as event:
            if entrant := event.bracket.entrants.filter(user=user).first():
                leaving.withdraw(entrant)
            elif entry := active.filter(pk=entry_id).first():  # Unless it has just ended.
                entering.release(
                    event, entry, Entry.Status.WITHDRAWN, f"Withdrawn from {event.name}"
                )


def _check_no_open_entries(user: User) -> None:
    unsettled = Q(event__ended_at=None) | Q(event__due_at__isnull=False)  # Refunds may be due.
    if entry := user.entries.filter(unsettled, status__in=Entry.ACTIVE).first():
        raise NotAllowedError(
            f"You are in {entry.event.name}. Withdraw, or wait until it has ended."
        )


def _entries_as_data(user: User) -> object:
    return [
        {
            "event": entry.event.name,
            "status": entry.status,
            "joined_at": entry.joined_at.isoformat(),
            "random_value": entry.value,
            "place": entry.final_place,
            "prize": entry.prize,
        }
        for entry in user.entries.select_related("event", "entrant").order_by("pk")
    ]
