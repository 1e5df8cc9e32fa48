"""What sockets are sent (docs/sockets.md). All game content comes from `blackjack.views`."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import orjson

from blackjack import views
from blackjack.commands import RefusedError
from blackjack.table.state import Table
from tables.live.state import Live, Step


class Sitter(NamedTuple):
    seat: int | None  # None until seats are drawn
    name: str
    bot: bool
    ready: bool


class Notices(NamedTuple):
    """What one viewer is told beside the game."""

    announcement: str = ""
    removal: dict[str, str] | None = None  # why their own seat is no longer theirs to play


NO_NOTICES = Notices()


def encode(message: object) -> str:
    return orjson.dumps(message).decode()


def _state(kind: str, live: Live, table: Mapping[str, object], now: int) -> dict[str, Any]:
    status, deadline = "playing" if live.paused_at is None else "paused", None
    if live.ended:
        status = "abandoned" if live.abandoned else "finished"
    else:
        deadline = live.deadline
    return {
        "type": kind,
        "seq": live.seq,
        "now": now,
        "status": status,
        "deadline": deadline,
        "paused_at": live.paused_at,
        "sitting_out": sorted(live.sitting_out),
        "leaving": [player.seat for player in live.table.main.players if player.forfeiting],
        "table": table,
    }


class Update:
    """One step, for any number of viewers. What they all see is built and encoded once.

    Given an earlier update of the same table, it redoes only the seats that have changed since.
    """

    def __init__(self, step: Step, now: int, before: "Update | None" = None) -> None:
        table = step.live.table
        seats = before._seats.copy() if before else {}
        for seat in views.see_seats(table, since=before._table if before else None):
            seats[seat["seat"]] = orjson.Fragment(encode(seat))
        self._table: Table = table
        self._seats: dict[int, orjson.Fragment] = seats
        view = {**views.see_centre(table), "seats": [*seats.values()]}
        self._shared = encode(_state("update", step.live, view, now))[:-1]
        self._see_more = views.seats_that_see_more(table)
        public = [views.see_event(event, None) for event in step.events]
        self._events = encode(public)
        # A player sees other seats' events as the public does, and most of their own too.
        self._own_events: dict[int, list[dict[str, Any]]] = {}
        for index, event in enumerate(step.events):
            if event.seat and (own := views.see_event(event, event.seat)) != public[index]:
                self._own_events.setdefault(event.seat, public.copy())[index] = own

    def text_for(self, viewer: int | None) -> str:
        events = encode(self._own_events[viewer]) if viewer in self._own_events else self._events
        if viewer in self._see_more:
            you = encode(views.see_own(self._table, viewer))
        else:
            you = _nothing_own(viewer)
        return f'{self._shared},"events":{events},"you":{you}}}'


@cache
def _nothing_own(viewer: int | None) -> str:
    return encode(viewer and views.see_nothing(viewer))


def snapshot(
    live: Live, sitters: list[Sitter], viewer: int | None, now: int, notices: Notices = NO_NOTICES
) -> str:
    return encode(
        _state("snapshot", live, views.see_table(live.table), now)
        | {
            "rules": live.table.rules.as_json(),
            "players": [sitter._asdict() for sitter in sitters],
            "you": views.see_own(live.table, viewer) if viewer else None,
        }
        | notices._asdict()
    )


def details(sitters: list[Sitter], notices: Notices) -> str:
    """The parts of a snapshot that can change without a step."""
    players = [sitter._asdict() for sitter in sitters]
    return encode({"type": "details", "players": players} | notices._asdict())


def waiting(
    status: str,
    starts_by: int,
    sitters: list[Sitter],
    notices: Notices,
    *,
    seated: bool,
    value: str | None,
    now: int,
) -> str:
    """The snapshot of a table whose play has not begun."""
    return encode(
        {
            "type": "waiting",
            "now": now,
            "status": status,
            "starts_by": starts_by,
            "players": [sitter._asdict() for sitter in sitters],
            "seated": seated,
            "value": value,
        }
        | notices._asdict()
    )


def refused(refusal: RefusedError) -> str:
    return encode({"type": "refused", "code": refusal.code, "reason": refusal.reason})
