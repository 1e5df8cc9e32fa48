from celery import shared_task

from core.background import nudge
from tournaments.outbox import mail
from tournaments.outbox.webhooks import sending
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


@shared_task
def sweep_webhooks() -> None:
    """Apart from mail, so that a slow receiver holds up none."""
    sending.send_due()


@shared_task
def clear_old_webhook_letters() -> None:
    sending.clear_old()
