from enum import StrEnum
from typing import NamedTuple

from blackjack.cards import KNOCKOUT, Card, total
from blackjack.chips import Halves
from blackjack.records import often_replaced
from blackjack.rules import Rules
from blackjack.shoe import Shoe


class Phase(StrEnum):
    BETTING = "betting"
    INSURANCE = "insurance"
    PLAYING = "playing"
    PREVIEW = "preview"  # a Power Chip double waits for keep or redraw
    SETTLED = "settled"


class Lie(StrEnum):
    UP = "up"
    HOLE = "hole"  # seen by its owner
    DOWN = "down"  # seen by nobody


class Ending(StrEnum):
    STOOD = "stood"
    SURRENDERED = "surrendered"
    DONE = "done"  # no choice was left: bust, 21, doubled or a split ace


class Outcome(StrEnum):
    BLACKJACK = "blackjack"
    WIN = "win"
    PUSH = "push"
    LOSE = "lose"
    BUST = "bust"
    SURRENDER = "surrender"


class Dealt(NamedTuple):
    card: Card
    lie: Lie


@often_replaced
class Holding(NamedTuple):
    """One of a player's hands; splitting makes up to four."""

    cards: tuple[Dealt, ...] = ()
    doubled: Halves = 0
    from_split: bool = False
    swapped: bool = False
    ending: Ending | None = None
    outcome: Outcome | None = None

    @property
    def points(self) -> int:
        return total([dealt.card for dealt in self.cards]).points

    @property
    def as_dealt(self) -> bool:
        return len(self.cards) == 2 and not (self.from_split or self.swapped)

    @property
    def blackjack(self) -> bool:
        return self.as_dealt and self.points == 21


@often_replaced
class Box(NamedTuple):
    """One player's part in a hand."""

    seat: int
    stack: Halves  # before the bet
    absent: bool = False
    secret_bets: int = 0
    power_chips: int = 0
    bet: Halves = 0
    secret: bool = False
    insurance: Halves = 0
    holdings: tuple[Holding, ...] = (Holding(),)
    net: Halves = 0  # won or lost, once settled

    @property
    def free(self) -> Halves:
        free = self.stack - self.insurance
        for holding in self.holdings:
            free -= self.bet + holding.doubled
        return free


@often_replaced
class Hand(NamedTuple):
    rules: Rules  # with the limits of this hand
    shoe: Shoe
    boxes: tuple[Box, ...]  # in playing order
    first_bettor: int  # an index into boxes
    phase: Phase = Phase.BETTING
    turn: int = 0  # an index into boxes
    active: int = 0  # an index into that box's holdings
    dealer: tuple[Card, ...] = ()
    preview: Card | None = None
    drawn: tuple[Card, ...] = ()  # all that left the shoe, Knockout Cards too

    @property
    def box(self) -> Box:
        return self.boxes[self.turn]

    @property
    def holding(self) -> Holding:
        return self.boxes[self.turn].holdings[self.active]

    @property
    def knockouts(self) -> int:
        return self.drawn.count(KNOCKOUT)

    def box_of(self, seat: int) -> Box | None:
        for box in self.boxes:
            if box.seat == seat:
                return box
        return None

    def with_box(self, box: Box) -> "Hand":
        return self._replace(boxes=(*self.boxes[: self.turn], box, *self.boxes[self.turn + 1 :]))

    def with_holding(self, *holdings: Holding) -> "Hand":
        """Put these in the place of the active holding."""
        old = self.box.holdings
        new = (*old[: self.active], *holdings, *old[self.active + 1 :])
        return self.with_box(self.box._replace(holdings=new))
