"""Verifiable randomness. docs/fairness.md specifies every byte; changing one breaks old proofs."""

import hashlib
import hmac
import itertools
import struct
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_WORD_RANGE = 2**32


def commitment(seed: bytes) -> str:
    """What is published before any player's value is fixed."""
    return hashlib.sha256(seed).hexdigest()


def mix(seed: bytes, fields: Iterable[str | int]) -> bytes:
    """The key of all streams. Each field carries its length, so no two lists read the same."""
    encoded = (str(field).encode() for field in fields)
    return hmac.digest(seed, b"".join(b"%d:%b," % (len(text), text) for text in encoded), "sha256")


class Stream:
    """An endless run of fair numbers for one purpose, named by its label."""

    def __init__(self, key: bytes, label: str) -> None:
        self._words = self._read(key, label)

    @staticmethod
    def _read(key: bytes, label: str) -> Iterator[int]:
        for block in itertools.count():
            yield from struct.unpack(">8I", hmac.digest(key, f"{label}/{block}".encode(), "sha256"))

    def below(self, bound: int) -> int:
        # Words in the last, partial run of `bound` would favour small results.
        limit = _WORD_RANGE - _WORD_RANGE % bound
        word = next(self._words)
        while word >= limit:
            word = next(self._words)
        return word % bound

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """Fisher-Yates, from the front."""
        order = list(items)
        size = len(order)
        for position in range(size - 1):
            other = position + self.below(size - position)
            order[position], order[other] = order[other], order[position]
        return order
