"""What a client may send (docs/sockets.md)."""

from typing import Any

import orjson

from blackjack.commands import Action, Move, MoveSyntaxError, RefusedError, parse_move

MAX_MESSAGE_BYTES = 1024
_FIELDS: dict[str, dict[str, type]] = {
    "move": {"seq": int, "move": str},
    "ready": {"value": str},
    "sit_out": {},
    "sit_in": {},
    "give_up": {},
    "sync": {},
    "ping": {},
    "chat_log": {},
}


def read_request(text: str | None) -> dict[str, Any]:
    if text is None:
        raise RefusedError("bad_message", "Messages must be text, not binary.")
    if len(text.encode(errors="replace")) > MAX_MESSAGE_BYTES:
        raise RefusedError("too_large", f"A message may have {MAX_MESSAGE_BYTES} bytes at most.")
    try:
        request = orjson.loads(text)
    except orjson.JSONDecodeError:
        raise RefusedError("bad_message", "That is not JSON.") from None
    kind = request.get("type") if isinstance(request, dict) else None
    if not isinstance(kind, str) or kind not in _FIELDS:
        raise RefusedError("bad_message", f"The type must be one of {', '.join(_FIELDS)}.")
    for name, expected in _FIELDS[kind].items():
        if type(request.get(name)) is not expected:
            wanted = "a whole number" if expected is int else "text"
            raise RefusedError("bad_message", f"A {kind} message needs {name}, as {wanted}.")
    if kind == "ready" and type(request.setdefault("replace", True)) is not bool:
        raise RefusedError("bad_message", "In a ready message, replace is true or false.")
    return dict(request)


def read_move(seat: int, text: str) -> Move:
    try:
        move = parse_move(seat, text)
    except MoveSyntaxError as error:
        raise RefusedError("bad_message", f"{error}.") from None
    if move.action is Action.TIMEOUT:
        raise RefusedError("not_allowed", "Only the server's clock can run out.")
    return move
