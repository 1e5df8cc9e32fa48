"""Proofs of tables, draws, seatings and lots. docs/fairness.md gives the format."""

from typing import Any

from blackjack.randomness import commitment

VERSION = 1


def header(kind: str, title: str, seed: bytes, key: bytes) -> dict[str, Any]:
    """The key is listed so that a changed input fails even where the outcome stays the same."""
    return {
        "version": VERSION,
        "kind": kind,
        "title": title,
        "commitment": commitment(seed),
        "seed": seed.hex(),
        "key": key.hex(),
    }
