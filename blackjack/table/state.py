from enum import StrEnum
from typing import NamedTuple

from blackjack.chips import Halves
from blackjack.hand.state import Hand, Phase
from blackjack.records import often_replaced
from blackjack.rules import Rules
from blackjack.shoe import Shoe

_SETTLED = Phase.SETTLED  # In Python 3.11, looking it up costs more than the rest of `open_hand`.


class Exit(StrEnum):
    BROKE = "broke"
    ELIMINATED = "eliminated"
    KNOCKED_OUT = "knocked_out"
    NO_SHOW = "no_show"
    SAT_OUT = "sat_out"
    DISQUALIFIED = "disqualified"


FORFEITS = frozenset({Exit.NO_SHOW, Exit.SAT_OUT, Exit.DISQUALIFIED})


@often_replaced
class Player(NamedTuple):
    seat: int
    chips: Halves
    secret_bets: int = 0
    power_chips: int = 0
    chips_before: Halves = 0  # as their last hand started
    came: bool = False
    absent: bool = False
    missed: int = 0  # ordinary hands in a row
    forfeiting: bool = False
    out: Exit | None = None
    left_at: int = 0  # players who left together share a number; later is higher
    # Their place in each tie-break since the last ordinary hand, and the stack it left them.
    tiebreak_places: tuple[int, ...] = ()
    tiebreak_chips: Halves = 0


@often_replaced
class Contest(NamedTuple):
    """Players, cuts and a run of hands: the table itself, or a tie-break inside it."""

    players: tuple[Player, ...]  # by seat
    cuts: tuple[int, ...]  # none on a leaderboard, where only the stacks count (E5)
    hand_number: int  # the last hand started
    last_hand: int
    button: int
    started: bool = False

    @property
    def remaining(self) -> list[Player]:
        return [player for player in self.players if player.out is None]

    @property
    def finished(self) -> bool:
        """The last hand is played, or no more remain than go on (T5): without a cut, nobody."""
        going_on = self.cuts[0] if self.cuts else 0
        return self.hand_number >= self.last_hand or len(self.remaining) <= going_on

    @property
    def drops_lowest(self) -> bool:
        """Whether an elimination hand or a Knockout Card could still take somebody (T4)."""
        return bool(self.cuts) and not self.finished

    def player(self, seat: int) -> Player | None:
        for player in self.players:
            if player.seat == seat:
                return player
        return None

    def with_players(self, changed: list[Player]) -> "Contest":
        by_seat = {player.seat: player for player in changed}
        return self._replace(players=tuple(by_seat.get(old.seat, old) for old in self.players))

    def without(self, leavers: dict[int, Exit]) -> "Contest":
        """These seats leave together, later than all who have left so far."""
        moment = 1 + max(player.left_at for player in self.players)
        return self.with_players(
            [
                player._replace(out=leavers[player.seat], left_at=moment, forfeiting=False)
                for player in self.players
                if player.seat in leavers
            ]
        )

    def clockwise_from(self, seat: int) -> list[Player]:
        return sorted(self.remaining, key=lambda player: (player.seat < seat, player.seat))


class Tiebreak(NamedTuple):
    contest: Contest
    for_lowest: bool
    best_place: int  # the highest place at stake
    repeat: bool


class Removal(NamedTuple):
    """A claim on the lowest stack, which lapses once `unless_left` players have left."""

    reason: Exit
    unless_left: int


@often_replaced
class Table(NamedTuple):
    rules: Rules
    main: Contest
    shoe: Shoe  # between hands; a hand in play holds the shoe itself
    hand: Hand | None = None  # in play, or the last one settled
    tiebreak: Tiebreak | None = None
    tiebreak_button: int = 0  # of the last tie-break hand
    knockouts_shown: int = 0
    knockouts_spent: int = 0
    removals: tuple[Removal, ...] = ()
    places: tuple[int, ...] | None = None  # by seat, once the table has ended

    @property
    def contest(self) -> Contest:
        """The one whose hands are being dealt."""
        return self.tiebreak.contest if self.tiebreak else self.main

    @property
    def rules_in_force(self) -> Rules:
        """With the limits of the last ordinary hand started, which a tie-break keeps (T9)."""
        return self.rules.on_hand(self.main.hand_number)

    @property
    def open_hand(self) -> Hand | None:
        hand = self.hand
        return hand if hand and hand.phase is not _SETTLED else None

    @property
    def over(self) -> bool:
        return self.places is not None

    def with_contest(self, contest: Contest) -> "Table":
        if self.tiebreak:
            return self._replace(tiebreak=self.tiebreak._replace(contest=contest))
        return self._replace(main=contest)
