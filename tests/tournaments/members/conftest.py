from uuid import uuid4

import pytest
from django.urls import reverse

from accounts.models import User
from bracket.models import Match
from tests.support.desk import by_seat, member
from tests.support.events import make_event
from tests.tournaments.desk.front import rooms
from tests.tournaments.desk.front.conftest import Desk
from tournaments.entries import registering
from tournaments.imports.reading.people import Person
from tournaments.members import merging, previews
from tournaments.running import lifecycle, scorekeeping


def guest(name, **details):
    email, born = details.pop("email", None), details.pop("born", None)
    return User.objects.create_user(email, name, born, kind="walk_in", **details)


def member_url(page, *people):
    return reverse(f"admin:accounts_member_{page}", args=[one.pk for one in people])


class Club:
    """Entry costs 10.00 and a fee of 1.00, and first place takes the pool."""

    def __init__(self, client):
        self.client = client
        self.director, self.cashier = member("Director"), member("Cashier", "Cass")
        client.force_login(self.cashier)

    def night(self, *people, **settings):
        usual = {"in_person": True, "director": self.director, "rules": {}, "shares": [100_00]}
        event = make_event(**usual | settings)
        for one in people:
            person = Person(one, None, None) if isinstance(one, str) else one
            registering.register_walk_in(event.pk, person, by=self.cashier, token=uuid4())
        return event

    def desk(self, event):
        return Desk(self.client, event, self.cashier)

    def sheet(self, event, *best):
        """Of its one table: these people come first, and the others after them."""
        match = Match.objects.get(round__bracket=event.bracket)
        seats = dict(match.berths.values_list("entrant__user", "seat"))
        return match.pk, match.version, by_seat(match, *(seats[one.pk] for one in best))

    def finish(self, event, *best):
        rooms.seat(event)
        scorekeeping.enter(event.pk, *self.sheet(event, *best), self.director)
        lifecycle.advance(event.pk)
        event.refresh_from_db()
        assert event.status == "finished"
        return event

    def correct(self, event, *best):
        sheet = (*self.sheet(event, *best), self.director)
        agreed = scorekeeping.preview_correction(event, *sheet)
        scorekeeping.correct(event.pk, *sheet, reason="Miscounted", agreed=agreed)

    def merge(self, kept, duplicate, by=None):
        by = by or self.cashier
        for one in (kept, duplicate):
            one.refresh_from_db()
        merging.merge(kept.pk, duplicate.pk, seal=previews.of(kept, duplicate, by).seal, by=by)
        for one in (kept, duplicate):
            one.refresh_from_db()


@pytest.fixture
def club(db, clock, client):
    return Club(client)
