"""A room's sockets. Players hear first, and a crowd of spectators holds up nobody."""

import asyncio
from collections import deque
from collections.abc import Callable

from core.realtime.sockets import MAX_UNSENT_MESSAGES, TOO_SLOW, Socket
from tables.sockets.writer import Spawn

SPECTATORS_AT_ONCE = 50


class Audience:
    def __init__(self, spawn: Spawn) -> None:
        self.users: dict[Socket, int | None] = {}  # each socket's user id
        self._players: dict[Socket, int | None] = {}
        self._spectators: set[Socket] = set()
        self._backlog: deque[tuple[str, list[Socket]]] = deque()
        self._spawn = spawn

    def add(self, socket: Socket, user_id: int | None, *, seated: bool) -> None:
        self.users[socket] = user_id
        if seated:
            self._players[socket] = user_id
        else:
            self._spectators.add(socket)

    def remove(self, socket: Socket) -> None:
        self.users.pop(socket, None)
        self._players.pop(socket, None)
        self._spectators.discard(socket)

    def send(self, socket: Socket, text: str) -> None:
        """In order with what has been broadcast."""
        if self._backlog and socket in self._spectators:
            self._backlog.append((text, [socket]))
        else:
            socket.push(text)

    def broadcast(self, text_for: Callable[[int | None], str]) -> None:
        """`text_for` takes a seated user's id, or None for all the spectators."""
        for socket, user_id in self._players.items():
            socket.push(text_for(user_id))
        if self._spectators:
            self.tell_spectators(text_for(None))

    @property
    def has_spectators(self) -> bool:
        return bool(self._spectators)

    def tell_spectators(self, text: str) -> None:
        if not self._backlog:
            self._spawn(self._work_off_backlog())
        self._backlog.append((text, list(self._spectators)))
        if sum(len(sockets) > 1 for _, sockets in self._backlog) > MAX_UNSENT_MESSAGES:
            for socket in self._spectators:
                socket.hang_up(TOO_SLOW)
            self._spectators.clear()

    async def _work_off_backlog(self) -> None:
        while self._backlog:
            text, sockets = self._backlog[0]
            for start in range(0, len(sockets), SPECTATORS_AT_ONCE):
                if start:
                    await asyncio.sleep(0)
                for socket in sockets[start : start + SPECTATORS_AT_ONCE]:
                    socket.push(text)
            self._backlog.popleft()
