import threading

import pytest
from django.db import OperationalError

from config import celery_app, health
from config.local_services import free_port
from tests.support.tables import begin, make_table


@pytest.fixture
def swept(transactional_db, clock):
    celery_app.loader.import_default_modules()
    for name in health.SWEEPS:
        celery_app.tasks[name].work()


def failing(client):
    response = client.get("/healthz")
    problems = {name: state for name, state in response.json().items() if state != "ok"}
    assert response.status_code == (503 if problems else 200)
    return problems


def test_health_notices_either_sweep_stopping(swept, client, clock):
    assert failing(client) == {}
    clock.advance(health.SWEEP_SILENCE_SECONDS)
    celery_app.tasks[health.SWEEPS[0]].work()
    assert failing(client) == {"sweep": "stopped"}


def test_a_sweep_that_cannot_reach_the_database_does_not_count(swept, client, clock, monkeypatch):
    def away():
        raise OperationalError("gone")

    monkeypatch.setattr("tables.sweep.sweep", away)
    clock.advance(health.SWEEP_SILENCE_SECONDS)
    for name in health.SWEEPS:
        celery_app.tasks[name].work()
    assert failing(client) == {"sweep": "stopped"}


def test_health_notices_workers_with_another_key(swept, client, settings):
    settings.SECRET_KEY = "another"
    assert failing(client) == {"sweep": "the workers have another secret key"}


def test_health_names_a_dead_broker_but_not_its_password(swept, client, settings, monkeypatch):
    settings.REDIS_URL = f"redis://:sesame@127.0.0.1:{free_port()}/0"
    monkeypatch.setitem(settings.CACHES["default"], "OPTIONS", {})
    assert failing(client) == {"broker": "unreachable"}


def test_health_answers_while_the_database_hangs(swept, client, monkeypatch):
    release = threading.Event()
    monkeypatch.setitem(health._CHECKS, "database", release.wait)
    monkeypatch.setattr(health, "PATIENCE_SECONDS", 0.5)
    try:
        assert failing(client)["database"] == "unreachable"
    finally:
        release.set()
        health._latest["database"].result()


def test_metrics_need_their_token(db, client, settings):
    assert client.get("/metrics").status_code == 404
    settings.CUTCARD_METRICS_TOKEN = "sesame"
    assert client.get("/metrics", headers={"Authorization": "Bearer é"}).status_code == 401
    begin(make_table(bots=2))
    text = client.get("/metrics", headers={"Authorization": "Bearer sesame"}).text
    assert "cutcard_tables_playing 1.0" in text
    assert "cutcard_move_seconds_bucket" in text


def test_a_slow_task_is_not_joined_by_its_twins(transactional_db, monkeypatch):
    started, release, calls = threading.Event(), threading.Event(), []

    def advance(event_id):
        calls.append(event_id)
        if len(calls) == 1:
            started.set()
            release.wait(30)

    monkeypatch.setattr("tournaments.running.lifecycle.advance_or_mark_stuck", advance)
    celery_app.loader.import_default_modules()
    task = celery_app.tasks["tournaments.tasks.advance_event"]
    slow = threading.Thread(target=task.work, args=[1])
    slow.start()
    started.wait(30)
    task.work(1)
    task.work(2)
    release.set()
    slow.join()
    task.work(1)
    assert calls == [1, 2, 1]
