"""The queue: sharing, priorities, limits, expiry and crashes."""

from types import SimpleNamespace

import pytest
from django.contrib.auth.models import AnonymousUser

from core.errors import NotAllowedError
from study import tasks
from study.jobs import analyst, asking, working
from study.jobs.kinds import KINDS, Kind
from study.models import Job

pytestmark = pytest.mark.usefixtures("db", "clock")

calls = []


def echo(value):
    calls.append(value)
    return 1 / value


@pytest.fixture(autouse=True)
def _kinds(monkeypatch):
    calls.clear()
    for priority in Job.Priority:
        kind = Kind(f"{__name__}.echo", priority, per_hour=6, keep_seconds=100)
        monkeypatch.setitem(KINDS, priority.name, kind)


def ask(value, asker=asking.SITE, kind="PAGE"):
    return asking.ask(kind, {"value": value}, asker)


def visitor(rf, address):
    request = rf.get("/", REMOTE_ADDR=address)
    request.user = AnonymousUser()
    return asking.asker_of(request)


def test_a_repeat_shares_the_answer_until_it_expires(client, clock):
    job = ask(4, "user:1")
    assert ask(4, "user:2") == job
    url = f"/analysis/jobs/{job.key}/"
    assert client.get(url).json()["status"] == "waiting"
    working.work_off()
    assert (ask(4).answer, client.get(url).json()["answer"], calls) == (0.25, 0.25, [4])
    clock.advance(100)
    assert client.get(url).status_code == 404
    assert not ask(4).is_done
    clock.advance(asking.WAIT_SECONDS[Job.Priority.PAGE])
    tasks.sweep_jobs()
    assert (working.work_off(), Job.objects.count()) == (0, 0)


def test_the_most_urgent_goes_first_and_each_end_is_announced():
    told = []

    def hear(job, **signal):
        told.append(job.answer)

    working.finished.connect(hear)
    ask(1, kind="LONG")
    assert asking.jobs_ahead(ask(2, kind="LONG")) == 1
    ask(4, kind="PAGE")
    ask(5, kind="TABLE")
    ask(10, kind="TABLE")  # Of these, the newest is the likeliest to be still wanted.
    working.work_off()
    working.finished.disconnect(hear)
    assert told == [0.1, 0.2, 0.25, 1, 0.5]


def test_a_job_that_began_at_the_last_moment_does_not_expire_while_it_runs(clock):
    job = ask(1)
    clock.advance(asking.WAIT_SECONDS[job.priority] - 1)
    taken = working.take("here")
    for _ in range(2):
        clock.advance(working.HOLD_SECONDS - 1)
        assert (ask(1), ask(1).status) == (job, "running")
        working.hold(taken)


def test_a_user_has_only_so_many_under_way_and_so_many_an_hour(clock):
    for value in (1, 2, 3):
        ask(value, "user:1")
    with pytest.raises(asking.QueueFullError, match="3 analyses under way"):
        ask(4, "user:1")
    ask(3, "user:1")
    ask(9, "user:2")
    for value in (4, 5, 6):
        working.work_off()
        ask(value, "user:1")
    with pytest.raises(asking.QueueFullError, match="6 of these an hour"):
        ask(7, "user:1")
    clock.advance(3600)
    assert ask(7, "user:1").status == "waiting"


def test_visitors_count_by_network_and_cannot_fill_the_queue(rf):
    ask(1, visitor(rf, "2001:db8::1"))
    ask(2, visitor(rf, "2001:db8::2"))
    with pytest.raises(asking.QueueFullError, match="2 analyses under way"):
        ask(3, visitor(rf, "2001:db8::3"))
    for number in range(3, asking.MOST_FOR_ALL_VISITORS + 1):
        ask(number, visitor(rf, f"::ffff:192.0.2.{number}"))
    with pytest.raises(asking.QueueFullError, match="a lot to analyse"):
        ask(99, visitor(rf, "192.0.2.99"))
    assert ask(99, "user:1").status == "waiting"
    assert not Job.objects.filter(asker__contains="192.0").exists()


def test_a_full_lane_refuses_even_the_site_and_leaves_the_others_open():
    for value in range(asking.MOST_IN_ALL[Job.Priority.LONG]):
        ask(value, kind="LONG")
    with pytest.raises(asking.QueueFullError):
        ask(-1, kind="LONG")
    assert ask(-1, kind="TABLE").status == "waiting"


@pytest.mark.parametrize("value", [float("nan"), "\0", "\ud800", "x" * 200_001], ids=range(4))
def test_what_cannot_be_stored_is_refused(value):
    with pytest.raises(NotAllowedError, match=r"cannot be stored|200 KB"):
        ask(value)


def test_bad_input_fails_with_its_cause_and_a_fault_without_it(clock, monkeypatch):
    monkeypatch.setitem(KINDS, "script", Kind("blackjack.scripts.reading.read_script", 1, 1))
    bad = asking.ask("script", {"data": []})
    ask(0)
    working.work_off()
    assert asking.find(bad.key).error == "script: must be a JSON object"
    assert ask(0).error == working.BROKEN
    clock.advance(working.KEEP_FAILED_SECONDS)
    assert ask(0).status == "waiting"


def test_a_dead_processs_job_is_tried_again_but_not_for_ever(clock):
    job = ask(1)
    for _ in range(working.MOST_TRIES):
        taken = working.take("gone")
        assert (taken, working.take("another")) == (job, None)
        clock.advance(working.HOLD_SECONDS - 1)
        working.hold(taken)
        clock.advance(working.HOLD_SECONDS - 1)
        tasks.sweep_jobs()
        assert ask(1).status == "running"
        clock.advance(1)
        tasks.sweep_jobs()
    working.run(taken)  # It was only slow, and has lost its claim.
    assert (ask(1).status, ask(1).answer) == ("failed", None)


def test_a_job_that_is_stuck_runs_out_of_time_though_it_uses_no_processor(monkeypatch, tmp_path):
    monkeypatch.setattr(analyst.os, "_exit", (exits := []).append)
    stuck, innocent = ask(1), ask(2, kind="LONG")
    with (tmp_path / "answers").open("wb") as answers:
        lane = analyst.Lane(stuck.priority, "here", [], answers)
        lane.job, _ = working.take("here"), working.take("here")
        looks = 0
        while not exits and (looks := looks + 1) < 500:
            lane.look(0, renew=False)
    assert looks == pytest.approx(20 * KINDS["PAGE"].seconds, abs=1)
    assert (tmp_path / "answers").read_text() == f"{stuck.pk}\n"
    assert ask(1).error == working.TOO_LONG
    innocent.refresh_from_db()
    assert (innocent.status, innocent.tries) == ("waiting", 0)


def test_a_long_job_gets_a_turn_however_busy_the_others_are(monkeypatch):
    now, waits = [100], []
    monkeypatch.setattr(analyst, "time", SimpleNamespace(monotonic=lambda: now[0]))
    never_idle = SimpleNamespace(idle=SimpleNamespace(wait=waits.append))
    lane = analyst.Lane(Job.Priority.LONG, "here", [never_idle], None)
    for _ in range(2):
        for _ in range(50):
            lane.give_way()
        now[0] += analyst.TURN_SECONDS
    assert waits == [analyst.GIVE_WAY_SECONDS] * 2
