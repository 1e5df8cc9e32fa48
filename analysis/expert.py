"""The expert bot."""

from analysis import pricing
from analysis.positions import Position


def choose(position: Position, seed: int) -> str:
    return pricing.analysis(position, seed)["moves"][0]["move"]
