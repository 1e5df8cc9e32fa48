"""Who has a seat in a round, and in which of its sessions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from blackjack import lots
from bracket.models import Berth, Entrant, Round, Session
from bracket.rounds import advancing, dealing, draws, feeders, tie_lots
from core import bulk

_DIRECT, _WILDCARD_GAME, _WILDCARD_SEAT = map(int, Berth.Route)
BEST_LOT, SESSIONS_LOT = "best", "sessions"


class Newcomer(NamedTuple):
    entrant_id: int
    arrival: lots.Arrival
    came_from_id: int | None = None


class Allotment(NamedTuple):
    arrivals: list[list[lots.Arrival]]  # for each session in turn
    lots: list[tie_lots.Drawn]


def unseated(entrants: QuerySet[Entrant]) -> QuerySet[Entrant]:
    """Those of them whose latest attempt has had no seat in the first round."""
    seats = Berth.objects.filter(
        entrant=OuterRef("pk"), round__number=1, attempt=OuterRef("attempts")
    )
    return entrants.filter(~Exists(seats), attempts__gt=0)


def _origin(match: int, apart: int) -> int:
    return lots.APART + apart if apart else match


def newcomers(entrants: QuerySet[Entrant]) -> dict[int, Newcomer]:
    """By entrant number, for a seating that follows no earlier round."""
    rows = bulk.fetch(entrants, "pk", "number", "value", "apart")
    return {
        number: Newcomer(pk, lots.Arrival(number, value, _DIRECT, _origin(0, apart)))
        for pk, number, value, apart in rows
    }


def of_round(round_: Round) -> dict[int, Newcomer]:
    """Who has a seat in it as things stand, by entrant number."""
    if round_.number == 1:
        entrants = round_.bracket.entrants.filter(disqualified=False, attempts__gt=0)
        return newcomers(dealing.of(round_.bracket).present(entrants))
    field, chosen = {}, set(_wildcards(round_))
    earns = Berth.Goes.WILDCARD_GAME.value if round_.wildcard_games else Berth.Goes.ON.value
    of_entrant = ("entrant", "entrant__number", "entrant__value", "entrant__apart")
    # In order of rounds, so that an entrant's latest berth is the one that counts.
    for feeder in feeders.feeders(round_):
        by_place = _WILDCARD_GAME if feeder.wildcard_games else _DIRECT
        berths = feeder.berths.filter(entrant__disqualified=False, counts=True)
        wanted = berths if chosen else berths.filter(goes=earns)
        for pk, match, goes, entrant, number, value, apart in bulk.fetch(
            wanted, "pk", "match", "goes", *of_entrant
        ):
            if goes == earns or number in chosen:
                route = by_place if goes == earns else _WILDCARD_SEAT
                arrival = lots.Arrival(number, value, route, _origin(match, apart))
                field[number] = Newcomer(entrant, arrival, pk)
    return field


def _wildcards(round_: Round) -> list[int]:
    """Entrant numbers."""
    if not round_.drawn:
        return []
    if round_.fill == Round.Fill.BEST:
        return best_stacks(round_)[0].chosen
    draw = draws.standing_draw(round_)
    return [ticket.id for ticket in draws.winners(draw)] if draw else []


def best_stacks(round_: Round) -> list[tie_lots.Drawn]:
    """The lot for its wildcard seats, if they go to the best stacks."""
    if not round_.drawn or round_.fill != Round.Fill.BEST:
        return []
    columns = ("entrant__number", "match", "place", "half_chips", "round__leaders")
    contenders = [  # After a leaderboard, nobody is behind anybody at their own table.
        advancing.Contender(number, match, 0 if leaders else place or 0, half_chips or 0)
        for number, match, place, half_chips, leaders in bulk.fetch(
            feeders.hopefuls(round_), *columns
        )
    ]
    title, ranked = f"The best stacks, for the {round_}", advancing.by_best_stack(contenders)
    return [tie_lots.draw(round_, BEST_LOT, title, ranked, round_.drawn)]


def as_drawn(session: Session) -> dict[int, Newcomer]:
    """As its seating began, whoever has been disqualified or changed their value since."""
    round_, arrivals = session.of_round, feeders.arrivals_of(session)
    entrants = round_.bracket.entrants.all()
    if len(arrivals) <= bulk.BATCH:
        entrants = entrants.filter(number__in=[one.id for one in arrivals])
    keys = {row[0]: row[1] for row in bulk.fetch(entrants, "number", "pk")}
    berths: dict[int, int] = {}
    for feeder in () if session.playoff else feeders.feeders(round_):
        counted = bulk.fetch(feeder.berths.filter(counts=True), "entrant", "pk")
        berths |= {row[0]: row[1] for row in counted}
    return {one.id: Newcomer(keys[one.id], one, berths.get(keys[one.id])) for one in arrivals}


def in_order(field: Mapping[int, Newcomer]) -> list[lots.Arrival]:
    return [field[number].arrival for number in sorted(field)]


def allot(sessions: Sequence[Session], field: Mapping[int, Newcomer]) -> Allotment:
    """Players are dealt round all the sessions' tables, so that neighbours in the lot part."""
    if len(sessions) == 1:
        return Allotment([in_order(field)], [])
    first = sessions[0]
    label = f"{SESSIONS_LOT}-{first.playoff}" if first.playoff else SESSIONS_LOT
    title = f"The order in which players were dealt to the sessions of the {first.of_round}"
    ranks = {number: (one.arrival.route, one.arrival.origin) for number, one in field.items()}
    candidates = [lots.Candidate(*pair) for pair in advancing.shared_places(ranks).items()]
    lot = tie_lots.draw(first.of_round, label, title, candidates)
    owners = [index for index, one in enumerate(sessions) for _ in range(one.table_count)]
    arrivals: list[list[lots.Arrival]] = [[] for _ in sessions]
    for position, one in enumerate(lot.order):
        arrivals[owners[position % len(owners)]].append(field[one.id].arrival)
    return Allotment(list(map(sorted, arrivals)), [lot])
