"""A season's table with names and seats, as its pages, its CSV and the API give it."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from accounts.models import User
from blackjack.randomness import commitment
from core import bulk
from core.database import batched
from tournaments.events import seat_text, terms
from tournaments.models import Event, Season
from tournaments.seasons import scoring, table

MOST_EVENT_COLUMNS = 100
WON, LEADING, TIED = "won", "leading", "tied"


class Line(NamedTuple):
    row: table.Row
    person: User
    seat: str  # in the final: won; or until the season ends, leading or tied for the last


class Shown:
    """Each part is worked out once, and only if it is asked for."""

    def __init__(self, season: Season) -> None:
        self.season = season

    @cached_property
    def rows(self) -> list[table.Row]:
        return table.rows(self.season)

    @cached_property
    def cut(self) -> table.Cut:
        return table.cut(self.season, self.rows)

    @cached_property
    def final(self) -> seat_text.Target | None:
        final = self.season.final
        return seat_text.named([final.slug])[final.slug] if final else None

    @property
    def commitment(self) -> str:
        return commitment(bytes.fromhex(self.season.seed))

    @property
    def has_lot(self) -> bool:
        return bool(self.season.ended_at and self.cut.tied)

    @property
    def points_by_place(self) -> list[Decimal]:
        return scoring.parse_list(self.season.points) if self.season.points else []

    @cached_property
    def _seats(self) -> dict[int, str]:
        if self.season.ended_at:
            won = self.season.won_seats.filter(overturned=False)
            return dict.fromkeys(won.values_list("holder", flat=True), WON)
        sure, tied, _ = self.cut
        return {row.user_id: LEADING for row in sure} | {row.user_id: TIED for row in tied}

    def named(self, text: str) -> list[table.Row]:
        people = User.objects.filter(entries__event__season=self.season, name__icontains=text)
        found = set(bulk.keys(people))
        return [row for row in self.rows if row.user_id in found]

    def lines(self, rows: Sequence[table.Row]) -> list[Line]:
        people: dict[int, User] = {}
        for some in batched([row.user_id for row in rows]):
            people |= User.objects.in_bulk(some)
        return [Line(row, people[row.user_id], self._seats.get(row.user_id, "")) for row in rows]

    def spreadsheet(self) -> Iterator[Sequence[object]]:
        finished = table.events(self.season).filter(status=Event.Status.FINISHED)
        events = list(finished.reverse()[:MOST_EVENT_COLUMNS])[::-1]
        yield [
            *("Rank", "Player", "Bot", "Points", "Played", "Counted", "Wins", "Seat"),
            *(f"{one.name} ({terms.day(one)})" for one in events),
        ]
        for row, person, seat in self.lines(self.rows):
            points = {one.event: one.points for one in row.results}
            yield [
                *(row.rank, person.name, "yes" if row.is_bot else "no", row.points),
                *(len(row.results), row.counted, row.wins, seat),
                *(points.get(one.pk) for one in events),
            ]
