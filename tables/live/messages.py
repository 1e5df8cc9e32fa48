"""What sockets are sent (docs/sockets.md). All game content comes from `blackjack.views`."""

from typing import Any, NamedTuple

import orjson

from blackjack import views
from blackjack.commands import RefusedError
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


def encode(message: dict[str, Any]) -> str:
    return orjson.dumps(message).decode()


def _state(live: Live, now: int) -> dict[str, Any]:
    status = "playing" if live.paused_at is None else "paused"
    if live.ended:
        status = "abandoned" if live.abandoned else "finished"
    return {
        "seq": live.seq,
        "now": now,
        "status": status,
        "deadline": None if live.ended else live.deadline,
        "paused_at": live.paused_at,
        "sitting_out": sorted(live.sitting_out),
        "leaving": [player.seat for player in live.table.main.players if player.forfeiting],
        "table": views.see_table(live.table),
    }


class Update:
    """One step, for any number of viewers. What they all see is built and encoded once."""

    def __init__(self, step: Step, now: int) -> None:
        self._step = step
        self._shared = encode({"type": "update"} | _state(step.live, now))[:-1]
        self._public_events = self._events(None)
        self._public = f'{self._shared},"events":{self._public_events},"you":null}}'
        self._actors = {event.seat for event in step.events}

    def _events(self, viewer: int | None) -> str:
        return orjson.dumps(
            [views.see_event(event, viewer) for event in self._step.events]
        ).decode()

    def text_for(self, viewer: int | None) -> str:
        if viewer is None:
            return self._public
        events = self._events(viewer) if viewer in self._actors else self._public_events
        own = orjson.dumps(views.see_own(self._step.live.table, viewer)).decode()
        return f'{self._shared},"events":{events},"you":{own}}}'


def snapshot(
    live: Live, sitters: list[Sitter], viewer: int | None, now: int, notices: Notices = NO_NOTICES
) -> str:
    return encode(
        {"type": "snapshot"}
        | _state(live, now)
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
