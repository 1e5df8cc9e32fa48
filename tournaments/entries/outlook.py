"""What sessions, leaderboards and re-entries add to a player's own part, for a crowd at once.

Pages show these values and stamps hash them, so neither can miss what the other has. That is why
they hold nothing that moves with every sale, such as the seats left in a session.
"""

from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count

from blackjack.chips import as_text
from bracket.models import Berth, Bracket, Entrant, Match, Round, Session
from bracket.rounds import sessions
from bracket.rounds.player_facts import Facts
from bracket.rounds.player_standing import Judge
from bracket.rounds.scores import best_scores
from tournaments.entries import entering, placing, reentering
from tournaments.events import structure, terms
from tournaments.models import Event
from tournaments.running import timetable


class Choice(NamedTuple):
    number: int
    starts_at: datetime | None
    is_full: bool


class Waiting(NamedTuple):
    """An attempt that is paid for, and whose session is not yet seated."""

    attempt: int
    session: int | None = None  # by its number. In a room, a heat is joined at check-in
    starts_at: datetime | None = None  # of a fixed session
    is_due: bool = False
    is_being_seated: bool = False
    lacks: int = 0  # players, before their heat can start
    table: str = ""  # as on their card
    seat: int | None = None
    may_withdraw: bool = False
    other_sessions: tuple[Choice, ...] = ()


class Seat(NamedTuple):
    """At a table that has no page: in a room, or online before its session's turn."""

    at: str
    number: int | None
    names_session: bool
    is_playoff: bool
    awaits_turn: bool


class Score(NamedTuple):
    chips: str
    rank: int = 0  # This and the rest are only for while the round is open.
    is_shared: bool = False
    to_beat: str = ""  # the last score inside the cut, once every place there is taken


class Reentry(NamedTuple):
    number: int
    price: int
    tries_left: int | None
    until: datetime | None
    sessions: tuple[Choice, ...]


class Outlook(NamedTuple):
    waiting: Waiting | None = None
    seat: Seat | None = None
    score: Score | None = None
    reentry: Reentry | None = None
    no_reentry: str = ""  # why, for somebody who would otherwise look for the offer


def concerns(event: Event) -> bool:
    """A plain online event has none of this, and pays no query for it."""
    if event.has_ended or structure.is_sold(event):
        return not event.has_ended
    has_leaders = any(stage.get("leaders") for stage in event.stages)
    return event.has_begun and bool(event.dealing.has_desk or event.tables_at_once or has_leaders)


def choices(event: Event, *, first: bool) -> tuple[Choice, ...]:
    """The fixed sessions that an attempt of that kind could pick."""
    is_fixed = structure.fixed_sessions(event)
    return _choices(placing.openings(event), first=first) if is_fixed else ()


def _choices(openings: list[placing.Opening], *, first: bool) -> tuple[Choice, ...]:
    return tuple(
        Choice(one.session.number, one.session.starts_at, one.free <= 0)
        for one in openings
        if one.is_for(first=first) and not one.session.is_seated
    )


def of_entrants(event: Event, judge: Judge, facts: Mapping[int, Facts]) -> dict[int, Outlook]:
    """Both are by entrant id."""
    if not concerns(event):
        return {}
    sales, seats, scores = _Sales(event, facts), _seats(event, judge, facts), _scores(judge, facts)
    return {
        pk: Outlook(sales.waiting(pk), seats.get(pk), scores.get(pk), *sales.reentry(own))
        for pk, own in facts.items()
    }


