"""The sessions of the round that is on: which are dealt, which are called and which are to come."""

from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet

from blackjack.wording import counted
from bracket.models import Round, Session
from bracket.rounds import sessions
from tournaments.events import structure
from tournaments.models import Event
from tournaments.running import timetable

MOST_LISTED = 12
Status = Session.Status


class Coming(NamedTuple):
    """A session that is sold, and not yet seated."""

    session: Session
    taken: int
    seats: int | None  # None if it takes everybody
    lacks: int  # of a heat that waits to fill

    @property
    def fullness(self) -> str:
        if self.session.status == Status.SEATING:
            return "Being seated"
        if self.lacks:
            return f"Needs {counted(self.lacks, 'more player' if self.taken else 'player')}"
        if self.seats is None:
            return counted(self.taken, "player")
        return (
            "Full" if self.taken >= self.seats else f"{self.taken:,} of {self.seats:,} seats taken"
        )

    @property
    def kept_for(self) -> str:
        is_open = self.session.kept_for == Session.For.ANYONE
        return "" if is_open else f"{self.session.get_kept_for_display().capitalize()} only"


def timer_ends_at(started_at: datetime | None, minutes: int) -> datetime | None:
    return started_at + timedelta(minutes=minutes) if started_at and minutes else None


class Programme:
    """It makes no query for a round that has one session, no leaderboard and no timer."""

    def __init__(self, event: Event, current: Round | None) -> None:
        self.event = event
        is_on = current and current.status in (Round.Status.SEATED, Round.Status.PLAYING)
        self.in_play = current if is_on and not event.has_ended else None
        is_first = current.number == 1 if current else not event.has_begun
        self.is_sold = structure.is_sold(event) and is_first and not event.has_ended

    @property
    def takes_turns(self) -> bool:
        """Whether only some of the round's tables may be in use. A playoff is such a turn."""
        round_ = self.in_play
        return self.is_sold or bool(round_ and (round_.has_sessions or round_.leaders))

    @property
    def is_selling(self) -> bool:
        return self.is_sold and (not self.event.has_begun or timetable.is_on_sale(self.event))

    def with_open_tables(self, status: str) -> QuerySet[Session]:
        if self.in_play is None:
            return Session.objects.none()
        unfinished = self.in_play.matches.filter(finished=False).values("session")
        return self.in_play.sessions.filter(status=status, pk__in=unfinished)

    @cached_property
    def dealing(self) -> list[Session]:
        """The first few."""
        return list(self.with_open_tables(Status.STARTED)[:MOST_LISTED])

    @cached_property
    def called(self) -> list[Session]:
        return sessions.called(self.in_play) if self.in_play and self.takes_turns else []

    @cached_property
    def next_in_turn(self) -> Session | None:
        """It is seated, and waits for its tables."""
        seated = self.with_open_tables(Status.SEATED)
        return seated.exclude(pk__in=[one.pk for one in self.called]).first()

    @property
    def playoff(self) -> Session | None:
        if not (self.in_play and self.in_play.leaders):
            return None
        return next((one for one in (*self.dealing, *self.called) if one.playoff), None)

    @property
    def timer_ends_at(self) -> datetime | None:
        """While one session alone is being dealt. Several each have a timer of their own."""
        has_one = self.in_play and self.in_play.table_rules.minutes and not self.event.paused_at
        if not has_one or len(self.dealing) != 1:
            return None
        return timer_ends_at(self.dealing[0].started_at, self.dealing[0].table_rules.minutes)

    @cached_property
    def unseated(self) -> list[Coming]:
        """The first few, empty or not; and the heat that is filling, however far down it is."""
        if not self.is_sold:
            return []
        fixed = len(structure.fixed_sessions(self.event))
        found = list(map(self._coming, self._unseated()[: fixed or MOST_LISTED]))
        if not fixed and len(found) == MOST_LISTED and not any(one.lacks for one in found):
            later = self._unseated().filter(number__gt=found[-1].session.number)
            found += map(self._coming, later.filter(taken__lt=self._table_size)[:1])
        return found

    @property
    def coming(self) -> list[Coming]:
        """Those that are worth showing: an empty heat is only kept open."""
        keeps_empty = self.is_selling and not structure.has_heats(self.event)
        return [one for one in self.unseated if one.taken or keeps_empty]

    @property
    def filling(self) -> Coming | None:
        return next((one for one in self.unseated if one.lacks), None)

    @cached_property
    def _table_size(self) -> int:
        return structure.first_rules(self.event).table_size

    @cached_property
    def _seats(self) -> int | None:
        tables = structure.session_tables(self.event)
        return tables and tables * self._table_size

    def _unseated(self) -> QuerySet[Any]:
        first = sessions.of_first_round(self.event.bracket_id)
        staying = Q(entrants__withdrawn=False, entrants__disqualified=False)
        found = first.filter(status__in=[Status.WAITING, Status.SEATING])
        return found.annotate(taken=Count("entrants", filter=staying))

    def _coming(self, session: Any) -> Coming:
        waits_to_fill = self.is_selling and structure.has_heats(self.event)
        is_short = waits_to_fill and session.status == Status.WAITING
        lacks = max(0, self._table_size - session.taken) if is_short else 0
        return Coming(session, session.taken, self._seats, lacks)
