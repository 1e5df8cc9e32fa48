from celery import shared_task

from tables import practice, sweep


@shared_task
def sweep_tables() -> None:
    sweep.sweep()


@shared_task
def clear_practice_tables() -> None:
    practice.clear_away()
