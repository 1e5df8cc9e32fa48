from celery import shared_task

from tables import sweep


@shared_task
def sweep_tables() -> None:
    sweep.sweep()
