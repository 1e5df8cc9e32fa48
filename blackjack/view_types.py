"""The shape of what a viewer is sent. Amounts are chips; `None` stands for anything hidden."""

from typing import TypedDict


class HoldingView(TypedDict):
    cards: list[str | None]
    total: int | None
    soft: bool
    blackjack: bool
    doubled: bool
    double: float | None
    ending: str | None
    outcome: str | None


class BoxView(TypedDict):
    behind: float  # chips not staked; for somebody else's Secret Bet, the stack before it
    bet: float | None
    secret: bool
    insurance: float | None
    hands: list[HoldingView]
    net: float | None
    hole: int | None  # the position of a card that only this box's owner can see
    preview: str | None


class SeatView(TypedDict):
    seat: int
    chips: float  # the real stack after the last settled hand
    tiebreak_chips: float | None
    out: str | None
    place: int | None
    absent: bool
    secret_bets: int
    power_chips: int
    box: BoxView | None


class DealerView(TypedDict):
    cards: list[str | None]
    total: int | None  # of the cards that are face up


class TurnView(TypedDict):
    seat: int
    hand: int
    seconds: int


class TiebreakView(TypedDict):
    seats: list[int]
    for_lowest: bool
    place: int
    cuts: list[int]
    hand: int
    hands: int
    repeat: bool


class CentreView(TypedDict):
    phase: str  # a hand's phase, "waiting" before the first hand, or "over"
    hand: int
    hands: int
    cuts: list[int]  # none on a leaderboard
    button: int
    next_elimination: int | None
    knockout_live: bool  # a Knockout Card could still take somebody
    knockout_due: bool  # one has come up, and acts after this hand
    tiebreak: TiebreakView | None
    turn: TurnView | None
    dealer: DealerView


class TableView(CentreView):
    seats: list[SeatView]


class OptionView(TypedDict, total=False):
    min: float
    max: float
    step: float
    secret: bool
    power: bool


class OwnView(TypedDict):
    """What a seat sees on top of the public view."""

    seat: int
    box: BoxView | None  # replaces the public box, when that one hides something from others
    options: dict[str, OptionView]
