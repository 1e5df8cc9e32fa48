"""Giving each player of a round a table."""

from collections.abc import Mapping
from typing import NamedTuple

from blackjack import lots
from blackjack.table.state import Exit
from bracket.models import Berth, Entrant, Match, Round
from bracket.rounds import advancing, dealing, draws, feeders


class Newcomer(NamedTuple):
    entrant: Entrant
    route: int = Berth.Route.DIRECT
    came_from: Berth | None = None

    @property
    def arrival(self) -> lots.Arrival:
        origin = self.came_from.match_id if self.came_from else 0
        return lots.Arrival(self.entrant.number, self.entrant.value, int(self.route), origin)


def field_of(round_: Round) -> dict[int, Newcomer]:
    """Who has a seat in this round as things stand, by entrant number."""
    if round_.number == 1:
        present = dealing.of(round_.bracket).present(round_.bracket.entrants.all())
        field = [Newcomer(one) for one in present]
    else:
        field = [
            Newcomer(berth.entrant, Berth.Route.WILDCARD_SEAT, berth)
            for berth in _wildcard_berths(round_)
        ]
        for berth in feeders.qualified(round_).select_related("entrant", "round"):
            route = Berth.Route.WILDCARD_GAME if berth.round.wildcard_games else Berth.Route.DIRECT
            field.append(Newcomer(berth.entrant, route, berth))
    return {one.entrant.number: one for one in field if not one.entrant.disqualified}


def _wildcard_berths(round_: Round) -> list[Berth]:
    if not round_.drawn:
        return []
    if draw := draws.standing_draw(round_):
        chosen = [ticket.id for ticket in draws.winners(draw)]
    else:
        rows = feeders.hopefuls(round_).values_list(
            "entrant__number", "match", "place", "half_chips"
        )
        contenders = [
            advancing.Contender(number, match, place or 0, half_chips or 0)
            for number, match, place, half_chips in rows
        ]
        chosen = advancing.best_stacks(contenders, round_.drawn, feeders.lot(round_, "best"))
    # In order of rounds, so that an entrant's latest berth is the one that counts.
    berths = Berth.objects.filter(round__in=feeders.feeders(round_), entrant__number__in=chosen)
    latest = {
        one.entrant_id: one for one in berths.select_related("entrant").order_by("round__number")
    }
    return list(latest.values())


def drawn_tables(round_: Round) -> list[list[int]]:
    """Entrant numbers by table, from the round's seed and its stored arrivals."""
    arrivals, tables = feeders.arrivals_of(round_), len(round_.tables)
    return lots.draw_tables(lots.seating_key(round_.seed_bytes, tables, arrivals), tables, arrivals)


def seat_round(round_: Round, add_ons: Mapping[int, int]) -> None:
    """`add_ons` has the extra chips that players bought, by user id."""
    field = field_of(round_)
    round_.arrivals = sorted(newcomer.arrival for newcomer in field.values())
    tables = []
    for number, entrants in enumerate(filter(None, drawn_tables(round_)), start=1):
        match = Match(round=round_, number=number)
        tables.append((match, [new_berth(match, field[entrant], add_ons) for entrant in entrants]))
    dealing.of(round_.bracket).take_seats(round_, tables)
    round_.save()
    Match.objects.bulk_create(match for match, _ in tables)
    Berth.objects.bulk_create(berth for _, berths in tables for berth in berths)


def new_berth(match: Match, newcomer: Newcomer, add_ons: Mapping[int, int]) -> Berth:
    entrant = newcomer.entrant
    return Berth(
        round=match.round,
        match=match,
        entrant=entrant,
        route=newcomer.route,
        came_from=newcomer.came_from,
        chips=match.round.table_rules.chips + add_ons.get(entrant.user_id, 0),
        out=Exit.NO_SHOW if entrant.withdrawn else "",  # B8
    )
