"""Reading a proof's fields. The file may come from anybody, so every size has a limit."""

import re
from collections.abc import Iterator
from itertools import pairwise

MAX_PLAYERS = 100_000
MAX_NUMBER = 2**53 - 1  # The largest that a browser reads exactly.
MAX_VALUE_LENGTH = 256


class ProofError(ValueError):
    """The file is not a proof at all, which is not the same as a proof that fails."""

    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"{place}: {cause}")


def whole(value: object, place: str, least: int = 0, most: int = MAX_NUMBER) -> int:
    if type(value) is not int or not least <= value <= most:
        raise ProofError(place, f"must be a whole number from {least:,} to {most:,}")
    return value


def listed(value: object, place: str, most: int = MAX_PLAYERS) -> Iterator[tuple[object, str]]:
    """Each item, with its place."""
    if not isinstance(value, list) or len(value) > most:
        raise ProofError(place, f"must be a list of at most {most:,} items")
    return ((item, f"{place}[{index}]") for index, item in enumerate(value))


def numbers(value: object, place: str, most: int = MAX_PLAYERS) -> list[int]:
    return [whole(*item) for item in listed(value, place, most)]


class Fields:
    """A JSON object that knows where in the file it lies."""

    def __init__(self, data: object, place: str = "") -> None:
        if not isinstance(data, dict):
            raise ProofError(place or "proof", "must be a JSON object")
        self.data: dict[str, object] = data
        self._prefix = f"{place}." if place else ""

    def at(self, name: str) -> tuple[object, str]:
        return self.data.get(name), self._prefix + name

    def whole(self, name: str, least: int = 0, most: int = MAX_NUMBER) -> int:
        return whole(*self.at(name), least, most)

    def flag(self, name: str) -> bool:
        value, place = self.at(name)
        if not isinstance(value, bool):
            raise ProofError(place, "must be true or false")
        return value

    def text(self, name: str, most: int = MAX_VALUE_LENGTH) -> str:
        value, place = self.at(name)
        if not isinstance(value, str) or len(value) > most or re.search("[\ud800-\udfff]", value):
            raise ProofError(place, f"must be text of at most {most:,} characters")
        return value

    def digest(self, name: str) -> bytes:
        value, place = self.at(name)
        if not isinstance(value, str) or not re.fullmatch("[0-9a-fA-F]{64}", value):
            raise ProofError(place, "must be 64 hex digits")
        return bytes.fromhex(value)

    def objects(self, name: str, most: int = MAX_PLAYERS) -> list["Fields"]:
        return [Fields(*item) for item in listed(*self.at(name), most)]

    def players(self, most: int = MAX_PLAYERS) -> list["Fields"]:
        """A free choice of order would let the server try many keys."""
        players = self.objects("players", most)
        if any(a >= b for a, b in pairwise(player.whole("id") for player in players)):
            raise ProofError("players", "must be in rising order of id, with no id twice")
        return players
