"""The tables and sessions of a round that is not seated yet, as its plan has them."""

from collections.abc import Sequence

from bracket.planning import plans
from bracket.planning.plans import RoundPlan
from tournaments.views.spectating import cards
from tournaments.views.spectating.cards import Card
from tournaments.views.spectating.overview import Overview


def places(planned: RoundPlan, window: range) -> list[tuple[int, int]]:
    """For those of its tables: the number of the session, and which of the room's tables it is."""
    return [
        (session, spot)
        for session, tables in enumerate(planned.sessions, start=1)
        for spot in range(1, min(len(tables), window.stop) + 1)
    ][window.start - 1 : window.stop - 1]


def tables(overview: Overview, plan: Sequence[RoundPlan], number: int, window: range) -> list[Card]:
    planned, ended = plan[number - 1], overview.event.has_ended
    is_final_table = planned.is_final and not planned.stage.leaders
    seats = [()] * len(window) if ended else _open_seats(plan, number, window)
    return [
        Card(
            table,
            "planned",
            "Not played" if ended else "",
            open_seats=own,
            title=cards.title_of(overview, spot, is_final_table=is_final_table),
            is_final_table=is_final_table,
        )
        for table, (_, spot), own in zip(window, places(planned, window), seats, strict=True)
    ]


def _open_seats(plan: Sequence[RoundPlan], number: int, window: range) -> list[tuple[str, ...]]:
    """Seats are dealt round the tables route by route, so each one's route is known already."""
    planned, earlier = plan[number - 1], plan[: number - 1]
    players, table_count = planned.players, len(planned.tables)
    straight_on, by_place = "Open seat", players - planned.stage.drawn
    by_game = by_place
    if earlier and earlier[-1].stage.wildcard_games:
        by_game -= len(earlier[-1].tables) * earlier[-1].stage.advance
        earlier = earlier[:-1]
    if earlier:
        who = "Runner-up," if planned.stage.wildcard_games else "From"
        straight_on = "From the leaderboard" if earlier[-1].stage.leaders else ""
        straight_on = straight_on or f"{who} {earlier[-1].title}"
    spare = "Second Chance draw" if planned.stage.fill == plans.DRAW else "Best next-placed stack"

    def route(index: int) -> str:
        if index < by_game:
            return straight_on
        return "From a wildcard game" if index < by_place else spare

    return [tuple(map(route, range(table - 1, players, table_count))) for table in window]
