"""The bracket as columns of tables. Each column shows one page of its round."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from django.http import QueryDict

from blackjack.wording import counted
from bracket.models import Draw
from bracket.planning import plans
from bracket.planning.plans import RoundPlan
from bracket.rounds import proofs
from tournaments.events import terms
from tournaments.views.spectating import cards, following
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


class Column(NamedTuple):
    number: int
    title: str
    summary: str
    commitment: str  # of its seating, until it is seated: the browser notes it for the check
    current: bool
    is_final: bool
    wildcard_games: bool
    wildcard_seats: int
    cards: tuple[Card, ...]
    draws: tuple[DrawLink, ...]
    pager: Pager | None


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


def build(
    overview: Overview, query: QueryDict, search: following.Search, kept: Mapping[str, str]
) -> Board:
    """`r2=13` in the query shows round 2 from table 13. Every link carries `kept` along."""
    plan, rounds = terms.current_plan(overview.event), overview.rounds
    followed = search.followed.number if search.followed else None
    turned = {
        f"r{number}": page
        for number in range(1, len(plan) + 1)
        if (page := following.number_in(query, f"r{number}"))
    }
    state = {**kept, **turned} | ({"player": followed} if followed else {})
    pages = {f"r{stop.round}": stop.table for stop in search.path}
    tallies = {round_.number: overview.tallies.get(round_.pk) for round_ in rounds}
    windows, pagers = {}, {}
    for number, planned in enumerate(plan, start=1):
        tally, name = tallies.get(number), f"r{number}"
        tables = tally.tables if tally else len(planned.tables)
        windows[number], pagers[number] = _page(tables, name, (pages | turned).get(name, 1), state)
    wanted = {one.pk: windows[one.number] for one in rounds if tallies[one.number]}
    loaded = cards.load(overview.judge, wanted)
    seated = {overview.by_id[round_id].number: own for round_id, own in loaded.items()}
    commitments = {
        one.round.number: one.commitment
        for one in overview.event.bracket.sessions.filter(
            number=1, round__isnull=False
        ).select_related("round")
    } or {1: overview.event.bracket.commitment}
    on_now = overview.current.number if overview.current and overview.event.has_begun else 0
    ended = overview.event.has_ended

    def unseated(number: int) -> list[Card]:
        if ended:
            return [Card(table, "planned", "Not played") for table in windows[number]]
        return _planned_cards(plan, number, windows[number])

    columns = tuple(
        Column(
            number=number,
            title=planned.title,
            summary=_summary(planned),
            commitment="" if number in seated else commitments.get(number, ""),
            current=number == on_now and not ended,
            is_final=number == len(plan),
            wildcard_games=planned.stage.wildcard_games,
            wildcard_seats=planned.stage.drawn,
            cards=tuple(seated.get(number) or unseated(number)),
            draws=tuple(
                _link(draw, ended) for draw in overview.draws if draw.round.number == number
            ),
            pager=pagers[number],
        )
        for number, planned in enumerate(plan, start=1)
    )
    follow_link = f"?{urlencode({**kept, 'player': ''})}"
    outward = f"?{urlencode(kept)}" if kept else ""
    return Board(overview.event.slug, columns, followed, follow_link, bool(rounds), outward)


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


def _summary(planned: RoundPlan) -> str:
    if planned.is_final:
        return f"{counted(planned.players, 'player')}, {counted(planned.rules.hands, 'hand')}"
    advance = planned.stage.advance
    going = "winner goes on" if advance == 1 else f"top {advance} go on"
    return f"{plans.describe_tables(planned.tables)}, {going}"


def _link(draw: Draw, event_has_ended: bool) -> DrawLink:
    if draw.void_reason:
        state = "void"
    elif draw.held_at:
        state = "held" if proofs.draw_is_over(draw) else "live"
    else:
        state = "dropped" if event_has_ended else "coming"
    return DrawLink(draw.pk, draw.seats, state, draw.commitment, draw.void_reason)


def _planned_cards(plan: Sequence[RoundPlan], number: int, window: range) -> list[Card]:
    """Seats are dealt round the tables route by route, so each one's route is known already."""
    planned, earlier = plan[number - 1], plan[: number - 1]
    straight_on, by_place = "Open seat", planned.players - planned.stage.drawn
    by_game = by_place
    if earlier and earlier[-1].stage.wildcard_games:
        by_game -= len(earlier[-1].tables) * earlier[-1].stage.advance
        earlier = earlier[:-1]
    if earlier:
        who = "Runner-up," if planned.stage.wildcard_games else "From"
        straight_on = f"{who} {earlier[-1].title}"
    spare = "Second Chance draw" if planned.stage.fill == plans.DRAW else "Best next-placed stack"

    def seats(table: int) -> tuple[str, ...]:
        return tuple(
            straight_on
            if index < by_game
            else "From a wildcard game"
            if index < by_place
            else spare
            for index in range(table - 1, planned.players, len(planned.tables))
        )

    return [Card(table, "planned", open_seats=seats(table)) for table in window]
