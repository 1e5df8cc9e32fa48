"""Seats in a year's winnings. A night of four at 20.00 gives a seat that costs 45.00."""

import pytest

from tests.support.people import make_user
from tests.support.qualifiers import correct_night, make_final, make_night, play_night
from tournaments.entries import entering
from tournaments.members import winnings
from tournaments.models import Season, WonSeat
from tournaments.seasons import finals

PRIZES = [{"places": [{"seat_in": "final"}, {"share": 10_000}]}]
COLUMNS = ("Name", "Events won in", "Prize money", "Price of seats", "Total won")


@pytest.fixture
def people(db):
    return [make_user(name) for name in ("Ada", "Bob", "Cy", "Dee")]


def exported(year, by):
    headings, *rows = winnings.as_rows(year, by)
    return [" ".join(str(row[headings.index(name)]) for name in COLUMNS) for row in rows]


def test_a_seat_counts_at_its_price_and_follows_a_correction(director, people):
    ada, bob, cy, dee = people
    make_final(director)
    night = play_night(make_night(director, prizes=PRIZES), *people)
    assert exported(2030, director) == ["Ada 1 0.00 45.00 45.00", "Bob 1 35.00 0.00 35.00"]
    correct_night(night, cy, bob, ada, dee, answer="take_back")
    assert exported(2030, director) == ["Cy 1 0.00 45.00 45.00", "Bob 1 35.00 0.00 35.00"]
    assert exported(2031, director) == []


def test_a_seat_that_lapsed_does_not_count(director, people):
    ada, *others = people
    final = make_final(director)
    play_night(make_night(director, prizes=PRIZES), *people)
    entering.withdraw(final.pk, ada)
    play_night(final, *others)
    assert WonSeat.objects.get().status == "lapsed"
    assert [row for row in exported(2030, director) if row.startswith("Ada")] == []


def test_a_seasons_seat_counts_in_the_year_that_the_season_ends(director, people, clock):
    season = Season.objects.create(name="League", slug="league", points="10, 6, 3, 1", seats=1)
    play_night(make_night(director, season=season), *people)
    clock.advance(365 * 24 * 3600)
    season.final = make_final(director)
    season.save()
    finals.end(season.pk, director)
    assert winnings.years() == [2031, 2030]
    assert exported(2031, director) == ["Ada 0 0.00 45.00 45.00"]
