"""In-person events at each stage."""

from bracket import progress, sheets
from bracket.scoring import Line
from core import clock
from tournaments import lifecycle, terms
from tournaments.desk.front import importing
from tournaments.desk.front.reading.people import Person
from tournaments.locking import changing


def fill(event, names):
    importing.enter_all(event.pk, [Person(name, None, None) for name in names], {}, by=None)
    terms.entered(event).update(checked_in=True)


def seat(event):
    with changing(event.pk) as locked:
        lifecycle.fix_bracket(locked)
        lifecycle.start(locked)
    lifecycle.advance(event.pk)
    event.refresh_from_db()


def play_out(event):
    """At every table, the lower the seat, the larger the stack."""
    while not event.has_ended:
        with changing(event.pk) as locked:
            round_ = progress.current_round(locked.bracket)
            if not round_.is_seated:
                progress.schedule(round_, clock.now())
            for match in round_.matches.all():
                seats = match.berths.values_list("seat", flat=True)
                lines = [Line(seat, 2000 - 100 * seat) for seat in seats]
                sheets.record_result(match, match.version, lines)
        lifecycle.advance(event.pk)
        event.refresh_from_db()
