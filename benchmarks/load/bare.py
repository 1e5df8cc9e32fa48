"""The ceiling: plain ASGI that has no rules, no sign-in and no storage.

It answers each move by sending the table's sockets a real update from the middle of a hand, with a
new sequence number.
"""

from collections import defaultdict
from typing import Any

import orjson

from blackjack import engine
from blackjack.commands import Action, Move, StartHand
from blackjack.formats import default_rules
from blackjack.shoe import StackedShoe
from tables.live import messages, steps
from tables.live.state import Setup

SEATS = 7


def _recorded_update() -> list[str]:
    """What follows the sequence number: for the player whose turn it is, and for the others."""
    shoe = StackedShoe(("9S",) * 20)
    table = engine.open_table(default_rules("elimination"), [50_000] * SEATS, shoe)
    step = steps.advance(steps.begin(Setup(), table, 0), StartHand(), 0)
    for seat in [*range(1, SEATS + 1), 1]:
        step = steps.advance(step.live, Move(seat, Action.TIMEOUT), 0)
    texts = [messages.Update(step, 0).text_for(seat) for seat in (2, 3)]
    return [text[text.index(',"now"') :] for text in texts]


_OWN_TURN, _WAITING = _recorded_update()
_rooms: defaultdict[str, list[Any]] = defaultdict(list)


def _update(seq: int, index: int) -> dict[str, str]:
    rest = _OWN_TURN if seq % SEATS == index else _WAITING
    return {"type": "websocket.send", "text": f'{{"type":"update","seq":{seq}{rest}'}


async def application(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.accept"})
    path = scope["path"]
    room = _rooms[path]
    room.append(send)
    await send(_update(0, len(room) - 1))
    while (message := await receive())["type"] == "websocket.receive":
        seq = orjson.loads(message["text"])["seq"] + 1
        for index, other in enumerate(room):
            await other(_update(seq, index))
