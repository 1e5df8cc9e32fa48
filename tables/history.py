"""A table's past, from its log."""

from collections.abc import Iterator
from typing import Any

from blackjack.commands import Forfeit, Move, StartHand
from blackjack.scripts.writing import write_script
from core.errors import NotAllowedError
from tables import loading
from tables.live.orders import read_order
from tables.live.state import Step
from tables.models import Table


def all_steps(table: Table) -> Iterator[Step]:
    """Secrets included: show them through `blackjack.views` until the table has finished."""
    opening = loading.opening(table, loading.seats_of(table))
    return loading.replay(opening, loading.log_after(table.pk, 0))


def table_script(table: Table) -> dict[str, Any]:
    """A script that `manage.py replay` plays to the same result."""
    if table.status != Table.Status.FINISHED:
        raise NotAllowedError("A table can be downloaded once it has finished.")
    opening = loading.opening(table, loading.seats_of(table)).table
    orders = [read_order(line.order) for line in loading.log_after(table.pk, 0)]
    commands = [order for order in orders if isinstance(order, Move | StartHand | Forfeit)]
    script = write_script(table.format, opening, commands)
    if left_early := [player.seat for player in opening.main.players if player.forfeiting]:
        script["hands"][0]["forfeit"] += left_early
    return {"name": table.title} | script
