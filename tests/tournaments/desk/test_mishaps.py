"""Seeded evenings in a room, in which anything can go wrong at any moment."""

import random
from contextlib import suppress

import pytest

from bracket.models import Berth, Match
from bracket.rounds import progress
from core.errors import NotAllowedError
from tests.support.desk import by_seat, desk_url, give_order, room_event
from tests.support.evenings import EVENTS
from tests.support.events import audit_problems, play, played_event, round_is
from tournaments.entries import entering
from tournaments.running import lifecycle, scorekeeping


class Evening:
    def __init__(self, seed, client, director, clock):
        self.dice = random.Random(seed)
        self.client, self.director, self.clock = client, director, clock
        format_, players = self.dice.choice([("series", 10), ("series", 13), ("cruise", 7)])
        self.event = room_event(director, players, format=format_, guarantee=200_00)
        self.matches = Match.objects.filter(round__bracket=self.event.bracket)
        self.story = [f"{format_} {players}"]

    def sheet(self, match):
        seats = list(match.berths.order_by("seat").values_list("seat", flat=True))
        self.dice.shuffle(seats)
        out = dict(match.berths.values_list("seat", "out"))
        lines = [line._replace(out=out[line.seat]) for line in by_seat(match, *seats)]
        return match.pk, match.version, lines, self.director

    def somebody(self):
        latest = self.matches.last().round.berths.values("entrant__user")
        everybody = self.event.entries.order_by("position")
        among = self.dice.choice([everybody, everybody.filter(user__in=latest)])
        return self.dice.choice(among or everybody)

    def play_on(self):
        round_ = progress.current_round(self.event.bracket)
        if round_ is None or self.event.has_ended:
            return
        if round_.status != "next" and round_.berths.exists():
            for match in round_.matches.filter(finished=False):
                scorekeeping.enter(self.event.pk, *self.sheet(match))
        elif round_.starts_at:
            self.clock.advance(120)
        else:
            give_order(self.client, self.event, "start")

    def correct(self):
        if finished := self.matches.filter(finished=True):
            sheet = self.sheet(match := self.dice.choice(finished))
            self.story.append(str(match))
            with suppress(NotAllowedError):
                agreed = scorekeeping.preview_correction(self.event, *sheet)
                scorekeeping.correct(self.event.pk, *sheet, reason="Miscounted", agreed=agreed)

    def disqualify(self):
        give_order(self.client, self.event, "disqualify", f"?entry={self.somebody().pk}")

    def withdraw(self):
        with suppress(NotAllowedError):
            entering.retire(self.event.pk, self.somebody().user)

    def stop(self):
        give_order(self.client, self.event, self.dice.choice(["share", "share", "cancel"]))

    def live_through(self, step):
        self.story.append(step.__name__)
        step()
        lifecycle.advance(self.event.pk)
        self.event.refresh_from_db()
        assert audit_problems() == [], " ".join(self.story)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(EVENTS * 2 // 3))
def test_an_evening_of_mishaps_ends_and_passes_the_audit_throughout(client, director, clock, seed):
    evening = Evening(seed, client, director, clock)
    steps = [evening.play_on, evening.correct, evening.disqualify, evening.withdraw, evening.stop]
    for step in evening.dice.choices(steps, [18, 10, 6, 3, 1], k=18):
        evening.live_through(step)
    for _ in range(12):
        if not evening.event.has_ended:
            evening.live_through(evening.play_on)
    assert evening.event.has_ended, " ".join(evening.story)
    assert client.get(desk_url("control", evening.event)).status_code == 200


@pytest.mark.parametrize("stage", [(1, "playing"), (2, "next"), (2, "playing"), (2, "finished")])
def test_an_online_event_outlasts_a_disqualification(
    transactional_db, client, director, clock, stage
):
    event = played_event(clock, 7, until=round_is(*stage))
    berths = Berth.objects.order_by("-round__number", "place", "pk")
    entry = event.entries.get(user=berths[0].entrant.user)
    give_order(client, event, "disqualify", f"?entry={entry.pk}")
    play(event, clock)
    entry.refresh_from_db()
    assert (event.status, entry.place, entry.prize) == ("finished", 7, 0)
    assert audit_problems() == []
