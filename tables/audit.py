"""Replaying every stored table, to see that its rows agree with its log."""

from collections.abc import Iterator

from blackjack.commands import RefusedError
from tables import loading
from tables.live import snapshots
from tables.models import Table


def problems() -> Iterator[str]:
    begun = Table.objects.filter(began_at__isnull=False).order_by("pk")
    for table_id in begun.values_list("pk", flat=True):
        # One at a time, for the size of their snapshots. A practice table may have gone since.
        if (table := begun.filter(pk=table_id).first()) is None:
            continue
        try:
            found = list(_problems(table))
        except (RefusedError, ValueError, LookupError, TypeError) as error:
            found = [f"it does not replay ({type(error).__name__})"]
        yield from (f"Table {table.code}: {problem}" for problem in found)


def _problems(table: Table) -> Iterator[str]:
    seats = loading.seats_of(table)
    drawn = loading.seat_order(table, seats)
    if any(seat.number != drawn.index(seat.entrant) + 1 for seat in seats):
        yield "the seats are not those that its seed draws"
    live = opening = loading.opening(table, seats)
    snapshot = snapshots.restore(table.snapshot, opening) if table.snapshot else opening
    # Moves made since the row was read belong to the next audit.
    moves = list(table.moves.filter(seq__lte=table.seq).order_by("seq"))
    log = (loading.Logged(move.seq, move.at, move.order) for move in moves)
    for move, step in zip(moves, loading.replay(opening, log), strict=True):
        live = step.live
        if (move.seq, move.events) != (live.seq, [list(event) for event in step.events]):
            yield f"move {move.seq} does not give the events stored with it"
            return
        if live.seq == snapshot.seq and live != snapshot:
            yield f"the snapshot at move {move.seq} differs from the log"
    if live.seq != table.seq:
        yield f"the log ends at move {live.seq}, not {table.seq}"
    if live.table.over != (table.status == Table.Status.FINISHED):
        yield "its status disagrees with the log"
    elif places := live.table.places:
        replayed = {
            (player.seat, place, player.out or "", player.chips, player.came)
            for player, place in zip(live.table.main.players, places, strict=True)
        }
        stored = {(s.number, s.place, s.out, s.half_chips, s.came) for s in seats}
        if stored != replayed:
            yield "the stored places or stacks differ from the log"
