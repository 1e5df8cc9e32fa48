"""Giving each player of a round a table.

The lots are drawn for the whole field, and what they were drawn from is stored (`begin`). The
tables follow from that, so they can be stored a few at a time (`seat`), by any process.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from blackjack import lots
from blackjack.table.state import Exit
from bracket.models import Arrivals, Berth, Entrant, Match, Round
from bracket.rounds import advancing, dealing, draws, feeders
from core import bulk, clock

_DIRECT, _WILDCARD_GAME, _WILDCARD_SEAT = map(int, Berth.Route)


class Newcomer(NamedTuple):
    entrant_id: int
    arrival: lots.Arrival
    came_from_id: int | None = None


class DrawnTable(NamedTuple):
    number: int
    players: list[Newcomer]


def field_of(round_: Round) -> dict[int, Newcomer]:
    """Who has a seat in this round as things stand, by entrant number."""
    if round_.number == 1:
        entrants = round_.bracket.entrants.filter(disqualified=False)
        present = bulk.fetch(dealing.of(round_.bracket).present(entrants), "pk", "number", "value")
        return {
            number: Newcomer(pk, lots.Arrival(number, value, _DIRECT, 0))
            for pk, number, value in present
        }
    field, chosen = {}, set(_wildcards(round_))
    earns = Berth.Goes.WILDCARD_GAME.value if round_.wildcard_games else Berth.Goes.ON.value
    columns = ("pk", "match", "goes", "entrant", "entrant__number", "entrant__value")
    # In order of rounds, so that an entrant's latest berth is the one that counts.
    for feeder in feeders.feeders(round_):
        by_place = _WILDCARD_GAME if feeder.wildcard_games else _DIRECT
        berths = feeder.berths.filter(entrant__disqualified=False)
        rows = bulk.fetch(berths if chosen else berths.filter(goes=earns), *columns)
        for pk, match, goes, entrant, number, value in rows:
            if goes == earns or number in chosen:
                route = by_place if goes == earns else _WILDCARD_SEAT
                field[number] = Newcomer(entrant, lots.Arrival(number, value, route, match), pk)
    return field


def _wildcards(round_: Round) -> list[int]:
    """Entrant numbers."""
    if not round_.drawn:
        return []
    if draw := draws.standing_draw(round_):
        return [ticket.id for ticket in draws.winners(draw)]
    rows = bulk.fetch(feeders.hopefuls(round_), "entrant__number", "match", "place", "half_chips")
    contenders = [
        advancing.Contender(number, match, place or 0, half_chips or 0)
        for number, match, place, half_chips in rows
    ]
    return advancing.best_stacks(contenders, round_.drawn, feeders.lot(round_, "best"))


def field_as_drawn(round_: Round) -> dict[int, Newcomer]:
    """As `begin` stored it, whoever has been disqualified or changed their value since."""
    entrants = {row[0]: row[1] for row in bulk.fetch(round_.bracket.entrants.all(), "number", "pk")}
    earlier = Berth.objects.filter(round__in=feeders.feeders(round_))
    berths = {(row[0], row[1]): row[2] for row in bulk.fetch(earlier, "match", "entrant", "pk")}
    return {
        one.id: Newcomer(entrants[one.id], one, berths.get((one.origin, entrants[one.id])))
        for one in feeders.arrivals_of(round_)
    }


def in_order(field: Mapping[int, Newcomer]) -> list[lots.Arrival]:
    return [field[number].arrival for number in sorted(field)]


def drawn_tables(round_: Round, arrivals: Sequence[lots.Arrival]) -> list[list[int]]:
    """Entrant numbers by table, from the round's seed."""
    key = lots.seating_key(round_.seed_bytes, round_.table_count, arrivals)
    return lots.draw_tables(key, round_.table_count, arrivals)


def tables_to_store(round_: Round, field: Mapping[int, Newcomer]) -> list[DrawnTable]:
    drawn = filter(None, drawn_tables(round_, in_order(field)))
    tables = [
        DrawnTable(number, [field[entrant] for entrant in entrants])
        for number, entrants in enumerate(drawn, start=1)
    ]
    return tables[round_.matches.count() :]


def begin(round_: Round, arrivals: Sequence[lots.Arrival]) -> None:
    Arrivals.objects.create(round_id=round_.pk, rows=arrivals)
    round_.status = Round.Status.SEATING
    round_.starts_at = clock.now() if dealing.of(round_.bracket).runs_by_the_clock else None
    round_.save(update_fields=["status", "starts_at"])


def seat(round_: Round, tables: Sequence[DrawnTable], add_ons: Mapping[int, int]) -> list[int]:
    """Store the next tables. Returns the ids of those that the site deals."""
    players = players_now(round_, [one for table in tables for one in table.players], add_ons)
    seating = {number: [players[one.entrant_id] for one in drawn] for number, drawn in tables}
    table_ids, seats = dealing.of(round_.bracket).take_seats(round_, seating)
    numbered = [(number, table_ids.get(number)) for number in seating]
    matches = bulk.insert(Match(round_id=round_.pk), ["number", "table_id"], numbered)
    rows = [
        (match, pk, arrival.route, came_from, seats.get(pk), players[pk].chips, players[pk].out)
        for match, table in zip(matches, tables, strict=True)
        for pk, arrival, came_from in table.players
    ]
    names = ["match_id", "entrant_id", "route", "came_from_id", "seat", "chips", "out"]
    bulk.append(Berth(round_id=round_.pk), names, rows)
    return list(table_ids.values())


def finish(round_: Round) -> None:
    round_.status = dealing.of(round_.bracket).once_seated
    round_.save(update_fields=["status"])


def players_now(
    round_: Round, newcomers: Sequence[Newcomer], add_ons: Mapping[int, int]
) -> dict[int, dealing.Player]:
    """By entrant id. `add_ons` has the extra chips that players bought, by user id."""
    entrants = Entrant.objects.filter(pk__in=[one.entrant_id for one in newcomers])
    rows = bulk.fetch(entrants, "pk", "number", "user", "value", "withdrawn", "disqualified")
    players, chips = {}, round_.table_rules.chips
    for pk, number, user, value, withdrawn, disqualified in rows:
        out = Exit.DISQUALIFIED if disqualified else Exit.NO_SHOW if withdrawn else ""
        players[pk] = dealing.Player(pk, number, user, value, chips + add_ons.get(user, 0), out)
    return players
