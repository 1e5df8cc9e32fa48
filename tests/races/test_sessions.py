"""Races for the last attempt and the last seat. Each has a control run, with no guard."""

from contextlib import suppress
from functools import partial

import pytest

from bracket.models import Entrant
from core.errors import NotAllowedError
from tests.support.evenings import Evening
from tests.support.events import enter_all, funded_users, make_event
from tournaments.entries import entering, placing, reentering
from tournaments.events import terms
from tournaments.money import prize_pool

pytestmark = pytest.mark.django_db(transaction=True)
TWO_SMALL_SESSIONS = {
    "sessions": [{"minutes": 0}, {"minutes": 60}],
    "tables_at_once": 1,
    "rules": {"table_size": 4},
}


def refusable(call, *arguments, **options):
    with suppress(NotAllowedError):
        call(*arguments, **options)


@pytest.fixture
def room(clock):
    """Guests 2 to 6 are out of the first heat, and one attempt is left."""
    room = Evening(clock, 6, reentry={"attempts": None}, capacity=7, stages=[{}, {"seats": 3}])
    room.order("start")
    room.play_tables()
    return room


def rebuy(room, guest):
    user = room.entry(guest).user
    return partial(refusable, reentering.buy, room.event.pk, user, 2, cashier=room.director)


def test_four_people_for_the_last_attempt(race, room):
    race.run([rebuy(room, guest) for guest in (2, 3, 4, 5)], checks=[(reentering, "has_room")])
    assert terms.attempts_sold(room.event) == (7 if race.guarded else 10)


def test_two_cashiers_sell_one_person_the_same_reentry(race, room):
    race.run([rebuy(room, 2)] * 2, checks=[(entering, "check_eligible")])
    assert prize_pool.takings(room.event) == (70_00 if race.guarded else 80_00)


def test_four_newcomers_for_the_last_seat_of_a_session(race, clock):
    event, users = make_event(**TWO_SMALL_SESSIONS), funded_users(7)
    enter_all(event, users[:3])
    calls = [partial(refusable, entering.enter, event.pk, user, session=1) for user in users[3:]]
    race.run(calls, checks=[(placing, "openings")])
    assert Entrant.objects.filter(session__number=1).count() == 4
    assert terms.attempts_sold(event) == (4 if race.guarded else 7)


def test_three_players_change_to_the_last_seat_of_a_session(race, clock):
    event, users = make_event(**TWO_SMALL_SESSIONS), funded_users(6)
    for user, session in zip(users, [1, 1, 1, 2, 2, 2], strict=True):
        entering.enter(event.pk, user, session=session)
    calls = [partial(refusable, reentering.choose_session, event.pk, one, 1) for one in users[3:]]
    race.run(calls, checks=[(placing, "openings")])
    assert Entrant.objects.filter(session__number=1).count() == (4 if race.guarded else 6)
