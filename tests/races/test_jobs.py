from functools import partial

import pytest
from django.db.models import QuerySet

from study.jobs import asking, working
from study.models import Job
from tests.support.races import at_once, meeting_after

pytestmark = pytest.mark.django_db(transaction=True)


def ask(number=1):
    return asking.ask("review", {"seat_id": number})


def test_two_who_ask_the_same_thing_share_one_job(monkeypatch):
    monkeypatch.setattr(asking, "find", meeting_after(asking.find))
    assert at_once(ask, ask) == [Job.objects.get()] * 2


def test_two_workers_who_see_the_same_job_take_one_each(monkeypatch):
    jobs, seen, first = {ask(1), ask(2)}, [], QuerySet.first

    def look(waiting):
        seen.append(job := first(waiting))
        return job

    monkeypatch.setattr(QuerySet, "first", meeting_after(look))
    assert set(at_once(partial(working.take, "one"), partial(working.take, "other"))) == jobs
    assert seen[0] == seen[1]
    assert sorted(Job.objects.values_list("holder", "tries")) == [("one", 1), ("other", 1)]
