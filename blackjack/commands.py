"""What can be asked of a table, how moves are written, and how they are refused."""

import re
from decimal import Decimal
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, TypeAlias


class Action(StrEnum):
    BET = "bet"
    INSURE = "insure"
    DECLINE = "decline"
    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    SWAP = "swap"
    KEEP = "keep"
    REDRAW = "redraw"
    TIMEOUT = "timeout"


class Move(NamedTuple):
    seat: int
    action: Action
    amount: Decimal | None = None  # in chips, as the player gave it
    secret: bool = False
    power: bool = False
    card: int = 0  # which card a swap replaces, from 1

    @property
    def text(self) -> str:
        """The move as `parse_move` reads it."""
        words = [str(self.action)]
        if self.amount is not None:
            words.append(f"{self.amount:f}")
        if self.action is Action.SWAP:
            words.append(str(self.card))
        if self.secret:
            words.append("secret")
        if self.power:
            words.append("power")
        return " ".join(words)


class StartHand(NamedTuple):
    absent: frozenset[int] = frozenset()


class Forfeit(NamedTuple):
    """The seat is disqualified, and leaves when the current or next hand is settled."""

    seat: int


Command: TypeAlias = Move | StartHand | Forfeit


class RefusedError(Exception):
    """A command that the rules do not allow now. The table is unchanged."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code
        self.reason = reason


class MoveSyntaxError(ValueError):
    pass


_AMOUNT = r"(?P<amount>-?[0-9]{1,15}(?:\.[0-9]{1,6})?)"
_ARGUMENTS = {
    Action.BET: (re.compile(rf" {_AMOUNT}(?P<secret> secret)?"), "bet 500, or bet 500 secret"),
    Action.INSURE: (re.compile(rf" {_AMOUNT}"), "insure 250"),
    Action.DOUBLE: (
        re.compile(rf"(?: {_AMOUNT})?(?P<power> power)?"),
        "double, double 500, double power, or double 500 power",
    ),
    Action.SWAP: (re.compile(r" (?P<card>[0-9]{1,3})"), "swap 2"),
}
_NO_ARGUMENTS = re.compile("")


def parse_move(seat: int, text: str) -> Move:
    return _parse(seat, text)


@lru_cache(maxsize=1024)  # Most moves are one of a few.
def _parse(seat: int, text: str) -> Move:
    word, *rest = text.split() or [""]
    try:
        action = Action(word)
    except ValueError:
        raise MoveSyntaxError(f"{word[:20]!r} is not a move") from None
    pattern, example = _ARGUMENTS.get(action, (_NO_ARGUMENTS, word))
    found = pattern.fullmatch("".join(f" {argument}" for argument in rest))
    if found is None:
        raise MoveSyntaxError(f"{text[:40]!r} should be written like: {example}")
    parts = found.groupdict()
    return Move(
        seat,
        action,
        amount=Decimal(parts["amount"]) if parts.get("amount") else None,
        secret=bool(parts.get("secret")),
        power=bool(parts.get("power")),
        card=int(parts.get("card", 0)),
    )
