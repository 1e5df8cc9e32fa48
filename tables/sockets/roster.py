"""What a room knows of its table apart from the game: who sits there, and what they are told."""

from typing import NamedTuple

from accounts.eligibility import check_good_standing
from core import clock
from core.errors import NotAllowedError
from tables import hooks, loading
from tables.live import messages, steps
from tables.live.state import Live
from tables.models import Seat, Table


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


def load(table_id: int) -> Roster:
    table = Table.objects.defer("snapshot").get(pk=table_id)
    return _roster(table, loading.seats_of(table))


def load_with_game(table_id: int) -> tuple[Roster, Live | None]:
    table = Table.objects.get(pk=table_id)
    seats = loading.seats_of(table)
    return _roster(table, seats), loading.current(table, seats) if table.began_at else None


def _roster(table: Table, seats: list[Seat]) -> Roster:
    seats = sorted(seats, key=lambda seat: seat.number or 0)
    announced = (ask(table) for ask in hooks.announcements if table.is_open)
    playing = table.status == Table.Status.PLAYING
    logged = table.moves.filter(order__startswith="bar ").values_list("order", flat=True)
    bars = set(logged) if playing else set()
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
        next(filter(None, announced), ""),
    )


def _removal(table: Table, seat: Seat, bars: set[str]) -> dict[str, str] | None:
    if seat.disqualified or seat.forfeited:
        why = f" Reason: {seat.reason}" if seat.reason else ""
        return {"kind": "disqualified", "text": f"The director has disqualified you.{why}"}
    if table.is_open and not seat.user.is_bot:
        try:
            check_good_standing(seat.user)
        except NotAllowedError as cause:
            return {"kind": "barred", "text": f"{steps.BARRED} {cause}"}
        # A ban that is lifted does not give the seat back.
        if seat.barred or f"bar {seat.number}" in bars:
            return {"kind": "barred", "text": steps.BARRED}
    return None
