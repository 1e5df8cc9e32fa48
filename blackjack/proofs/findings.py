"""What a check finds, and the two steps that every kind of proof starts with."""

from collections.abc import Iterator
from typing import NamedTuple

from blackjack.proofs.fields import Fields
from blackjack.randomness import commitment


class Finding(NamedTuple):
    step: str
    holds: bool
    detail: str


def judged(step: str, problem: str, otherwise: str) -> Finding:
    return Finding(step, not problem, problem or otherwise)


def seed_and_key(proof: Fields, key: bytes) -> Iterator[Finding]:
    published, hashed = proof.digest("commitment").hex(), commitment(proof.digest("seed"))
    problem = "" if hashed == published else f"its hash is {hashed}, not {published}"
    yield judged("seed", problem, f"its hash is {published}")
    problem = "" if key == proof.digest("key") else "the seed and the players give another key"
    yield judged("key", problem, "it follows from the seed and the players")
