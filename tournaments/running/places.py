"""Keeping each entry's overall place."""

from collections.abc import Iterator, Mapping

from accounts.models import User
from bracket.rounds import standings
from bracket.rounds.standings import Overall
from core import bulk
from tournaments.models import Entry, Event
from tournaments.running import chores


def stored(event: Event) -> dict[int, Overall]:
    """By entrant id."""
    rows = bulk.fetch(event.bracket.entrants.all(), "pk", "entry__place", "entry__may_win")
    return {pk: Overall(place, bool(may_win)) for pk, place, may_win in rows}


@chores.plans(Event.Chore.PLACES)
def _so_far(event: Event, by: User | None) -> Iterator[chores.Batch]:
    """Only those who are surely out get one."""
    return storing(event, standings.work_out(event.bracket, final=False))


def storing(event: Event, worked_out: Mapping[int, Overall]) -> Iterator[chores.Batch]:
    """From the last up, so that whoever has no place yet did no worse than those who have."""
    rows = bulk.fetch(event.entries.all(), "pk", "entrant", "place", "may_win")
    changed = [
        (pk, *standing)
        for pk, entrant, place, may_win in rows
        if (standing := worked_out.get(entrant)) and standing != (place, may_win)
    ]
    changed.sort(key=lambda row: -(row[1] or 0))
    for batch in bulk.batches(changed):
        yield chores.batch(bulk.update, Entry, Overall._fields, batch)
