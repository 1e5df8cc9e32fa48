"""Who deals an event's tables: the site, or people in a room.

This is the one place that turns the `in_person` setting into behaviour. Other code asks a
`Dealing` to do the thing, or asks it for the one trait that it depends on.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple, Protocol

from django.db.models import Q, QuerySet

from blackjack.randomness import Stream
from bracket.models import Entrant, Round, Session
from core import bulk, clock, entropy
from tables.models import Seat, Table
from tables.opening import open_tables


class Player(NamedTuple):
    """Somebody who is taking their seat, as they stand at that moment."""

    entrant_id: int
    number: int
    user_id: int
    value: str
    chips: int
    out: str  # if they have left already (B8)
    attempt: int
    power_chips: int  # bought, on top of those that the rules give


Seating = Mapping[int, list[Player]]  # by the number of each table within its session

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
    def draw_seats(self, session: Session, seating: Seating) -> dict[int, int]:
        """By entrant id, where seats are drawn before play."""

    @abstractmethod
    def open_tables(self, session: Session, seating: Seating) -> dict[int, int]:
        """The ids of the tables that the site deals, by their number within the session."""


class Online(Dealing):
    has_desk, runs_by_the_clock, uses_score_sheets = False, True, False
    proof_order = ("entrant__number",)
    once_seated = Round.Status.PLAYING

    def draw_seats(self, session: Session, seating: Seating) -> dict[int, int]:
        """Each stored table draws its own as its play begins."""
        return {}

    def open_tables(self, session: Session, seating: Seating) -> dict[int, int]:
        table, seat = _table_of(session), Seat()
        tables = {
            number: (_numbered(table, session, number), seats)
            for number, players in seating.items()
            if (seats := [_seat(seat, player) for player in players if not player.out])
        }
        open_tables(list(tables.values()))
        return {number: made.pk for number, (made, _) in tables.items()}


class InPerson(Dealing):
    has_desk, runs_by_the_clock, uses_score_sheets = True, False, True
    proof_order = ("seat", "entrant__number")
    once_seated = Round.Status.SEATED

    def draw_seats(self, session: Session, seating: Seating) -> dict[int, int]:
        seats: dict[int, int] = {}
        for number, players in seating.items():
            drawn = Stream(session.seed_bytes, f"seats-{number}").shuffled(players)
            seats |= {player.entrant_id: seat for seat, player in enumerate(drawn, start=1)}
        return seats

    def open_tables(self, session: Session, seating: Seating) -> dict[int, int]:
        return {}


class _HasTheSetting(Protocol):
    @property
    def in_person(self) -> bool: ...


def of(event_or_bracket: _HasTheSetting) -> Dealing:
    return InPerson() if event_or_bracket.in_person else Online()


def _table_of(session: Session) -> Table:
    """What all of its tables have in common."""
    round_ = session.of_round
    bracket, named = round_.bracket, round_.has_sessions or session.playoff
    return Table(
        seed="",
        code="",
        title=f"{bracket.title}: {round_.title}" + (f", {session}".lower() if named else ""),
        page=bracket.page,
        home_url=bracket.home_url,
        listed=bracket.listed,
        chat=bracket.chat,
        format=bracket.format,
        rules=session.own_rules or round_.rules,
        cuts=session.cuts,
        goal=_goal(session),
        is_sold=round_.is_sold and not session.playoff,
    )


def _goal(session: Session) -> str:
    """Short, for a phone's bar. Empty where the cuts say it: who goes on, and who stays in."""
    round_, cuts = session.of_round, session.cuts
    if session.playoff and not cuts:
        return "Playoff across tables"
    if session.playoff:
        return "Playoff: winner goes on" if cuts == [1] else f"Playoff: top {cuts[0]} go on"
    if round_.leaders and round_.is_final:
        return "Top stack overall wins"
    if round_.leaders == 1:
        return "Top stack overall goes on"
    if round_.leaders:
        return f"Top {round_.leaders:,} overall go on"
    return "Places decide the prizes" if round_.is_final and len(cuts) > 1 else ""


def _numbered(like: Table, session: Session, number: int) -> Table:
    name = session.of_round.bracket.table_name(session.spots[number - 1])
    title = like.title if session.table_count == 1 else f"{like.title}, table {name}"
    return bulk.copy(like, seed=entropy.new_seed(), code=entropy.new_token(), title=title)


def _seat(like: Seat, one: Player) -> Seat:
    return bulk.copy(
        like,
        user_id=one.user_id,
        entrant=one.number,
        value=one.value,
        chips=one.chips,
        extra_power_chips=one.power_chips,
    )
