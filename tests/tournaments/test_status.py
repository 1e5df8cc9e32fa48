from itertools import product

import pytest

from core.errors import NotAllowedError
from tests.support.desk import member, play_round, room_event
from tests.support.events import make_event
from tournaments import audit
from tournaments.models import Event
from tournaments.running.status import transition

pytestmark = pytest.mark.django_db

ALLOWED = {
    *("draft announced", "draft open", "announced open", "open closed", "closed running"),
    *("running finished", "finished running"),
    *(f"{old} cancelled" for old in ("announced", "open", "closed", "running")),
}


def test_only_the_listed_moves_are_made_and_recorded(clock):
    event = make_event()
    for old, new in product(Event.Status, repeat=2):
        event.status, recorded = old, event.status_changes.count()
        if f"{old} {new}" in ALLOWED:
            transition(event, new)
            change = event.status_changes.last()
            assert (event.status, change.old, change.new, change.at) == (new, old, new, clock.now)
            assert event.ended_at == (clock.now if new in ("finished", "cancelled") else None)
        else:
            with pytest.raises(NotAllowedError, match=f"is {old} cannot become {new}"):
                transition(event, new)
            assert (event.status, event.status_changes.count()) == (old, recorded)


def test_a_whole_event_leaves_its_history_and_audit_notices_a_move_that_is_not_in_it(clock):
    director = member("Director")
    event = room_event(director, 3)
    play_round(event, clock, director)
    history = list(event.status_changes.values_list("new", flat=True))
    assert history == ["open", "closed", "running", "finished"]
    assert not list(audit.problems())
    Event.objects.update(status="running")
    assert list(audit.problems()) == [
        f"Event {event.slug}: it is running, but last became finished"
    ]
