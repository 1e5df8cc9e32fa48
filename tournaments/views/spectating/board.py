"""The bracket as columns of tables. Each column shows one page of its round."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple
from urllib.parse import urlencode

from django.db.models import Q
from django.http import QueryDict

from blackjack.wording import counted
from bracket.models import Draw, Lot, Round, Session
from bracket.planning import plans
from bracket.planning.plans import RoundPlan
from bracket.rounds import proofs
from tournaments.events import structure, terms
from tournaments.views.spectating import cards, following, leaderboard, planned
from tournaments.views.spectating.cards import Card
from tournaments.views.spectating.overview import Overview

TABLES_A_PAGE = 12


class DrawLink(NamedTuple):
    id: int
    seats: int
    state: str  # "coming", "live", "held", "void" or "dropped"
    commitment: str
    void_reason: str


class Pager(NamedTuple):
    first: int
    last: int
    total: int
    earlier: str
    later: str


class Group(NamedTuple):
    """The tables of one session. It has no title in a round whose sessions are not named."""

    title: str = ""
    number: int = 0
    cards: tuple[Card, ...] = ()
    is_seated: bool = False
    starts_at: datetime | None = None
    details: tuple[str, ...] = ()
    commitment: str = ""  # of its seating, until it is seated: the browser notes it for the check


class Column(NamedTuple):
    number: int
    title: str
    summary: str
    proviso: str
    has_sessions: bool
    has_leaderboard: bool
    commitment: str  # as a group's, in a round with one session
    unlisted_commitments: tuple[str, ...]  # of the heat that is kept open, or on a later page
    current: bool
    is_final: bool
    wildcard_games: bool
    wildcard_seats: int
    groups: tuple[Group, ...]
    draws: tuple[DrawLink, ...]
    lots: tuple[tuple[int, str], ...]  # ids and titles
    pager: Pager | None

    @property
    def cards(self) -> list[Card]:
        return [card for group in self.groups for card in group.cards]


class Board(NamedTuple):
    slug: str
    columns: tuple[Column, ...]
    followed: int | None
    follow_link: str  # lacks only the entrant's number
    fixed: bool
    outward_query: str  # for links that leave the bracket

    @property
    def has_wildcard_games(self) -> bool:
        return any(column.wildcard_games for column in self.columns)

    @property
    def has_wildcard_seats(self) -> bool:
        return any(column.wildcard_seats for column in self.columns)

    @property
    def has_bettered_scores(self) -> bool:
        shown = (card for column in self.columns if column.has_leaderboard for card in column.cards)
        return any(row.is_bettered for card in shown for row in card.rows)


def build(
    overview: Overview, query: QueryDict, search: following.Search, kept: Mapping[str, str]
) -> Board:
    """`r2=13` in the query shows round 2 from table 13. Every link carries `kept` along."""
    event, rounds = overview.event, overview.rounds
    plan = terms.plan_given(event, rounds)
    followed = search.followed.number if search.followed else None
    turned = {
        f"r{number}": page
        for number in range(1, len(plan) + 1)
        if (page := following.number_in(query, f"r{number}"))
    }
    state = {**kept, **turned} | ({"player": followed} if followed else {})
    pages = _pages_in_play(overview)
    pages |= {f"r{stop.round}": stop.table for stop in search.path if stop.table}
    tallies = {round_.number: overview.tallies.get(round_.pk) for round_ in rounds}
    sold = {1} if structure.is_sold(event) else set()
    windows, pagers = {}, {}
    for number, one in enumerate(plan, start=1):
        tally, name = tallies.get(number), f"r{number}"
        tables = tally.tables if tally else 0 if number in sold else len(one.tables)
        windows[number], pagers[number] = _page(tables, name, (pages | turned).get(name, 1), state)
    wanted = {one.pk: windows[one.number] for one in rounds if tallies[one.number]}
    seated = defaultdict(list)
    for card in cards.load(overview, cards.numbered(wanted)):
        seated[overview.by_id[card.round_id].number].append(card)
    unseated = {number: windows[number] for number in windows.keys() - seated.keys() - sold}
    commitments, lots = _commitments(overview, plan, unseated), _lots(overview)
    on_now = overview.current.number if overview.current and event.has_begun else 0

    def column(number: int, one: RoundPlan) -> Column:
        has_sessions, pager = number in sold or len(one.sessions) > 1, pagers[number]
        groups, commitment, unlisted = list(_seated_groups(seated[number])), "", []
        if number in unseated:
            groups = list(_planned_groups(overview, plan, number, windows[number], commitments))
            commitment = "" if has_sessions else commitments.get((number, 1), "")
        elif number in sold:
            if pager is None or pager.last == pager.total:
                groups += _sold_groups(overview)
            unlisted = [coming.session.commitment for coming in overview.programme.unseated]
        listed = {group.commitment for group in groups}
        return Column(
            number=number,
            title=one.title,
            summary=_summary(one, is_selling=number in sold and overview.programme.is_selling),
            proviso=_proviso(overview, plan) if number not in sold else "",
            has_sessions=has_sessions,
            has_leaderboard=bool(one.stage.leaders),
            commitment=commitment,
            unlisted_commitments=tuple(each for each in unlisted if each not in listed),
            current=number == on_now and not event.has_ended,
            is_final=number == len(plan),
            wildcard_games=one.stage.wildcard_games,
            wildcard_seats=one.stage.drawn,
            groups=tuple(groups),
            draws=tuple(
                _link(draw, event.has_ended)
                for draw in overview.draws
                if draw.round.number == number
            ),
            lots=tuple(lots[number]),
            pager=pager,
        )

    columns = tuple(column(number, one) for number, one in enumerate(plan, start=1))
    follow_link = f"?{urlencode({**kept, 'player': ''})}"
    outward = f"?{urlencode(kept)}" if kept else ""
    return Board(event.slug, columns, followed, follow_link, bool(rounds), outward)


def _pages_in_play(overview: Overview) -> dict[str, int]:
    """A round whose sessions take turns opens on the page that play has reached."""
    round_ = overview.programme.in_play
    tally = overview.tallies.get(round_.pk) if round_ and overview.programme.takes_turns else None
    if round_ is None or tally is None:
        return {}
    reached = tally.first_open or tally.tables
    return {f"r{round_.number}": reached - (reached - 1) % TABLES_A_PAGE}


def _seated_groups(shown: Sequence[Card]) -> Iterator[Group]:
    for session, own in groupby(shown, key=lambda card: card.session):
        if session is None:
            yield Group(cards=tuple(own))
            continue
        details = ("For a tie across the cut",) if session.playoff else ()
        yield Group(str(session), session.number, tuple(own), True, session.starts_at, details)


def _planned_groups(
    overview: Overview,
    plan: Sequence[RoundPlan],
    number: int,
    window: range,
    commitments: Mapping[tuple[int, int], str],
) -> Iterator[Group]:
    shown = planned.tables(overview, plan, number, window)
    if len(plan[number - 1].sessions) == 1:
        yield Group(cards=tuple(shown))
        return
    placed = zip(planned.places(plan[number - 1], window), shown, strict=True)
    for session, own in groupby(placed, key=lambda pair: pair[0][0]):
        tables, commitment = tuple(card for _, card in own), commitments.get((number, session), "")
        yield Group(f"Session {session}", session, tables, commitment=commitment)


def _sold_groups(overview: Overview) -> list[Group]:
    return [
        Group(
            str(one.session),
            one.session.number,
            starts_at=one.session.starts_at,
            details=tuple(filter(None, (one.fullness, one.kept_for))),
            commitment=one.session.commitment,
        )
        for one in overview.programme.coming
    ]


def _commitments(
    overview: Overview, plan: Sequence[RoundPlan], windows: Mapping[int, range]
) -> dict[tuple[int, int], str]:
    """By the numbers of the round and the session, for the sessions that these tables are in."""
    if not overview.rounds:
        return {(1, 1): overview.event.bracket.commitment}
    wanted = Q(pk__in=[])
    for number, window in windows.items():
        sessions = {session for session, _ in planned.places(plan[number - 1], window)}
        wanted |= Q(round=overview.rounds[number - 1], number__in=sessions)
    return {
        (overview.by_id[one.round_id].number, one.number): one.commitment
        for one in Session.objects.filter(wanted)
        if one.round_id
    }


def _lots(overview: Overview) -> dict[int, list[tuple[int, str]]]:
    """By round number. A lot at one table is on its card, and most events have no other."""
    event, found = overview.event, defaultdict(list)
    may_have = [
        one
        for one in overview.rounds
        if one.has_sessions
        or one.leaders
        or (one.drawn and one.fill == Round.Fill.BEST)
        or (one.number == 1 and (event.prizes or event.top_score_item))
    ]
    lots = Lot.objects.filter(round__in=may_have).exclude(label__startswith=cards.TABLE_LOT)
    for round_id, pk, title in lots.values_list("round", "pk", "title"):
        found[overview.by_id[round_id].number].append((pk, title))
    return found


def _page(
    tables: int, name: str, wanted: int, state: Mapping[str, object]
) -> tuple[range, Pager | None]:
    if tables <= TABLES_A_PAGE:
        return range(1, tables + 1), None
    first = min(wanted, tables)
    last = min(first + TABLES_A_PAGE - 1, tables)
    # Turning past either end comes round to the other.
    before = max(1, (first if first > 1 else tables + 1) - TABLES_A_PAGE)
    earlier, later = (f"?{urlencode({**state, name: to})}" for to in (before, last % tables + 1))
    return range(first, last + 1), Pager(first, last, tables, earlier, later)


def _summary(one: RoundPlan, *, is_selling: bool) -> str:
    leaders, advance = one.stage.leaders, one.stage.advance
    if one.is_final and not leaders:
        return f"{counted(one.players, 'player')}, {counted(one.rules.hands, 'hand')}"
    if leaders:
        going = leaderboard.terms_of(leaders, is_final=one.is_final)
    else:
        going = "winner goes on" if advance == 1 else f"top {advance} go on"
    if is_selling:
        return f"Tables of up to {one.rules.table_size}, {going}"
    return f"{plans.describe_tables(one.tables)}, {going}"


def _proviso(overview: Overview, plan: Sequence[RoundPlan]) -> str:
    """Until the cut-off, a plan is for the larger of the expected and the present field (E4)."""
    event, field = overview.event, plan[0].players
    is_open = terms.is_provisional(event) and not terms.field_is_settled(event)
    if event.has_ended or not (is_open and (event.expected_entries or structure.is_sold(event))):
        return ""
    is_expected = field <= (event.expected_entries or 0)
    which = f"the expected field of {field:,}" if is_expected else "the field so far"
    return f"For {which}, until {'sales end' if structure.is_sold(event) else 'entries close'}"


def _link(draw: Draw, event_has_ended: bool) -> DrawLink:
    if draw.void_reason:
        state = "void"
    elif draw.held_at:
        state = "held" if proofs.draw_is_over(draw) else "live"
    else:
        state = "dropped" if event_has_ended else "coming"
    return DrawLink(draw.pk, draw.seats, state, draw.commitment, draw.void_reason)
