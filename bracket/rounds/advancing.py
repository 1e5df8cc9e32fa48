"""B7 to B9 as plain functions: who goes on, who holds tickets, and the overall places."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from blackjack.randomness import Stream
from bracket.planning.plans import ON, OUT, WILDCARD_GAME

K = TypeVar("K", bound=Hashable)


class Finisher(NamedTuple):
    id: int
    place: int
    forfeited: bool = False


class Fate(NamedTuple):
    goes: str
    tickets: int


class Contender(NamedTuple):
    """Somebody who did not go on, and might have a wildcard seat for their stack."""

    id: int
    table: int
    place: int
    half_chips: int


def fates(
    finishers: Sequence[Finisher], cuts: Sequence[int], largest_table: int, lot: Stream
) -> dict[int, Fate]:
    """Forfeiters are passed over, so the next-placed move up, by lot among equals."""
    order = sorted(lot.shuffled(sorted(finishers)), key=lambda finisher: finisher.place)
    result = {finisher.id: Fate(OUT, 0) for finisher in finishers}
    for position, finisher in enumerate(one for one in order if not one.forfeited):
        if position < cuts[0]:
            result[finisher.id] = Fate(ON, 0)
        elif position < cuts[-1]:
            result[finisher.id] = Fate(WILDCARD_GAME, 0)
        else:
            result[finisher.id] = Fate(OUT, largest_table - finisher.place + 1)
    return result


def best_stacks(contenders: Sequence[Contender], seats: int, lot: Stream) -> list[int]:
    """Each table's next-placed player before any table's one after; then by stack; then by lot."""
    places: dict[int, list[int]] = {}
    for contender in contenders:
        places.setdefault(contender.table, []).append(contender.place)

    def merit(contender: Contender) -> tuple[int, int]:
        ahead = sum(place < contender.place for place in places[contender.table])
        return ahead, -contender.half_chips

    return [one.id for one in sorted(lot.shuffled(sorted(contenders)), key=merit)[:seats]]


def shared_places(results: Mapping[K, tuple[int, ...]]) -> dict[K, int]:
    """Lower results are better, and equal ones share the better place: 1, 2, 2, 4."""
    place, place_of = 1, {}
    for result, count in sorted(Counter(results.values()).items()):
        place_of[result] = place
        place += count
    return {key: place_of[result] for key, result in results.items()}
