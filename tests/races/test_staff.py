from contextlib import suppress
from functools import partial

import pytest

from accounts import rights
from accounts.models import User
from core.errors import NotAllowedError
from tests.support.people import PASSWORD, make_user
from tournaments.staff import jobs, links, roles

pytestmark = pytest.mark.django_db(transaction=True)


def superuser(name):
    return make_user(name, staff=True, is_superuser=True)


def unless_refused(act, *arguments, **options):
    with suppress(NotAllowedError):
        act(*arguments, **options)


def test_an_invitation_admits_one_of_two(race, clock):
    roles.create_groups("default")
    links.invite(jobs.SCOREKEEPER, None, by=(root := superuser("Root")), key="page")
    link = links.find(links.token_for(root, "page"))
    calls = [partial(unless_refused, links.join, link, name, PASSWORD) for name in ("Sam", "Eve")]
    race.run(calls, checks=[(links, "check_works")])
    assert User.objects.filter(groups__name="Scorekeeper").count() == (1 if race.guarded else 2)


def test_two_superusers_do_not_remove_each_other(race, clock):
    pair = superuser("Ann"), superuser("Bo")
    calls = [partial(unless_refused, jobs.remove, one, by=by) for one, by in (pair, pair[::-1])]
    race.run(calls, checks=[(rights, "check_another_superuser")])
    assert User.objects.filter(is_superuser=True).count() == (1 if race.guarded else 0)
