"""Events that are played in sessions, run through the services as their staff would."""

import os
from datetime import date
from pathlib import Path
from uuid import uuid4

from bracket.in_person.scoring import SeatScore
from bracket.models import Match, Session
from bracket.rounds import progress, sessions
from tests.support.desk import member
from tests.support.events import make_event
from tournaments.entries import reentering, registering
from tournaments.events import files
from tournaments.imports.reading.people import Person
from tournaments.running import lifecycle, scorekeeping
from tournaments.running.orders import giving

EVENTS = int(os.environ.get("CUTCARD_TEST_EVENTS", 12))  # of each random kind
FILES = Path(__file__).parent.parent / "tournaments" / "files"


def event_file(name):
    return files.parse((FILES / f"{name}.json").read_bytes())


class Evening:
    """A room. Its guests are called Guest 1, Guest 2 and so on, and pay cash."""

    def __init__(self, clock, guests=0, *, director=None, **settings):
        self.clock, self.director = clock, director or member("Director")
        usual = {"in_person": True, "rules": {}, "fee": 0, "director": self.director}
        self.event = make_event(**usual | settings)
        self.sold = 0
        for _ in range(guests):
            self.sell()

    def advance(self, seconds=0):
        """Let the event take the steps that are due."""
        self.clock.advance(seconds)
        lifecycle.advance(self.event.pk)
        self.event.refresh_from_db()

    def sell(self, **options):
        person = Person(row=1, name=f"Guest {self.sold + 1}", email=None, born=date(1980, 1, 1))
        registering.register_walk_in(
            self.event.pk, person, by=self.director, token=uuid4(), **options
        )
        self.sold += 1
        self.advance()
        return self.entry(self.sold)

    def entry(self, guest):
        entries = self.event.entries.select_related("entrant__session", "entrant__card", "user")
        return entries.get(user__name=f"Guest {guest}")

    def rebuy(self, guest, **options):
        entry = self.entry(guest)
        number = entry.entrant.attempts + 1
        bought = reentering.buy(self.event.pk, entry.user, number, cashier=self.director, **options)
        self.advance()
        return bought

    def order(self, name, answers=None, **keys):
        given = giving.give(
            name, self.event.pk, self.director, {"reason": "Because"} | (answers or {}), **keys
        )
        self.advance()
        return given

    @property
    def round(self):
        return progress.current_round(self.event.bracket)

    def session(self, number, round_number=1):
        return self.event.bracket.sessions.get(round__number=round_number, number=number)

    def open_matches(self):
        matches = Match.objects.filter(round__bracket=self.event.bracket, finished=False)
        return list(matches.select_related("session", "round__bracket"))

    def guests_at(self, match):
        """By seat."""
        names = match.berths.order_by("seat").values_list("entrant__user__name", flat=True)
        return [int(name.split()[1]) for name in names]

    def sheet(self, match, stacks=None, out=None):
        """Both are by guest. Without a stack, the lower a guest's number the more they have."""
        stacks, out, lines = stacks or {}, out or {}, []
        for berth, guest in zip(match.berths.order_by("seat"), self.guests_at(match), strict=True):
            chips, left = stacks.get(guest, berth.chips + 100 - guest), out.get(guest, berth.out)
            lines.append(SeatScore(berth.seat, 2 * chips, left, 1 if left else None))
        return lines

    def post(self, match, stacks=None, out=None, **options):
        match.refresh_from_db()
        lines = self.sheet(match, stacks, out)
        scorekeeping.enter(self.event.pk, match.pk, match.version, lines, self.director, **options)
        self.advance()

    def correct(self, match, stacks=None, out=None):
        """Gives the preview's lines."""
        match.refresh_from_db()
        sheet = (match.pk, match.version, self.sheet(match, stacks, out), self.director)
        agreed = scorekeeping.preview_correction(self.event, *sheet)
        scorekeeping.correct(self.event.pk, *sheet, reason="Miscounted", agreed=agreed)
        self.advance()
        return agreed.effect

    def play_tables(self, stacks=None):
        """Every table that is seated, and those that are then called in their place."""
        round_ = self.round
        while matches := [
            one for one in self.open_matches() if one.round == round_ and not one.is_playoff
        ]:
            self.post(matches[0], stacks)

    def end_break(self):
        self.order("start")
        self.advance(120)

    def play_to_the_end(self):
        for _ in range(200):
            if self.event.has_ended:
                return
            if matches := [one for one in self.open_matches() if one.round.status != "next"]:
                self.post(matches[0])
            elif self.event.on_sale:
                self.order("end-sales")
            else:
                self.end_break()
        raise AssertionError("The event does not end.")

    def called(self):
        return [session.number for session in sessions.called(self.round)]

    def table_sizes(self, round_number=1):
        """By session number."""
        found = Session.objects.filter(bracket=self.event.bracket, round__number=round_number)
        sizes = {one.number: [match.berths.count() for match in one.matches.all()] for one in found}
        return {number: own for number, own in sizes.items() if own}
