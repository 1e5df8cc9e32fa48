"""Putting a question, within the queue's limits (docs/limits.md)."""

import json
from collections.abc import Mapping
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from django.db import transaction
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from core import clock, throttle
from core.background import nudge
from core.errors import NotAllowedError
from study import tasks
from study.jobs.kinds import KINDS
from study.models import Job

SITE = ""
_VISITOR = "visitor:"

MOST_ARGUMENT_BYTES = 200_000
# Unfinished jobs of one priority.
MOST_IN_ALL = {Job.Priority.TABLE: 200, Job.Priority.PAGE: 60, Job.Priority.LONG: 40}
MOST_FOR_A_USER = 3
MOST_FOR_A_VISITOR = 2
MOST_FOR_ALL_VISITORS = 10
VISITORS_SHARE = 1 / 3  # Of a user's jobs an hour.
# By then nobody is waiting for the answer.
WAIT_SECONDS = {Job.Priority.TABLE: 10, Job.Priority.PAGE: 300, Job.Priority.LONG: 3600}


class QueueFullError(NotAllowedError):
    pass


def asker_of(request: HttpRequest) -> str:
    """Whose limits a request counts against: its user's, or else its address's."""
    if request.user.pk is not None:
        return f"user:{request.user.pk}"
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return _VISITOR
    if isinstance(address, IPv6Address):  # One home has a whole network of these.
        return _VISITOR + _digest(address.ipv4_mapped or ip_network((address, 64), False))[:24]
    return _VISITOR + _digest(address)[:24]


def key_of(kind: str, arguments: Mapping[str, Any]) -> str:
    """Signed, so that nobody can try out a hidden value by asking whether its job exists."""
    return _digest(json.dumps([kind, arguments], sort_keys=True))


def find(key: str) -> Job | None:
    return Job.objects.filter(key=key, expires_at__gt=clock.now()).defer("arguments").first()


def ask(kind: str, arguments: Mapping[str, Any], asker: str = SITE) -> Job:
    """The job for this question, which may be done already. Only a new one counts as asked."""
    key, priority = key_of(kind, arguments), KINDS[kind].priority
    if job := find(key):
        return job
    _check_arguments(arguments)
    _check_limits(kind, asker)
    fields = {"kind": kind, "arguments": arguments, "priority": priority, "asker": asker}
    with transaction.atomic():
        Job.objects.filter(key=key, expires_at__lte=clock.now()).delete()
        job, _ = Job.objects.get_or_create(
            fields | {"expires_at": clock.after(WAIT_SECONDS[priority])}, key=key
        )
        nudge(tasks.start_jobs)
    return job


def jobs_ahead(job: Job) -> int:
    if job.status != Job.Status.WAITING:
        return 0
    return Job.objects.filter(
        status__in=Job.UNFINISHED, priority=job.priority, pk__lt=job.pk
    ).count()


def _digest(text: object) -> str:
    return salted_hmac("study.jobs", str(text), algorithm="sha256").hexdigest()


def _check_arguments(arguments: Mapping[str, Any]) -> None:
    try:
        text = json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        raise NotAllowedError("This has a number or a character that cannot be stored.") from None
    if rb"\u0000" in text:
        raise NotAllowedError("This has a character that cannot be stored.")
    if len(text) > MOST_ARGUMENT_BYTES:
        raise NotAllowedError(f"At most {MOST_ARGUMENT_BYTES // 1000} KB can be analysed at once.")


def _check_limits(kind: str, asker: str) -> None:
    priority, per_hour = KINDS[kind].priority, KINDS[kind].per_hour
    unfinished = Job.objects.filter(status__in=Job.UNFINISHED, priority=priority)
    askers = list(unfinished.filter(expires_at__gt=clock.now()).values_list("asker", flat=True))
    is_visitor = asker.startswith(_VISITOR)
    visitors = sum(one.startswith(_VISITOR) for one in askers)
    if len(askers) >= MOST_IN_ALL[priority] or (is_visitor and visitors >= MOST_FOR_ALL_VISITORS):
        raise QueueFullError("The site has a lot to analyse just now. Try again in a minute.")
    if asker == SITE:
        return
    most = MOST_FOR_A_VISITOR if is_visitor else MOST_FOR_A_USER
    if askers.count(asker) >= most:
        raise QueueFullError(f"You have {most} analyses under way. Wait for one to finish.")
    times = max(1, round(per_hour * VISITORS_SHARE)) if is_visitor else per_hour
    if not throttle.allow(f"study:{kind}:{asker}", times=times, seconds=3600):
        advice = "Sign in for more." if is_visitor else "Try again later."
        raise QueueFullError(f"You can ask for {times} of these an hour. {advice}")
