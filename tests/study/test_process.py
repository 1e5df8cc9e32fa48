"""The real analysis process."""

import os
import subprocess
import sys
import uuid
from types import SimpleNamespace

import pytest
from django.db import connection

from study.jobs import asking, supervising, working
from study.jobs.kinds import KINDS
from tests.study.trial_app import kinds
from tests.support.waiting import wait_for

pytestmark = pytest.mark.sqlite


@pytest.fixture
def supervisor(transactional_db, monkeypatch):
    for name, kind in kinds().items():
        monkeypatch.setitem(KINDS, name, kind)
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.study.trial_jobs")
    monkeypatch.setenv("TRIAL_DATABASE", str(connection.settings_dict["NAME"]))
    monkeypatch.setattr(supervising, "RESTART_SECONDS", 0)
    monkeypatch.setattr(supervising, "NICENESS", 1)  # Or other tests would leave it no time.
    yield (made := supervising.Supervisor())
    if process := made.process:
        process.kill()
        wait_for(lambda: made.process is None, "the process's end")


def test_it_serves_urgent_jobs_meanwhile_survives_faults_and_ends_with_its_parent(
    supervisor, tmp_path
):
    def wait_until(job, **wanted):
        def is_so():
            supervisor.call()  # As the sweep does.
            job.refresh_from_db()
            return all(getattr(job, name) == value for name, value in wanted.items())

        wait_for(is_so, f"{job} to have {wanted}")
        return job

    told = []

    def hear(job, **signal):
        told.append(job.kind)

    working.finished.connect(hear)
    long = wait_until(asking.ask("linger", {"until": str(tmp_path / "go")}), percent=50)
    wait_for(lambda: supervisor._heard_at > supervisor._may_start_at, "a sign of life")
    found = wait_until(asking.ask("describe", {}), status="done").answer
    assert found == {"pid": supervisor.process.pid, "nice": min(19, os.nice(0) + 1), "numpy": True}
    wait_for(lambda: told == ["describe"], "word of it")
    working.finished.disconnect(hear)

    first = supervisor.process
    assert wait_until(asking.ask("spin", {}), status="failed").error == working.TOO_LONG
    assert first.wait(30) == 0
    wait_until(long, status="running", tries=1)
    second = supervisor.process
    assert second.pid != found["pid"]

    supervisor.stop()
    assert second.wait(30) == 0
    long.refresh_from_db()
    assert (long.status, long.tries) == ("waiting", 0)


def test_one_that_falls_silent_is_replaced_and_its_job_tried_again(supervisor, monkeypatch):
    start, mute = subprocess.Popen, [sys.executable, "-Sc", "import sys; sys.stdin.read()"]
    monkeypatch.setattr(subprocess, "Popen", lambda _, **pipes: start(mute, **pipes))
    monkeypatch.setattr(supervising.uuid, "uuid4", lambda: uuid.UUID(int=0))
    now = 0
    monkeypatch.setattr(supervising, "time", SimpleNamespace(monotonic=lambda: now))
    supervisor.call()
    first, job = supervisor.process, asking.ask("describe", {})
    working.take("0" * 32)
    now += supervising.HUNG_SECONDS
    supervisor.call()
    assert first.poll() is None
    now += 1
    supervisor.call()
    wait_for(lambda: supervisor.process is None, "its end")
    assert working.take("another") == job
    supervisor.call()
    assert supervisor.process is None
    now += supervising.AFTER_A_CRASH_SECONDS
    supervisor.call()
    assert supervisor.process.pid != first.pid


def test_a_web_process_never_loads_numpy():
    code = (
        "import sys, config.asgi; from config import celery_app; from django.urls import reverse;"
        "from django.template import engines; engines['django']; reverse('admin:index');"
        "import study.outlooks.keeping, study.puzzles.gathering;"
        "celery_app.loader.import_default_modules(); sys.exit('numpy' in sys.modules)"
    )
    variables = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    assert subprocess.run([sys.executable, "-c", code], env=variables).returncode == 0
