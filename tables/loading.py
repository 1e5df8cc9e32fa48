"""From rows to a live table."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from django.db.models import QuerySet

from accounts.models import User
from blackjack import engine, lots
from blackjack.chips import halves
from blackjack.commands import Forfeit
from blackjack.shoe import first_shoe
from core import clock, rows
from core.prepared import prepared
from tables.live import snapshots, steps
from tables.live.orders import read_order
from tables.live.state import Live, Setup, Step
from tables.models import Move, Seat, Table


class Logged(NamedTuple):
    seq: int
    at: int
    order: str


def seats_of(table: Table) -> list[Seat]:
    return list(table.seats.select_related("user"))


def seats_at(tables: Iterable[Table]) -> dict[int, list[Seat]]:
    """By table id."""
    found: dict[int, list[Seat]] = {table.pk: [] for table in tables}
    seats = rows.load(Seat, f"table_id IN ({rows.marks(found)}) ORDER BY entrant", *found)
    users = rows.by_key(User, [seat.user_id for seat in seats])
    for seat in seats:
        seat.user = users[seat.user_id]
        found[seat.table_id].append(seat)
    return found


def sitters(seats: Iterable[Seat]) -> list[lots.Sitter]:
    return sorted(lots.Sitter(seat.entrant, seat.value) for seat in seats)


def table_key(table: Table, seats: Iterable[Seat]) -> bytes:
    return lots.table_key(table.seed_bytes, sitters(seats))


def seat_order(table: Table, seats: list[Seat]) -> list[int]:
    """The entrants, from seat 1."""
    if table.prelude:
        return sorted(seat.entrant for seat in seats)
    return lots.draw_seats(table_key(table, seats), sitters(seats))


def given_cards(table: Table) -> tuple[str, ...]:
    return tuple(table.prelude["cards"].split()) if table.prelude else ()


def opening(table: Table, seats: list[Seat]) -> Live:
    """The table as play began."""
    assert table.began_at is not None
    key, rules = table_key(table, seats), table.full_rules
    numbered = {seat.number: seat for seat in seats if seat.number}
    bots = frozenset(number for number, seat in numbered.items() if seat.user.is_bot)
    in_order = [numbered[number] for number in sorted(numbered)]
    button = lots.draw_button(key, rules, len(seats))
    game = engine.open_table(
        rules,
        [halves(seat.chips) for seat in in_order],
        first_shoe(key, rules, given_cards(table)),
        cuts=table.cuts,
        button=table.prelude["button"] if table.prelude else button,
        first_hand=table.first_hand,
        extra_power_chips=[seat.extra_power_chips for seat in in_order],
    )
    for number, seat in sorted(numbered.items()):
        if seat.forfeited and not game.over:
            game, _ = engine.apply(game, Forfeit(number))
    humans, has_experts = frozenset(numbered) - bots, table.has_experts
    setup = Setup(table.pk, table.page, table.pace, humans, bots, has_experts)
    live = steps.begin(setup, game, clock.milliseconds(table.began_at))
    return reduce(steps.bar, (number for number, seat in numbered.items() if seat.barred), live)


@prepared
def _moves_after(table_id: int, seq: int) -> QuerySet[Move, tuple[int, int, str]]:
    moves = Move.objects.filter(table=table_id, seq__gt=seq).order_by("seq")
    return moves.values_list("seq", "at", "order")


def log_after(table_id: int, seq: int) -> list[Logged]:
    return [Logged(*row) for row in _moves_after(table_id, seq)]


def replay(live: Live, log: Iterable[Logged]) -> Iterator[Step]:
    for line in log:
        step = steps.advance(live, read_order(line.order), line.at)
        live = step.live
        yield step


def current(table: Table, seats: list[Seat]) -> Live:
    """The table now: its last snapshot, and the log since."""
    live = opening(table, seats)
    if table.snapshot:
        live = snapshots.restore(table.snapshot, live)
    for step in replay(live, log_after(table.pk, live.seq) if table.seq > live.seq else ()):
        live = step.live
    return live


def several(table_ids: Sequence[int]) -> dict[int, tuple[Live, list[Seat]]]:
    """By id, those of these tables whose play has begun."""
    begun = list(Table.objects.filter(pk__in=table_ids, began_at__isnull=False))
    seats = seats_at(begun)
    return {table.pk: (current(table, seats[table.pk]), seats[table.pk]) for table in begun}
