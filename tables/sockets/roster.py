"""What a room knows of its table apart from the game: who sits there, and what they are told."""

from collections.abc import Sequence
from typing import NamedTuple

from accounts.eligibility import check_good_standing
from core import clock, rows
from core.errors import NotAllowedError
from tables import hooks, loading
from tables.live import messages, steps
from tables.live.state import Live
from tables.models import Move, Seat, Table


class Place(NamedTuple):
    seat_id: int
    number: int | None
    value: str | None  # once the player has given one at this table
    removal: dict[str, str] | None


class Roster(NamedTuple):
    seq: int
    status: str
    starts_by: int
    sitters: list[messages.Sitter]
    places: dict[int, Place]  # by user id
    announcement: str

    def notices_for(self, user_id: int | None) -> messages.Notices:
        place = self.places.get(user_id or 0)
        return messages.Notices(self.announcement, place.removal if place else None)

    def details_for(self, user_id: int | None) -> str:
        return messages.details(self.sitters, self.notices_for(user_id))

    def waiting_for(self, user_id: int | None) -> str:
        place = self.places.get(user_id or 0)
        return messages.waiting(
            self.status,
            self.starts_by,
            self.sitters,
            self.notices_for(user_id),
            seated=place is not None,
            value=place.value if place else None,
            now=clock.milliseconds(),
        )


NOT_LOADED = Roster(0, "", 0, [], {}, "")


class Wanted(NamedTuple):
    table_id: int
    with_game: bool


def load(wanted: Sequence[Wanted]) -> list[tuple[Roster, Live | None] | Exception]:
    tables = rows.by_key(Table, list({one.table_id for one in wanted}))
    seated = loading.seats_at(tables.values())
    still_open = [pk for pk, table in tables.items() if table.is_open]
    announced = {pk: text for ask in hooks.announcements for pk, text in ask(still_open).items()}
    moved = [pk for pk in still_open if tables[pk].seq > 1]
    bars = _bars(moved) if moved else set()
    return [
        (
            _roster(table, seated[pk], announced.get(pk, ""), bars),
            loading.current(table, seated[pk]) if with_game and table.began_at else None,
        )
        if (table := tables.get(pk))
        else Table.DoesNotExist()
        for pk, with_game in wanted
    ]


def _bars(table_ids: list[int]) -> set[tuple[int, str]]:
    logged = Move.objects.filter(table__in=table_ids, order__startswith="bar ")
    return set(logged.values_list("table", "order"))


def _roster(table: Table, seats: list[Seat], announced: str, bars: set[tuple[int, str]]) -> Roster:
    seats = sorted(seats, key=lambda seat: seat.number or 0)
    return Roster(
        table.seq,
        "paused" if table.is_paused else table.status,
        clock.milliseconds(table.starts_by),
        [
            messages.Sitter(seat.number, seat.user.name, seat.user.is_bot, seat.ready)
            for seat in seats
        ],
        {
            seat.user_id: Place(
                seat.pk,
                seat.number,
                seat.value if seat.ready else None,
                _removal(table, seat, bars),
            )
            for seat in seats
        },
        announced,
    )


def _removal(table: Table, seat: Seat, bars: set[tuple[int, str]]) -> dict[str, str] | None:
    if seat.disqualified or seat.forfeited:
        why = f" Reason: {seat.reason}" if seat.reason else ""
        return {"kind": "disqualified", "text": f"The director has disqualified you.{why}"}
    if table.is_open and not seat.user.is_bot:
        try:
            check_good_standing(seat.user)
        except NotAllowedError as cause:
            return {"kind": "barred", "text": f"{steps.BARRED} {cause}"}
        # A ban that is lifted does not give the seat back.
        if seat.barred or (table.pk, f"bar {seat.number}") in bars:
            return {"kind": "barred", "text": steps.BARRED}
    return None
