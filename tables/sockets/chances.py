"""Each seat's chance, for a table's spectators and never for its players (X6, A4)."""

from typing import Any

from core.realtime.sockets import Socket
from tables import hooks
from tables.live import messages
from tables.live.state import Live
from tables.sockets.audience import Audience
from tables.sockets.node import LocalNode


def _last_settled(live: Live) -> int:
    """0 where there is no chance to show."""
    table = live.table
    if live.ended or table.tiebreak:
        return 0
    return table.main.hand_number - bool(table.open_hand)


def _ask(table_id: int) -> dict[str, Any] | None:
    return next(filter(None, (tell(table_id) for tell in hooks.watchers)), None)


class Chances:
    def __init__(self, node: LocalNode, audience: Audience) -> None:
        self._node, self._audience = node, audience
        self._hand = self._asked_after = 0
        self._message: dict[str, Any] | None = None

    def follow(self, live: Live) -> None:
        """It asks once a hand, however many watch, and not at all if nobody does."""
        if not live.setup.page:
            return
        if (hand := _last_settled(live)) != self._hand:
            self._hand, self._message = hand, None
        if hand and hand != self._asked_after and self._audience.has_spectators:
            self._asked_after = hand
            self._node.spawn(self._fetch(live.setup.table_id))

    async def _fetch(self, table_id: int) -> None:
        if message := await self._node.enquirer.run(_ask, table_id):
            self.hear(message)

    def hear(self, message: dict[str, Any]) -> None:
        if message["hand"] == self._hand and message != self._message:
            self._message = message
            self._audience.tell_spectators(messages.encode(message))

    def greet(self, spectator: Socket) -> None:
        if self._message:
            self._audience.send(spectator, messages.encode(self._message))
