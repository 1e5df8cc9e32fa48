import pytest

from study.jobs import working
from study.tasks import start_jobs


@pytest.fixture
def jobs_at_once(monkeypatch):
    """Each job is run as soon as it is committed. The row that `ask` returned is then stale."""
    monkeypatch.setattr(start_jobs, "delay", working.work_off)