class _Sales:
    """It reads each thing once, and only if somebody needs it."""

    def __init__(self, event: Event, facts: Mapping[int, Facts]) -> None:
        self._event, self._facts = event, facts
        self._is_sold, self._has_heats = structure.is_sold(event), structure.has_heats(event)

    def waiting(self, pk: int) -> Waiting | None:
        event, facts = self._event, self._facts[pk]
        has_left = facts.disqualified or facts.withdrawn
        if not (self._is_sold and facts.waiting) or has_left or facts.goes:
            return None
        if facts.session is None:
            may_join = self._has_heats and not facts.checked_in and terms.is_provisional(event)
            refund = entering.registration_is_open(event)
            return Waiting(facts.attempts, may_withdraw=refund) if may_join else None
        opening = self._openings.get(facts.session)
        if opening is None:
            return Waiting(facts.attempts, is_being_seated=True)
        session, fills = opening.session, self._has_heats and terms.is_provisional(event)
        table, seat = self._cards.get(pk, (0, None))
        room = Bracket(table_names=event.table_names) if table else None
        others = self._choices[facts.attempts <= 1]
        return Waiting(
            facts.attempts,
            session.number,
            session.starts_at,
            is_due=timetable.has_come(session.starts_at),
            lacks=max(0, self._table_size - opening.taken) if fills else 0,
            table=room.table_name(session.first_spot + table - 1) if room else "",
            seat=seat,
            may_withdraw=entering.takes_entries(event) or timetable.is_on_sale(event),
            other_sessions=tuple(one for one in others if one.number != session.number),
        )

    def reentry(self, facts: Facts) -> tuple[Reentry | None, str]:
        event = self._event
        if not (event.reentry and timetable.is_on_sale(event)):
            return None, ""
        if reentering.own_objection(event, facts):
            only_the_limit = not reentering.own_objection(event, facts._replace(attempts=0))
            return None, "You have had all your attempts." * only_the_limit
        if not self._has_room:
            return None, "No seat is left for a re-entry."
        number, limit = facts.attempts + 1, event.reentry.get("attempts")
        left = limit - facts.attempts if limit else None
        price = structure.price(event, number).total
        return Reentry(number, price, left, self._cut_off, self._choices[False]), ""

    @cached_property
    def _table_size(self) -> int:
        return structure.first_rules(self._event).table_size

    @cached_property
    def _openings(self) -> dict[int, placing.Opening]:
        return {one.session.pk: one for one in placing.openings(self._event)}

    @cached_property
    def _choices(self) -> dict[bool, tuple[Choice, ...]]:
        """For a first attempt, and for another."""
        openings = [] if self._has_heats else list(self._openings.values())
        return {first: _choices(openings, first=first) for first in (True, False)}

    @cached_property
    def _cards(self) -> dict[int, tuple[int, int]]:
        if not self._event.dealing.has_desk:
            return {}
        holders = Entrant.objects.filter(pk__in=list(self._facts), card__isnull=False)
        rows = holders.values_list("pk", "card__table", "card__seat")
        return {pk: (table, seat) for pk, table, seat in rows}

    @cached_property
    def _has_room(self) -> bool:
        return reentering.has_room(self._event)

    @cached_property
    def _cut_off(self) -> datetime | None:
        """A pause stops its clock, and a last session that runs late outlasts it."""
        at = None if self._event.paused_at else terms.sales_end_at(self._event)
        return None if timetable.has_come(at) else at


def _seats(event: Event, judge: Judge, facts: Mapping[int, Facts]) -> dict[int, Seat]:
    seated = [pk for pk, one in facts.items() if one.finished is False and not one.live_seat]
    berths = Berth.objects.filter(entrant__in=seated, match__finished=False, match__table=None)
    rows = list(berths.order_by("pk").values_list("entrant", "match", "seat"))
    matches = Match.objects.select_related("session").in_bulk({row[1] for row in rows})
    for match in matches.values():
        match.round = judge.layout.by_id[match.round_id]
        match.round.bracket = event.bracket
    in_turns = {one.round for one in matches.values() if one.round.has_sessions or one.is_playoff}
    called = {session for round_ in in_turns for session in sessions.called(round_)}

    def seat(match: Match, number: int | None) -> Seat:
        session, in_turn = match.session, match.round in in_turns
        waits = in_turn and session.status == Session.Status.SEATED and session not in called
        named = match.round.has_sessions or match.is_playoff
        return Seat(match.name, number, named, match.is_playoff, waits)

    return {pk: seat(matches[match], number) for pk, match, number in rows}


def _scores(judge: Judge, facts: Mapping[int, Facts]) -> dict[int, Score]:
    found: dict[int, Score] = {}
    for pk in {one.round for one in facts.values() if one.round}:
        if (round_ := judge.layout.by_id[pk]).leaders:
            found |= _scores_in(round_, [key for key, one in facts.items() if one.round == pk])
    return found


def _scores_in(round_: Round, entrants: list[int]) -> dict[int, Score]:
    board = best_scores(round_)
    own = dict(board.filter(entrant__in=entrants).values_list("entrant", "half_chips"))
    if not own or round_.status == Round.Status.FINISHED:
        return {pk: Score(as_text(chips or 0)) for pk, chips in own.items()}
    ranks, above, to_beat = {}, 0, ""
    levels = board.values_list("half_chips").annotate(players=Count("pk")).order_by("-half_chips")
    for chips, players in levels:
        ranks[chips] = (above + 1, players > 1)
        if above < round_.leaders <= above + players:
            to_beat = as_text(chips or 0)
        above += players
    # A result that came in between the two queries is put right by the refresh that follows it.
    return {
        pk: Score(as_text(chips or 0), *ranks.get(chips, (0, False)), to_beat)
        for pk, chips in own.items()
    }
