"""A job's life in the database: taken, held, answered, or given back after a crash."""

import logging
from collections.abc import Callable
from typing import Any

from django.db.models import Case, F, QuerySet, When
from django.db.models.functions import Greatest
from django.dispatch import Signal
from django.utils.module_loading import import_string

from blackjack.scripts.reading import ScriptError
from core import clock
from core.database import AWAY
from core.errors import NotAllowedError
from study.jobs.kinds import KINDS
from study.models import Job

logger = logging.getLogger(__name__)

HOLD_SECONDS = 30
MOST_TRIES = 3  # So that a job which kills its process cannot do so for ever.
KEEP_FAILED_SECONDS = 60
BROKEN = "The analysis failed. Try again in a minute."
TOO_LONG = "This takes too long to analyse."

# Sent with `job`, done or failed, in a process that may use topics and tasks. A crash can lose it.
finished = Signal()

# A table waits only seconds. Oldest first, a backlog would make every one of their answers late.
_IN_TURN = ("priority", Case(When(priority=Job.Priority.TABLE, then="pk")).desc(), "pk")


def take(holder: str, priority: int | None = None) -> Job | None:
    waiting = Job.objects.filter(status=Job.Status.WAITING, expires_at__gt=clock.now())
    if priority is not None:
        waiting = waiting.filter(priority=priority)
    while job := waiting.order_by(*_IN_TURN).first():
        job.status, job.holder = Job.Status.RUNNING, holder
        claim = {"status": job.status, "holder": holder, "tries": F("tries") + 1}
        if waiting.filter(pk=job.pk).update(**claim, **_held_for_a_while()):
            return job
    return None


def hold(job: Job) -> None:
    """Stores its progress too."""
    _still_held(job).update(percent=job.percent, **_held_for_a_while())


def _held_for_a_while() -> dict[str, Any]:
    """A job does not expire while it runs, however long it has waited."""
    until = clock.after(HOLD_SECONDS)
    return {"held_until": until, "expires_at": Greatest("expires_at", until)}


def run(job: Job, between_steps: Callable[[], object] = lambda: None) -> None:
    def progress(done: int, total: int) -> None:
        job.percent = min(99, 100 * done // max(total, 1))
        between_steps()

    try:
        kind = KINDS[job.kind]
        extra = {"progress": progress} if kind.reports_progress else {}
        answer = import_string(kind.function)(**job.arguments, **extra)
        _end(_still_held(job), Job.Status.DONE, kind.keep_seconds, answer=answer, percent=100)
    except (ScriptError, NotAllowedError) as error:
        fail(job, str(error))
    except AWAY:
        raise  # Its hold runs out, and it is tried again.
    except Exception:
        logger.exception("%s failed", job)
        fail(job, BROKEN)


def fail(job: Job, error: str) -> None:
    _end(_still_held(job), Job.Status.FAILED, KEEP_FAILED_SECONDS, error=error[:300])


def put_down(holder: str) -> None:
    """The jobs of a process that is about to end, through no fault of theirs."""
    _wait_again(Job.objects.filter(status=Job.Status.RUNNING, holder=holder), tries=F("tries") - 1)


def give_back(holder: str) -> None:
    """The jobs of a process that has died."""
    _give_back(Job.objects.filter(status=Job.Status.RUNNING, holder=holder))


def tidy() -> None:
    """It writes only if there is something to do, since writers hold up moves."""
    _give_back(Job.objects.filter(status=Job.Status.RUNNING, held_until__lte=clock.now()))
    expired = Job.objects.filter(expires_at__lte=clock.now()).exclude(status=Job.Status.RUNNING)
    if keys := list(expired.values_list("pk", flat=True)[:500]):
        expired.filter(pk__in=keys).delete()


def announce(job_id: int) -> None:
    if job := Job.objects.filter(pk=job_id).exclude(status__in=Job.UNFINISHED).first():
        finished.send(Job, job=job)


def work_off() -> int:
    """Runs every waiting job here and now, with no time limit. For tests and simulations."""
    count = 0
    while job := take("here"):
        run(job)
        announce(job.pk)
        count += 1
    return count


def _still_held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, status=Job.Status.RUNNING, holder=job.holder)


def _end(jobs: QuerySet[Job], status: str, keep_seconds: int, **fields: Any) -> None:
    jobs.update(status=status, asker="", expires_at=clock.after(keep_seconds), **fields)


def _give_back(jobs: QuerySet[Job]) -> None:
    if jobs.exists():
        hopeless = jobs.filter(tries__gte=MOST_TRIES)
        _end(hopeless, Job.Status.FAILED, KEEP_FAILED_SECONDS, error=BROKEN)
        _wait_again(jobs)


def _wait_again(jobs: QuerySet[Job], **fields: Any) -> None:
    jobs.update(status=Job.Status.WAITING, holder="", held_until=None, percent=0, **fields)
