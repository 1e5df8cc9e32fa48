"""A finished table's proof. docs/fairness.md gives the format."""

from typing import Any

from blackjack.proofs import header
from core.errors import NotAllowedError
from tables import history, loading
from tables.models import Table


def table_proof(table: Table) -> dict[str, Any]:
    if table.status != Table.Status.FINISHED:
        raise NotAllowedError("A table's seed is revealed once it has finished.")
    seats = loading.seats_of(table)
    by_number = sorted(seats, key=lambda seat: seat.number or 0)
    given = {"given_cards": len(loading.given_cards(table))} if table.prelude else {}
    return header("table", table.title, table.seed_bytes, loading.table_key(table, seats)) | {
        **given,
        "players": [
            {"id": seat.entrant, "value": seat.value, "name": seat.user.name}
            for seat in sorted(seats, key=lambda seat: seat.entrant)
        ],
        "seats": [seat.entrant for seat in by_number],
        "places": [seat.place for seat in by_number],
        "script": history.table_script(table),
    }
