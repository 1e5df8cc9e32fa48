"""The real analysis process."""

import os
import subprocess
import sys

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
    found = wait_until(asking.ask("describe", {}), status="done").answer
    assert found == {"pid": supervisor.process.pid, "nice": min(19, os.nice(0) + 15), "numpy": True}
    wait_for(lambda: told == ["describe"], "word of it")
    working.finished.disconnect(hear)

    assert wait_until(asking.ask("spin", {}), status="failed").error == working.TOO_LONG
    wait_until(long, status="running", tries=2)
    second = supervisor.process
    assert second.pid != found["pid"]

    supervisor.stop()
    assert second.wait(30) == 0
    long.refresh_from_db()
    assert long.status == "waiting"


def test_a_web_process_never_loads_numpy():
    code = (
        "import sys, config.asgi; from config import celery_app; from django.urls import reverse;"
        "from django.template import engines; engines['django']; reverse('admin:index');"
        "celery_app.loader.import_default_modules(); sys.exit('numpy' in sys.modules)"
    )
    variables = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    assert subprocess.run([sys.executable, "-c", code], env=variables).returncode == 0
