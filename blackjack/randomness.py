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
        self._words = itertools.chain.from_iterable(self._blocks(key, label))

    @staticmethod
    def _blocks(key: bytes, label: str) -> Iterator[tuple[int, ...]]:
        # `hmac.digest` would set the key up for each block, and let other threads in each time.
        keyed = hmac.new(key, f"{label}/".encode(), "sha256")
        for number in itertools.count():
            block = keyed.copy()
            block.update(b"%d" % number)
            yield struct.unpack(">8I", block.digest())

    def below(self, bound: int) -> int:
        return self._reduce(next(self._words), bound)

    def _reduce(self, word: int, bound: int) -> int:
        # Words in the last, partial run of `bound` would favour small results.
        limit = _WORD_RANGE - _WORD_RANGE % bound
        while word >= limit:
            word = next(self._words)
        return word % bound

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """Fisher-Yates, from the front."""
        order = list(items)
        size = len(order)
        surely_fair = _WORD_RANGE - size  # No partial run starts lower.
        for position, word in zip(range(size - 1), self._words, strict=False):
            left = size - position
            other = position + (word % left if word < surely_fair else self._reduce(word, left))
            order[position], order[other] = order[other], order[position]
        return order
