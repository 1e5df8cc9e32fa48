"""The contest whose hands are being dealt: the table itself, or a tie-break inside it."""

from typing import NamedTuple

from analysis.amounts import Offer
from analysis.arrays import Array
from analysis.positions import Position
from blackjack.rules import Rules
from blackjack.view_types import BoxView

OPEN_PHASES = ("betting", "insurance", "playing", "preview")


class Player(NamedTuple):
    seat: int
    chips: float  # as the hand starts
    power_chips: int = 0
    secret_bets: int = 0
    absent: bool = False
    late: bool = False  # not dealt in
    leaving: bool = False  # disqualified, once this hand is settled
    box: BoxView | None = None
    swapped: bool = False  # or for another reason not offered surrender; known only on their turn


class Stage(NamedTuple):
    """Only those who are still in. A *row* is an index into `players`."""

    rules: Rules
    players: tuple[Player, ...]
    hand: int  # the one in play, or the next
    last_hand: int
    button: int  # a row
    cut: int
    score: float | None = None  # to beat; the cut then means nothing
    prizes: tuple[float, ...] = ()
    elimination_hands: tuple[int, ...] = ()
    knockouts: int = 0  # cards that could still take somebody
    knockout_due: bool = False
    phase: str = "betting"
    turn: int | None = None  # a row
    up_card: str | None = None

    @property
    def limits(self) -> Rules:
        return self.rules.on_hand(self.hand)

    @property
    def is_last_hand(self) -> bool:
        return self.hand >= self.last_hand

    @property
    def takes_lowest(self) -> bool:
        return not self.is_last_hand and (self.hand in self.elimination_hands or self.knockout_due)

    @property
    def deciding(self) -> bool:
        return self.is_last_hand or self.takes_lowest

    @property
    def betting_order(self) -> list[int]:
        rows = len(self.players)
        return [(self.button + offset) % rows for offset in range(rows)]

    @property
    def playing_order(self) -> list[int]:
        order = self.betting_order
        return order if self.rules.play_from == "button" else sorted(order)

    def bet_offer(self, row: int) -> Offer:
        limits = self.limits
        most = min(limits.max_bet, self.players[row].chips)
        return Offer(limits.min_bet, most - most % limits.bet_step, limits.bet_step)


class Effort(NamedTuple):
    """How hard to look."""

    tables: int  # played to the end, for each seat's chance
    lessons: int  # played to the end, to learn what a stack is worth after this hand
    deals: int  # of this hand, for each move
    all_amounts: int  # try all of a move's amounts if there are no more than this
    grid: int  # or else this many, and those at which one result overtakes another
    solves_bets: bool = True  # in a duel. It takes seconds, where sampling takes a tenth of one


class Price(NamedTuple):
    chance: float
    prize: float
    merit: float  # orders the moves: the chance, and then what else there is to play for
    noise: Array  # its length is the standard error, and that of a difference is the difference's


class Estimate(NamedTuple):
    places: Array  # [row, place]
    chances: Array  # by row
    error: float
    moves: dict[str, Price]


def read_stage(position: Position) -> Stage:
    view, tiebreak = position.view, position.view["tiebreak"]
    in_play = view["phase"] in OPEN_PHASES
    if tiebreak is None:
        stage = main_stage(position, in_play=in_play)
    else:
        players = tuple(
            Player(seat, view["seats"][seat - 1]["tiebreak_chips"] or 0)
            for seat in tiebreak["seats"]
        )
        moves_on = not in_play and tiebreak["hand"] > 0
        stage = Stage(
            position.rules.on_hand(view["hand"]),
            players,
            hand=tiebreak["hand"] + (not in_play),
            last_hand=tiebreak["hands"],
            button=_row_from(players, view["button"] + moves_on),
            cut=tiebreak["cuts"][0],
            prizes=() if tiebreak["for_lowest"] else position.goal.prizes[tiebreak["place"] - 1 :],
        )
    if not in_play or view["turn"] is None:
        return stage
    players = tuple(_in_the_hand(position, player) for player in stage.players)
    return stage._replace(
        players=players,
        phase=view["phase"],
        turn=_row_from(players, view["turn"]["seat"]),
        up_card=next(iter(view["dealer"]["cards"]), None),
    )


def _in_the_hand(position: Position, player: Player) -> Player:
    box = position.box(player.seat)
    options = position.own["options"] if position.own and position.mover == player.seat else {}
    return player._replace(
        box=box,
        late=box is None,
        leaving=player.seat in position.leaving,
        absent=position.view["seats"][player.seat - 1]["absent"],
        swapped="hit" in options and "surrender" not in options,
    )


def main_stage(position: Position, *, in_play: bool, without: int = 0) -> Stage:
    """The table itself, perhaps once one more seat has left."""
    view, rules = position.view, position.rules
    players = tuple(
        Player(seat["seat"], seat["chips"], seat["power_chips"], seat["secret_bets"])
        for seat in view["seats"]
        if seat["out"] is None and seat["seat"] != without
    )
    moves_on = not in_play and view["phase"] != "waiting"
    left = len(view["seats"]) - len(players)
    knockouts = max(rules.knockout_cards - left, 0) if view["knockout_live"] else 0
    return Stage(
        rules,
        players,
        hand=view["hand"] + (not in_play),
        last_hand=view["hands"],
        button=_row_from(players, (position.main_button or view["button"]) + moves_on),
        cut=view["cuts"][0] if view["cuts"] else 1,
        score=None if view["cuts"] else position.goal.score_to_beat,
        prizes=position.goal.prizes,
        elimination_hands=rules.elimination_hands if view["cuts"] else (),
        knockouts=knockouts,
        knockout_due=view["knockout_due"] and knockouts > 0,
    )


def _row_from(players: tuple[Player, ...], seat: int) -> int:
    """The first of them at this seat or clockwise from it."""
    return next((row for row, player in enumerate(players) if player.seat >= seat), 0)
