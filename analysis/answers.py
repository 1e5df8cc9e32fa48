"""The shape of what `analysis.api` returns. Importing this loads no NumPy.

Chances, costs, luck and errors are fractions of 1, so 0.02 is two points. An error is one
standard error. Lists by seat start with seat 1. Prizes are in the unit they were given in.
"""

from typing import Literal, NotRequired, TypeAlias, TypedDict

Grade: TypeAlias = Literal["inaccuracy", "mistake", "blunder"]


class PricedMove(TypedDict):
    move: str  # as a script writes it, without the seat
    chance: float
    prize: NotRequired[float]  # expected, if prizes were given


class Chances(TypedDict):
    chances: list[float]
    error: float  # the largest; 0 if nothing was sampled
    prizes: NotRequired[list[float]]  # expected, by seat, if prizes were given


class Analysis(Chances):
    seat: int | None  # the viewer; None for the public
    moves: list[PricedMove]  # best first; empty unless it is the viewer's turn


class CurvePoint(TypedDict):
    amount: float
    chance: float
    secret_chance: NotRequired[float]  # if the seat has a Secret Bet


class Curve(TypedDict):
    seat: int
    error: float
    bets: list[CurvePoint]  # by amount


class Decision(TypedDict):
    at: list[int]  # the hand's and the move's index in the script, from 0
    hand: int  # its number at the table
    tiebreak: bool
    seat: int
    move: str  # what was played; for a timeout, what the table played
    timeout: bool
    chance: float
    best: str  # the move itself, if none was measurably better
    best_chance: float
    cost: float  # 0 if it lies inside the error
    error: float  # of the cost
    grade: Grade | None
    reason: str | None  # a sentence, for every graded decision
    margin: float  # the best move's lead over the best of another kind; for a bet, the middling bet
    prize: NotRequired[float]
    best_prize: NotRequired[float]


class ReviewedHand(TypedDict):
    """Over a hand, the seat's chance changes by `luck + others - cost`."""

    index: int  # in the script
    hand: int
    tiebreak: bool
    chances: list[float]  # once it was settled
    prizes: NotRequired[list[float]]
    cost: float
    luck: float  # from the deal to settlement
    others: float  # what the other seats' bets did


class Review(TypedDict):
    """Cost, luck and others are the viewer's, and 0 without one."""

    seat: int | None
    start: list[float]  # each seat's chance before the first hand
    hands: list[ReviewedHand]
    decisions: list[Decision]
    cost: float
    luck: float
    others: float
    error: float  # the largest of any chance in `start` and `hands`
