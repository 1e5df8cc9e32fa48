from celery import shared_task

from core.background import nudge
from tournaments.outbox import mail
from tournaments.running import lifecycle


@shared_task
def advance_event(event_id: int) -> None:
    lifecycle.advance_or_mark_stuck(event_id)


@shared_task
def sweep_events() -> None:
    # A task each, so that a large event's seating holds up no other.
    for event_id in lifecycle.due_events():
        nudge(advance_event, event_id)


@shared_task
def sweep_mail() -> None:
    mail.send_due()
