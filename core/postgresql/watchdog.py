"""Tells a PostgreSQL that is frozen from one that is busy with a long statement.

A frozen server's kernel keeps its connections up, and its own timeouts do not run. So when a
statement is slow, a second connection asks whether anybody is there. Only if that gets no answer
either are the waiting connections cut, and new work is refused until the server is back.
"""

import logging
import os
import selectors
import socket
import threading
import time
from contextlib import closing, suppress
from functools import partial
from typing import Any

import psycopg
from django.db import connection

from core import vital

logger = logging.getLogger(__name__)

LOOK_SECONDS = 0.5
SLOW_SECONDS = 2
ANSWER_SECONDS = 3


class Watchdog:
    def __init__(self) -> None:
        self.silent = False
        self.answers = 0  # that any of this process's connections has had
        self._waits: dict[object, tuple[float, int | None]] = {}
        self._lock = threading.Lock()  # So that no descriptor is cut after it has been reused.

    def begin_wait(self, descriptor: int | None) -> object:
        """With no descriptor, the wait is for the pool, which has a time limit of its own."""
        ticket = object()
        with self._lock:
            self._waits[ticket] = (time.monotonic(), descriptor)
            if self.silent:
                _cut(descriptor)
        return ticket

    def end_wait(self, ticket: object) -> None:
        with self._lock:
            del self._waits[ticket]

    def start(self) -> None:
        """For a process that people wait for. Commands and workers wait for the server instead."""
        if connection.vendor == "postgresql":
            address = connection.get_connection_params() | {"connect_timeout": ANSWER_SECONDS}
            vital.start_thread("database watchdog", partial(self._keep_watch, address))

    def _keep_watch(self, address: dict[str, Any]) -> None:
        while True:
            time.sleep(LOOK_SECONDS)
            self.look(address)

    def look(self, address: dict[str, Any]) -> None:
        with self._lock:
            now, answers = time.monotonic(), self.answers
            slow = any(now - since >= SLOW_SECONDS for since, _ in self._waits.values())
        if not (slow or self.silent):
            return
        silent = not _answers(address) and self.answers == answers
        if silent != self.silent:
            logger.warning("PostgreSQL %s.", "is not answering" if silent else "answers again")
        with self._lock:
            self.silent = silent
            for _, descriptor in self._waits.values() if silent else ():
                _cut(descriptor)


def _answers(address: dict[str, Any]) -> bool:
    """A refusal is an answer too: whoever else asks will get one, and so will not hang."""
    try:
        with closing(psycopg.connect(**address)) as probe, selectors.DefaultSelector() as selector:
            # PgBouncer lets a client in by itself, so it takes a statement to reach the server.
            probe.pgconn.send_query(b"SELECT 1")
            selector.register(probe.pgconn.socket, selectors.EVENT_READ)
            return bool(selector.select(ANSWER_SECONDS))
    except (psycopg.Error, OSError) as error:
        return not isinstance(error, psycopg.errors.ConnectionTimeout)


def _cut(descriptor: int | None) -> None:
    """Whoever waits on it wakes with an error, and the server will roll its transaction back."""
    if descriptor is not None:
        with suppress(OSError), socket.socket(fileno=os.dup(descriptor)) as wire:
            wire.shutdown(socket.SHUT_RDWR)


watchdog = Watchdog()
