"""One-table nights in a room, whose results a test dictates."""

from datetime import timedelta

from bracket.in_person.scoring import SeatScore
from bracket.models import Match
from core import clock
from tests.support.desk import start_now
from tests.support.events import admit, make_event
from tournaments.events import terms
from tournaments.running import lifecycle, scorekeeping
from tournaments.running.locking import changing


def sweep():
    """As beat would, until nothing is due."""
    for _ in range(10):
        if not (due := lifecycle.due_events()):
            return
        for event_id in due:
            lifecycle.advance(event_id)
    raise AssertionError("Something stays due.")


def make_final(director, **settings):
    usual = {"name": "Final", "buy_in": 40_00, "fee": 5_00, "in_person": True, "rules": {}}
    return make_event(
        **usual | {"director": director, "starts_at": clock.now() + timedelta(days=30)} | settings
    )


def make_night(director, **settings):
    usual = {"name": "Night", "buy_in": 20_00, "fee": 0, "in_person": True, "rules": {}}
    return make_event(**usual | {"director": director} | settings)


def sheet(event, order):
    """Its table, and stacks that rank these users. Those in a tuple have the same."""
    match = Match.objects.get(round__bracket=event.bracket_id)
    top = 2 * match.table_rules.chips
    stacks = {
        user.pk: top - 20 * index
        for index, equals in enumerate(order)
        for user in (equals if isinstance(equals, tuple) else [equals])
    }
    berths = match.berths.order_by("seat").values_list("seat", "entrant__user")
    return match, [SeatScore(seat, stacks[user]) for seat, user in berths]


def play_night(event, *order):
    """Whoever is not entered pays cash. They finish in this order."""
    people = [user for one in order for user in (one if isinstance(one, tuple) else [one])]
    with changing(event.pk) as locked:
        for user in people:
            if not terms.entered(locked).filter(user=user).exists():
                admit(locked, user, cashier=event.director)
        terms.entrants(locked).filter(user__in=people).update(checked_in=True)
        start_now(locked)
    sweep()
    match, lines = sheet(event, order)
    scorekeeping.enter(event.pk, match.pk, match.version, lines, event.director)
    sweep()
    event.refresh_from_db()
    assert event.has_ended
    return event


def correct_night(event, *order, answer=None):
    """Gives the preview. Each of its questions gets this answer."""
    match, lines = sheet(event, order)
    posted = (match.pk, match.version, lines, event.director)
    agreed = scorekeeping.preview_correction(event, *posted)
    answers = {one.name: answer for one in agreed.questions}
    scorekeeping.correct(event.pk, *posted, reason="Miscounted", agreed=agreed, answers=answers)
    sweep()
    return agreed
