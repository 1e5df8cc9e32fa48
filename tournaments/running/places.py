"""Keeping each entry's overall place. The caller holds the event's lock."""

from collections import defaultdict

from bracket.rounds import standings
from bracket.rounds.standings import Overall
from core.database import batched
from tournaments.models import Entry, Event


def stored(event: Event) -> dict[int, Overall]:
    """By entrant id."""
    rows = event.bracket.entrants.values_list("pk", "entry__place", "entry__may_win")
    return {pk: Overall(place, may_win) for pk, place, may_win in rows}


def store(event: Event, *, final: bool) -> dict[int, Overall]:
    """Work them out from the tables. Until `final`, only those who are surely out get one."""
    before, worked_out = stored(event), standings.work_out(event.bracket, final=final)
    changed = defaultdict(list)
    for entrant, standing in worked_out.items():
        if standing != before[entrant]:
            changed[standing].append(entrant)
    for standing, entrants in changed.items():
        for batch in batched(entrants):
            Entry.objects.filter(entrant__in=batch).update(**standing._asdict())
    return worked_out
