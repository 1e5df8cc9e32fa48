from celery import shared_task

from config import backups


@shared_task
def keep_daily_backup() -> None:
    backups.keep_daily()
