"""Everything decided by lot apart from the cards: seats, the button, tables and tickets.

Each rule here is published in docs/fairness.md and repeated by the browser's verifier.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from blackjack.randomness import Stream, mix
from blackjack.rules import Rules

# A keep-apart group is given an origin of its own, above that of any table (E8).
APART = 10**12


class Sitter(NamedTuple):
    id: int
    value: str


class Holder(NamedTuple):
    id: int
    value: str
    tickets: int


class Arrival(NamedTuple):
    """A player to be given a table in a round."""

    id: int
    value: str
    route: int  # 0 straight on, 1 through a wildcard game, 2 in a wildcard seat
    origin: int  # players from one table share a number; 0 in the first round


class DrawnTicket(NamedTuple):
    ticket: int  # from 1, numbered through the holders in order
    id: int


def table_key(seed: bytes, sitters: Sequence[Sitter]) -> bytes:
    return mix(seed, ["table", *(field for sitter in sitters for field in sitter)])


def draw_key(seed: bytes, seats: int, holders: Sequence[Holder]) -> bytes:
    return mix(seed, ["draw", seats, *(field for holder in holders for field in holder)])


def seating_key(seed: bytes, tables: int, arrivals: Sequence[Arrival]) -> bytes:
    return mix(seed, ["seating", tables, *(field for arrival in arrivals for field in arrival)])


def draw_seats(key: bytes, sitters: Sequence[Sitter]) -> list[int]:
    """The players' ids, from seat 1."""
    return Stream(key, "seats").shuffled(sitter.id for sitter in sitters)


def draw_button(key: bytes, rules: Rules, seats: int) -> int:
    return 1 + Stream(key, "button").below(seats) if rules.first_button == "drawn" else 1


def draw_tickets(key: bytes, seats: int, holders: Sequence[Holder]) -> list[DrawnTicket]:
    """Skipping a winner's other tickets is the same as taking them out of the drum (B7)."""
    owners = [holder.id for holder in holders for _ in range(holder.tickets)]
    winners: dict[int, DrawnTicket] = {}
    for index in Stream(key, "tickets").shuffled(range(len(owners))):
        if len(winners) == seats:
            break
        winners.setdefault(owners[index], DrawnTicket(index + 1, owners[index]))
    return list(winners.values())


def draw_tables(key: bytes, tables: int, arrivals: Sequence[Arrival]) -> list[list[int]]:
    """Even tables, each route spread evenly, and old table-mates kept apart (B2, B3, B6)."""
    order = Stream(key, "tables").shuffled(arrivals)
    first_seen: dict[int, int] = {}
    for arrival in order:
        first_seen.setdefault(arrival.origin, len(first_seen))
    # Dealt round the tables like cards, so neighbours in this order part.
    order.sort(key=lambda arrival: (arrival.route, first_seen[arrival.origin]))
    _part_table_mates(order, tables)
    return [sorted(arrival.id for arrival in order[table::tables]) for table in range(tables)]


def _part_table_mates(order: list[Arrival], tables: int) -> None:
    """Swap players of one route wherever that leaves fewer pairs of old table-mates."""
    seated = Counter((index % tables, arrival.origin) for index, arrival in enumerate(order))
    for here in range(len(order)):
        mover, home = order[here], here % tables
        if not mover.origin or seated[home, mover.origin] == 1:
            continue
        for there, other in enumerate(order):
            away = there % tables
            if away == home or other.route != mover.route or other.origin == mover.origin:
                continue
            pairs_now = seated[home, mover.origin] + seated[away, other.origin] - 2
            if seated[away, mover.origin] + seated[home, other.origin] < pairs_now:
                seated.subtract([(home, mover.origin), (away, other.origin)])
                seated.update([(away, mover.origin), (home, other.origin)])
                order[here], order[there] = other, mover
                break


class Candidate(NamedTuple):
    id: int
    rank: int  # the lower the better. The lot decides only among equals


def lot_key(seed: bytes, label: str, seats: int, candidates: Sequence[Candidate]) -> bytes:
    """Nothing is drawn from it. It only ties a proof to its inputs."""
    return mix(seed, ["lot", label, seats, *(field for one in candidates for field in one)])


def draw_order(lot: Stream, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The best first."""
    return sorted(lot.shuffled(sorted(candidates)), key=lambda one: one.rank)


class CardStep(NamedTuple):
    """A player draws a seat from a session's hat; or, with no tables, puts theirs back."""

    id: int
    tables: int
    value: str = ""
    apart: int = 0  # players who share a number are kept apart
    fixed_seat: int = 0


def cards_key(seed: bytes, table_size: int, steps: Sequence[CardStep]) -> bytes:
    """Only for a proof, as `lot_key` is: each card is drawn from a key of its own."""
    return mix(seed, ["cards", table_size, *(field for step in steps for field in step)])


class Hat:
    """Seats that are drawn one at a time, so that each buyer learns theirs at once (E8)."""

    def __init__(self, seed: bytes, table_size: int, steps_taken: int = 0) -> None:
        self._seed, self._table_size, self._steps = seed, table_size, steps_taken
        self._apart: dict[int, int] = {}
        self.held: dict[int, tuple[int, int]] = {}  # each player's table and seat, oldest first

    def note(self, player: int, card: tuple[int, int], apart: int) -> None:
        """A card that an earlier step gave."""
        self.held[player], self._apart[player] = card, apart

    def take(self, step: CardStep) -> tuple[int, int]:
        """The table and seat. Raises LookupError if there is none to draw or to put back."""
        self._steps += 1
        if not step.tables:
            return self.held.pop(step.id)
        cards = self._cards_for(step)
        if step.id in self.held or not cards:
            raise LookupError(step.id)
        key = mix(self._seed, ["card", self._steps, step.value])
        card = cards[Stream(key, "card").below(len(cards))]
        self.note(step.id, card, step.apart)
        return card

    def _cards_for(self, step: CardStep) -> list[tuple[int, int]]:
        """Free seats at the emptiest tables. Each wish narrows them, unless none would be left."""
        taken, seated = set(self.held.values()), Counter(table for table, _ in self.held.values())
        fewest = min(seated[table] for table in range(1, step.tables + 1))
        mates = {at for id_, (at, _) in self.held.items() if self._apart[id_] == step.apart != 0}
        cards = [
            (table, seat)
            for table in range(1, step.tables + 1)
            if seated[table] == fewest
            for seat in range(1, self._table_size + 1)
            if (table, seat) not in taken
        ]
        cards = [card for card in cards if card[1] == step.fixed_seat] or cards
        return [card for card in cards if card[0] not in mates] or cards
