"""In-person events at each stage."""

from bracket.in_person import sheets
from bracket.in_person.scoring import SeatScore
from bracket.rounds import progress
from core import clock
from tournaments.events import terms
from tournaments.imports import importing
from tournaments.imports.reading.people import Person
from tournaments.running import lifecycle
from tournaments.running.locking import changing


def fill(event, names):
    importing.enter_all(event.pk, [Person(name, None, None) for name in names], {}, by=None)
    terms.entrants(event).update(checked_in=True)


def seat(event):
    with changing(event.pk) as locked:
        lifecycle.close_registration(locked)
        lifecycle.start(locked)
    lifecycle.advance(event.pk)
    event.refresh_from_db()


def score_round(event):
    """At every table, the lower the seat, the larger the stack."""
    with changing(event.pk) as locked:
        for match in progress.current_round(locked.bracket).matches.all():
            seats = match.berths.values_list("seat", flat=True)
            sheets.record_result(
                match, match.version, [SeatScore(one, 2000 - 100 * one) for one in seats]
            )
    lifecycle.advance(event.pk)
    event.refresh_from_db()


def play_out(event):
    score_round(event)
    while not event.has_ended:
        progress.schedule(progress.current_round(event.bracket), clock.now())
        lifecycle.advance(event.pk)
        score_round(event)
