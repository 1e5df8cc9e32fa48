"""Who deals an event's tables: the site, or people in a room.

This is the one place that turns the `in_person` setting into behaviour. Other code asks a
`Dealing` to do the thing, or asks it for the one trait that it depends on.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import datetime
from typing import Protocol

from django.db.models import Q, QuerySet

from bracket.models import Berth, Entrant, Match, Round
from bracket.rounds import feeders
from core import clock
from tables.models import Seat, Table
from tables.opening import open_tables

Seating = Sequence[tuple[Match, list[Berth]]]

# Matches whose result comes from a table's log, and never from a score sheet.
SCORED_BY_THE_SITE = Q(round__bracket__in_person=False)


class Dealing(ABC):
    # People walk in, pay cash and check in until the start, so the field is fixed only then.
    has_desk: bool
    # The event and its rounds start at their times. Otherwise the director starts each.
    runs_by_the_clock: bool
    # People deal the cards, and staff enter the stacks, which a director can correct.
    uses_score_sheets: bool
    # How a seating's proof orders each table's berths.
    proof_order: tuple[str, ...]
    # A round's status once everybody has a table.
    once_seated: Round.Status

    def present(self, entrants: QuerySet[Entrant]) -> QuerySet[Entrant]:
        """Those of them who get a seat in the first round."""
        return entrants.filter(checked_in=True) if self.has_desk else entrants.all()

    def break_ends(self, seconds: int) -> datetime | None:
        """None if the director says when everybody is back."""
        return clock.after(seconds) if self.runs_by_the_clock else None

    @abstractmethod
    def take_seats(self, round_: Round, seating: Seating) -> None:
        """Make some of a round's tables ready to play. The caller saves the matches and berths."""


class Online(Dealing):
    has_desk, runs_by_the_clock, uses_score_sheets = False, True, False
    proof_order = ("entrant__number",)
    once_seated = Round.Status.PLAYING

    def take_seats(self, round_: Round, seating: Seating) -> None:
        """Each stored table draws its own seats as its play begins."""
        tables = {
            match.number: (_table(round_, match.number), seats)
            for match, berths in seating
            if (seats := [_seat(berth) for berth in berths if not berth.out])
        }
        open_tables(list(tables.values()))
        for match, _ in seating:
            match.table = tables[match.number][0] if match.number in tables else None


class InPerson(Dealing):
    has_desk, runs_by_the_clock, uses_score_sheets = True, False, True
    proof_order = ("seat", "entrant__number")
    once_seated = Round.Status.SEATED

    def take_seats(self, round_: Round, seating: Seating) -> None:
        for match, berths in seating:
            drawn = feeders.lot(round_, f"seats-{match.number}").shuffled(berths)
            for seat, berth in enumerate(drawn, start=1):
                berth.seat = seat


class _HasTheSetting(Protocol):
    @property
    def in_person(self) -> bool: ...


def of(event_or_bracket: _HasTheSetting) -> Dealing:
    return InPerson() if event_or_bracket.in_person else Online()


def _table(round_: Round, number: int) -> Table:
    bracket = round_.bracket
    where = round_.title if round_.table_count == 1 else f"{round_.title}, table {number}"
    return Table(
        title=f"{bracket.title}: {where}",
        page=bracket.page,
        home_url=bracket.home_url,
        listed=bracket.listed,
        chat=bracket.chat,
        format=bracket.format,
        rules=round_.rules,
        cuts=round_.cuts,
    )


def _seat(berth: Berth) -> Seat:
    entrant = berth.entrant
    return Seat(
        user_id=entrant.user_id, entrant=entrant.number, value=entrant.value, chips=berth.chips
    )
