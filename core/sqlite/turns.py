"""A lock that is given in the order in which it was asked for."""

import threading
from collections import deque


class Turns:
    """A plain lock would let a loop that has just released it take it straight back."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._line: deque[threading.Event] = deque()  # It is the turn of the first.

    def __len__(self) -> int:
        return len(self._line)

    def take(self, timeout: float) -> bool:
        called, taken = threading.Event(), False
        with self._guard:
            self._line.append(called)
            if len(self._line) == 1:
                return True
        try:
            taken = called.wait(timeout)
        finally:
            if not taken:
                self._leave(called)
        return taken

    def give_back(self) -> None:
        self._leave(self._line[0])

    def _leave(self, place: threading.Event) -> None:
        with self._guard:
            self._line.remove(place)
            if self._line:
                self._line[0].set()
