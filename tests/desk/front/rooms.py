"""In-person events at each stage."""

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
