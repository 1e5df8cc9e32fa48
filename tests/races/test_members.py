from contextlib import suppress
from functools import partial

import pytest
from django.contrib.admin.models import LogEntry

from core.errors import NotAllowedError
from tests.support.desk import member
from tests.tournaments.members.conftest import guest
from tournaments.members import merging, previews

pytestmark = pytest.mark.django_db(transaction=True)


def test_two_records_are_not_merged_into_each_other(race, clock):
    by, twins = member("Cashier"), (guest("Zoë Ray"), guest("Zoe Ray"))

    def merge(kept, duplicate, seal):
        with suppress(NotAllowedError):
            merging.merge(kept.pk, duplicate.pk, seal=seal, by=by)

    calls = [partial(merge, *pair, previews.of(*pair, by).seal) for pair in (twins, twins[::-1])]
    race.run(calls, checks=[(previews, "of")])
    merges = LogEntry.objects.filter(change_message__startswith="Merged").count()
    assert merges == (1 if race.guarded else 2)
