"""A player's page is fetched only when its stamp changes, so the stamp must miss nothing."""

import pytest

from bracket.models import Draw
from tests.support.events import enter_all, enter_bots, funded_users, make_event, play
from tests.support.readers import Reader
from tournaments.entries import entering
from tournaments.money import add_ons


def test_on_the_waitlist_and_off_it(transactional_db, clock):
    event, users = make_event(format="elimination", capacity=8), funded_users(5)
    enter_bots(event, 6)
    readers = [Reader(user, f"{event.get_absolute_url()}") for user in users[2:]]
    for step in (
        lambda: None,
        lambda: enter_all(event, users[:2]),
        lambda: entering.join_waitlist(event.pk, users[2]),
        lambda: entering.join_waitlist(event.pk, users[3]),
        lambda: entering.withdraw(event.pk, users[0]),
        lambda: entering.withdraw(event.pk, users[2]),
    ):
        step()
        for reader in readers:
            reader.look()
    assert [len(reader.parts_by_stamp) for reader in readers] == [5, 5, 2]


@pytest.mark.slow
def test_through_a_series_with_add_ons_and_draws(transactional_db, clock):
    rules = {"hands": 1, "add_on_chips": 100, "add_on_fee": 1}
    event = make_event(format="series", rules=rules, final_rules=rules)
    bots = [entry.user for entry in enter_bots(event, 40)][:4]
    readers = [Reader(user, event.get_absolute_url()) for user in bots]
    readers.append(Reader(bots[0], "/"))
    readers[0].look()
    add_ons.buy(event.pk, bots[0], 1)
    stages = set()

    def look():
        rounds = tuple(event.bracket.rounds.values_list("status", flat=True))
        stage = (event.status, rounds, Draw.objects.exclude(held_at=None).count())
        if stage not in stages:
            stages.add(stage)
            for reader in readers:
                reader.look()

    play(event, clock, look)
    look()
    assert len(stages) > 8
    assert all(2 < len(reader.parts_by_stamp) < len(stages) for reader in readers[1:4])
