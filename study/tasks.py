from celery import current_app, shared_task

from study.jobs import working
from study.jobs.supervising import supervisor
from study.models import Job, Review


@shared_task
def start_jobs() -> None:
    # Where tasks run on the spot there is no worker, and `working.work_off` stands in for it.
    if not current_app.conf.task_always_eager:
        supervisor.call()


@shared_task
def sweep_jobs() -> None:
    working.tidy()
    if Job.objects.filter(status__in=Job.UNFINISHED).exists():
        start_jobs()
    else:
        supervisor.rest()


@shared_task
def clear_reviews() -> None:
    """Once a practice table has gone, only its owner's totals are of use."""
    orphans = Review.objects.filter(seat=None, details__isnull=False)
    if orphans.exists():
        orphans.filter(practice_owner=None).delete()
        orphans.update(details=None)


# Asking for a job starts one of the tasks above, so these import what asks only when they run.
@shared_task
def sweep_chances() -> None:
    from study.outlooks import keeping

    keeping.sweep()


@shared_task
def gather_puzzles() -> None:
    from study.puzzles import gathering

    gathering.search_latest_table()
