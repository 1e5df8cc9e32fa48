"""A stored review: the engine's answer, tied to the frames of the table's replay."""

from typing import TypedDict

from analysis import answers
from blackjack.view_types import OwnView, TableView


class Seen(TypedDict):
    table: TableView
    you: OwnView


class Decision(answers.Decision):
    frame: int  # The table was waiting for it.
    seq: int  # of the move in the table's log
    seen: Seen | None  # if it has a grade


class Hand(answers.ReviewedHand):
    frame: int  # It was settled.


class Details(TypedDict):
    """A retry's begins with the hand that was tried again."""

    start: list[float]
    start_frame: int
    hands: list[Hand]
    decisions: list[Decision]
    cost: float
    luck: float
    others: float
    error: float
    prizes: list[int]
    score_to_beat: float | None
    score_stood: bool  # Otherwise it is only a good score.
