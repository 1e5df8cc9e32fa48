"""Who goes on from a round, who holds tickets, and the overall places, as plain functions.

`decide` takes a whole round's results. Table places (B8) and the leaderboard (E5) are its steps,
and the next round's wildcard seats go to those whom it leaves with tickets (B7, E7).
"""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from blackjack.lots import Candidate, draw_order
from blackjack.randomness import Stream
from bracket.planning.plans import BY_ATTEMPT, BY_PERSON, ON, OUT, WILDCARD_GAME

K = TypeVar("K", bound=Hashable)

_PASSED_OVER = 99  # below every place at a table


class Finisher(NamedTuple):
    id: int
    place: int
    forfeited: bool = False
    half_chips: int = 0


class PlayedTable(NamedTuple):
    number: int
    finishers: Sequence[Finisher]
    seed: bytes  # its session's


class Terms(NamedTuple):
    cuts: Sequence[int]  # how many go on from a table, and then how many have any seat
    largest_table: int
    leaders: Collection[int] | None = None  # on a leaderboard: those who go on, once it is settled


class Fate(NamedTuple):
    goes: str
    tickets: int
    counts: bool = True  # It is this person's best table of the round.


class Decided(NamedTuple):
    fates: dict[int, dict[int, Fate]]  # by table, then by player
    lots: dict[int, list[Candidate]]  # the order at each table where a lot gave somebody a seat


class Playoff(NamedTuple):
    players: Collection[int]
    ranks: Mapping[int, int] | None  # the lower the better. None until it is over
    is_one_table: bool


class Board(NamedTuple):
    candidates: list[Candidate]  # everybody with a score
    tied: list[int]  # across the cut, if a playoff is still to settle that
    open_seats: int  # for them
    playoffs_used: list[int]  # by their index


class Contender(NamedTuple):
    """Somebody who did not go on, and might have a wildcard seat for their stack."""

    id: int
    table: int
    place: int
    half_chips: int


def decide(tables: Sequence[PlayedTable], terms: Terms) -> Decided:
    """Nobody gets two seats: at their later tables, somebody who has one is passed over."""
    decided, seated = Decided({}, {}), set[int]()
    for table in sorted(tables, key=lambda one: one.number):
        finishers = [
            one._replace(forfeited=True) if one.id in seated else one for one in table.finishers
        ]
        order = draw_order(Stream(table.seed, f"lot-{table.number}"), _by_place(finishers))
        decided.fates[table.number] = own = _by_order(order, terms)
        seated.update(player for player, fate in own.items() if fate.goes)
        if len({(one.rank, own[one.id].goes) for one in order}) > len({one.rank for one in order}):
            decided.lots[table.number] = order
    best = _best_tables(tables, decided.fates, by_stack=terms.leaders is not None)
    for number, own in decided.fates.items():
        for player in own:
            if best[player] != number:
                own[player] = Fate(OUT, 0, counts=False)
            elif player in (terms.leaders or ()):
                own[player] = Fate(ON, 0)
    return decided


def _by_place(finishers: Sequence[Finisher]) -> list[Candidate]:
    return [Candidate(one.id, _PASSED_OVER if one.forfeited else one.place) for one in finishers]


def _by_order(order: Sequence[Candidate], terms: Terms) -> dict[int, Fate]:
    """Forfeiters are passed over, so the next-placed move up."""
    fates, cuts = {}, terms.cuts or (0,)
    for position, (player, place) in enumerate(order):
        if place == _PASSED_OVER:
            fates[player] = Fate(OUT, 0)
        elif position < cuts[-1]:
            fates[player] = Fate(ON if position < cuts[0] else WILDCARD_GAME, 0)
        else:
            fates[player] = Fate(OUT, terms.largest_table - place + 1)
    return fates


def _best_tables(
    tables: Sequence[PlayedTable], fates: Mapping[int, Mapping[int, Fate]], *, by_stack: bool
) -> dict[int, int]:
    merits: dict[int, tuple[int, ...]] = {}
    for number, finishers, _ in tables:
        for one in finishers:
            place, has_no_seat = 0 if by_stack else one.place, not fates[number][one.id].goes
            merit = (has_no_seat, one.forfeited, place, -one.half_chips, number)
            merits[one.id] = min(merit, merits.get(one.id, merit))
    return {player: merit[-1] for player, merit in merits.items()}


def best_scores(tables: Sequence[PlayedTable]) -> dict[int, int]:
    """A forfeited attempt has no score."""
    scores: dict[int, int] = {}
    for one in (one for table in tables for one in table.finishers if not one.forfeited):
        scores[one.id] = max(one.half_chips, scores.get(one.id, 0))
    return scores


def leaderboard(scores: Mapping[int, int], leaders: int, playoffs: Sequence[Playoff] = ()) -> Board:
    """A tie that one table has played off, or that a playoff has not narrowed, is left to a lot."""
    merits: dict[int, tuple[int, ...]] = {player: (-score,) for player, score in scores.items()}
    tied, open_seats = _across_the_cut(merits, leaders)
    used = []
    for index, playoff in enumerate(playoffs):
        if not tied or not set(tied) <= set(playoff.players):
            continue  # A ruling or a correction has changed the tie.
        used.append(index)
        if playoff.ranks is None:
            break
        merits |= {player: (*merits[player], playoff.ranks[player]) for player in tied}
        before, (tied, open_seats) = tied, _across_the_cut(merits, leaders)
        if playoff.is_one_table or tied == before:
            tied = []
    candidates = [Candidate(*pair) for pair in shared_places(merits).items()]
    return Board(candidates, tied, open_seats, used)


def _across_the_cut(merits: Mapping[int, tuple[int, ...]], cut: int) -> tuple[list[int], int]:
    order = sorted(merits.values())
    if len(order) <= cut or order[cut - 1] != order[cut]:
        return [], 0
    tied = sorted(player for player, merit in merits.items() if merit == order[cut])
    return tied, cut - order.index(order[cut])


def by_best_stack(contenders: Sequence[Contender]) -> list[Candidate]:
    """Each table's next-placed player before any table's one after; then by stack."""
    places: dict[int, list[int]] = {}
    for contender in contenders:
        places.setdefault(contender.table, []).append(contender.place)
    merits = {
        one.id: (sum(place < one.place for place in places[one.table]), -one.half_chips)
        for one in contenders
    }
    return [Candidate(*pair) for pair in shared_places(merits).items()]


def tickets(kind: str, by_place: int, attempts: int, extra: int) -> int:
    """In a draw of that kind, for somebody who has no seat and did not forfeit (E7)."""
    return extra + {BY_PERSON: 1, BY_ATTEMPT: max(1, attempts)}.get(kind, by_place)


def shared_places(results: Mapping[K, tuple[int, ...]]) -> dict[K, int]:
    """Lower results are better, and equal ones share the better place: 1, 2, 2, 4."""
    place, place_of = 1, {}
    for result, count in sorted(Counter(results.values()).items()):
        place_of[result] = place
        place += count
    return {key: place_of[result] for key, result in results.items()}
