"""What keeps a long-running process going."""

import resource
from datetime import UTC, datetime, timedelta

import pytest
from celery import Celery
from celery.beat import Scheduler
from django.contrib.sessions.models import Session
from django.utils import timezone

from config import celery_app, server

UNLIMITED = 2**63 - 1


@pytest.mark.parametrize("day", [(2030, 10, 27), (2030, 3, 31)])
def test_sweeps_keep_their_pace_as_the_clocks_change(settings, day):
    settings.TIME_ZONE = "Europe/London"
    app = Celery(set_as_current=False, fixups=[])
    app.config_from_object(settings, namespace="CELERY")
    now = datetime(*day, 0, 59, 58, tzinfo=UTC)
    app.now = lambda: now.astimezone(app.timezone)
    entry = Scheduler(app).schedule["tables.tasks.sweep_tables"]
    for _ in range(4):
        assert entry.is_due() == (False, 1)
        now += timedelta(seconds=1)
        assert entry.is_due().is_due
        entry = next(entry)


def test_beat_clears_expired_sessions(db, settings):
    for key, days in (("expired", -1), ("alive", 1)):
        Session.objects.create(pk=key, expire_date=timezone.now() + timedelta(days))
    celery_app.loader.import_default_modules()
    for name in settings.CELERY_BEAT_SCHEDULE:
        celery_app.tasks[name]()
    assert [session.pk for session in Session.objects.all()] == ["alive"]


@pytest.mark.parametrize(
    ("present", "ceiling", "granted", "reached"),
    [
        (1024, 524_288, 524_288, 524_288),
        (256, UNLIMITED, 61_440, 24_576),
        (256, UNLIMITED, 10_240, 10_240),
        (30_000, UNLIMITED, 61_440, 30_000),
    ],
)
def test_the_open_file_limit_rises_as_far_as_the_system_grants(
    monkeypatch, present, ceiling, granted, reached
):
    limits = [(present, ceiling)]

    def set_limit(kind, limit):
        if limit[0] > granted:
            raise ValueError("current limit exceeds maximum limit")
        limits.append(limit)

    monkeypatch.setattr(resource, "getrlimit", lambda kind: limits[-1])
    monkeypatch.setattr(resource, "setrlimit", set_limit)
    server.raise_open_file_limit()
    assert limits[-1] == (reached, ceiling)
