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


TableOrder: TypeAlias = Command | Control | SitOut


def write_order(order: TableOrder) -> str:
    match order:
        case Move():
            return f"move {order.seat} {order.text}"
        case StartHand():
            return " ".join(["hand", *map(str, sorted(order.absent))])
        case Forfeit():
            return f"forfeit {order.seat}"
        case SitOut():
            return f"{'sit_out' if order.out else 'sit_in'} {order.seat}"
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
        case ["sit_out" | "sit_in" as word, seat]:
            return SitOut(int(seat), out=word == "sit_out")
        case _:
            return Control(text)
