"""Secrets come from the operating system. Only tests and simulations make them repeatable."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random

_sources: list[Callable[[int], bytes]] = [secrets.token_bytes]


def new_seed() -> str:
    """32 random bytes, in hex."""
    return _sources[-1](32).hex()


def new_token() -> str:
    """Twelve hex digits: enough for an address that nobody can guess their way to."""
    return _sources[-1](6).hex()


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    _sources.append(Random(seed).randbytes)
    try:
        yield
    finally:
        _sources.pop()
