import pytest

from study.jobs import asking, working

pytestmark = pytest.mark.django_db


def test_bad_input_fails_with_its_cause(client):
    job = asking.ask("analyse", {"script": []})
    assert working.work_off() == 1
    state = client.get(f"/analysis/jobs/{job.key}/").json()
    assert (state["status"], "script" in state["error"]) == ("failed", True)
