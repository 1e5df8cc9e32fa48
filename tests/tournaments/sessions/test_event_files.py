"""Events shaped like those that real rooms hold, rehearsed with bots over a few hands."""

from random import Random

import pytest

from tests.support.evenings import FILES, event_file
from tests.support.events import make_event
from tests.support.people import make_user
from tests.tournaments.sessions.test_at_random import check_limits, check_money
from tournaments.events import terms
from tournaments.running import rehearsal, simulation

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]
FEW_HANDS = {"hands": 1, "count_after": [], "long_hands": []}


@pytest.mark.parametrize(
    ("in_person", "times"),
    [
        pytest.param(False, 0.5, id="online"),
        pytest.param(True, 2, id="room", marks=pytest.mark.sqlite),
        pytest.param(True, 0.5, id="small-room", marks=pytest.mark.postgresql),
    ],
)
@pytest.mark.parametrize("name", sorted(path.stem for path in FILES.glob("*.json")))
def test_it_is_played_to_its_end(clock, settings, name, in_person, times):
    settings.CUTCARD_PACE, given = 0, event_file(name)
    short = {"rules": given.get("rules", {}) | FEW_HANDS, "final_rules": FEW_HANDS}
    event = make_event(**given | short | {"in_person": in_person})
    people = min(int(times * event.expected_entries), terms.capacity(event))
    rehearsal.enter_bots(event, people)
    simulation.play_until(event, clock, people=rehearsal.Cast(make_user("Dee"), Random(1)))
    check_limits(event)
    check_money(event)
    outcome = simulation.outcome(event)
    assert (event.status, len(outcome["standings"])) == ("finished", people)
    seated = sum(len(table["seats"]) for table in outcome["rounds"][0]["tables"])
    assert seated == outcome["attempts"] >= people
    assert (seated > people) == bool(event.reentry)
