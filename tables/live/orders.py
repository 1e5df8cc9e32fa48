"""What a live table can be told to do, and how its log writes that down."""

from enum import StrEnum
from typing import NamedTuple, TypeAlias

from blackjack.commands import Command, Forfeit, Move, StartHand, parse_move


class Control(StrEnum):
    PAUSE = "pause"
    RESUME = "resume"
    RESTART = "restart"  # after an outage
    ABANDON = "abandon"


class SitOut(NamedTuple):
    seat: int
    out: bool
    until_move: bool = False  # Only in logs of 0.1.0, where the player's next move ended it.


class Bar(NamedTuple):
    """The seat's owner may no longer play. The table plays for them, as for anybody who is away."""

    seat: int


TableOrder: TypeAlias = Command | Control | SitOut | Bar


def write_order(order: TableOrder) -> str:
    match order:
        case Move():
            return f"move {order.seat} {order.text}"
        case StartHand():
            return " ".join(["hand", *map(str, sorted(order.absent))])
        case Forfeit():
            return f"forfeit {order.seat}"
        case SitOut(until_move=True):
            return f"sit_out {order.seat}"
        case SitOut():
            return f"{'stay_out' if order.out else 'sit_in'} {order.seat}"
        case Bar():
            return f"bar {order.seat}"
        case _:
            return str(order)


def read_order(text: str) -> TableOrder:
    match text.split():
        case ["move", seat, *words]:
            return parse_move(int(seat), " ".join(words))
        case ["hand", *absent]:
            return StartHand(frozenset(map(int, absent)))
        case ["forfeit", seat]:
            return Forfeit(int(seat))
        case ["sit_out", seat]:
            return SitOut(int(seat), out=True, until_move=True)
        case ["stay_out" | "sit_in" as word, seat]:
            return SitOut(int(seat), out=word == "stay_out")
        case ["bar", seat]:
            return Bar(int(seat))
        case _:
            return Control(text)
