"""From a scorekeeper's sheet to places, by the same ranking as an online table (T7, T8)."""

from collections.abc import Sequence
from typing import NamedTuple

from blackjack.chips import Halves, as_text, halves
from blackjack.hand.checks import MAX_HOLDINGS
from blackjack.rules import Rules
from blackjack.table.ranking import Rank, ranking
from blackjack.table.state import Contest, Exit, Player
from blackjack.table.tiebreak import FRESH_STACK_BETS

EXITS_ON_A_SHEET = [
    (Exit.BROKE, "Broke"),
    (Exit.ELIMINATED, "Eliminated"),
    (Exit.KNOCKED_OUT, "Knocked out"),
    (Exit.SAT_OUT, "Left the table"),
    (Exit.NO_SHOW, "No-show"),
]
# A sheet shows this, but only the director's order brings it about.
DISQUALIFIED = (Exit.DISQUALIFIED, "Disqualified")
# For these, the hand after which the player left decides their place.
RANKED_BY_HAND = (Exit.BROKE, Exit.ELIMINATED, Exit.KNOCKED_OUT, Exit.SAT_OUT)


class SeatScore(NamedTuple):
    """One seat on the sheet."""

    seat: int
    half_chips: Halves
    out: str = ""
    left_after: int | None = None  # the hand after which they left
    tiebreak_place: int | None = None


class Tie(NamedTuple):
    """A tie across a cut, and the tie-break that settles it (T9)."""

    seats: list[int]
    place: int
    instructions: str


class Placing(NamedTuple):
    places: dict[int, int]  # by seat
    ties: list[Tie]


def largest_stack(start: Halves, rules: Rules, hands: int) -> Halves:
    """No play can beat this: each hand is a blackjack, or is split and doubled to the limit."""
    stack, (wins, stake) = start, rules.blackjack_odds
    for number in range(1, hands + 1):
        max_bet = halves(rules.on_hand(number).max_bet)
        stack += max(min(stack, max_bet) * wins // stake, min(stack, 2 * MAX_HOLDINGS * max_bet))
    return stack


def with_broke_marked(lines: Sequence[SeatScore], rules: Rules, hand: int) -> list[SeatScore]:
    """A stack under the minimum bet is out, whether or not the scorekeeper said so (T1)."""
    return [
        line._replace(out=Exit.BROKE, left_after=line.left_after or hand)
        if not line.out and line.half_chips < halves(rules.least_to_stay(hand))
        else line._replace(left_after=line.left_after if line.out else None)
        for line in lines
    ]


def last_hand(lines: Sequence[SeatScore], rules: Rules, cuts: Sequence[int]) -> int:
    """The hand that ended the table: an early one, if it came down to its smallest cut (T5)."""
    if sum(not line.out for line in lines) > min(cuts, default=0):
        return rules.hands
    return max((line.left_after or 0 for line in lines if line.out), default=0) or rules.hands


def with_result_marked(
    lines: Sequence[SeatScore], rules: Rules, cuts: Sequence[int]
) -> list[SeatScore]:
    """A table that ended early never reached the limits of its later hands."""
    least = halves(rules.least_to_stay(last_hand(lines, rules, cuts)))
    return [
        marked if line.out or line.half_chips < least else line._replace(left_after=None)
        for line, marked in zip(lines, with_broke_marked(lines, rules, rules.hands), strict=True)
    ]


def place(lines: Sequence[SeatScore], rules: Rules, cuts: Sequence[int]) -> Placing:
    players = [
        Player(
            line.seat,
            line.half_chips,
            out=Exit(line.out) if line.out else None,
            left_at=line.left_after or 0,
        )
        for line in lines
    ]
    contest = Contest(tuple(players), tuple(cuts), rules.hands, rules.hands, button=1)
    played_off = {line.seat: line.tiebreak_place for line in lines}
    for rank in ranking(contest):
        # A tie-break's order counts only once everybody in the tie has a place in it.
        if all(played_off[player.seat] for player in rank.players):
            contest = contest.with_players(
                [one._replace(tiebreak_places=(played_off[one.seat] or 0,)) for one in rank.players]
            )
    ranks, at_the_end = ranking(contest), rules.on_hand(last_hand(lines, rules, cuts))
    return Placing(
        {player.seat: rank.place for rank in ranks for player in rank.players},
        [
            _tie(rank, at_the_end, name_limits=bool(rules.limits_from))
            for rank in ranks
            if rank.cuts
        ],
    )


def _tie(rank: Rank, rules: Rules, *, name_limits: bool) -> Tie:
    hands, tied_stack = len(rank.players), rank.players[0].chips
    fresh = halves(FRESH_STACK_BETS * rules.min_bet)
    if rules.tiebreak == "playoff":
        deal = f"Deal a playoff of {hands} hands, with {as_text(fresh)} chips each."
        again = "Those still tied start a new playoff."
    else:
        stack = tied_stack if tied_stack >= halves(rules.min_bet) else fresh
        deal = f"Deal {hands} extra hands, from {as_text(stack)} chips each."
        again = "Those still tied go on one hand at a time."
    if name_limits:
        deal += f" Bets are from {rules.min_bet:,} to {rules.max_bet:,}."
    first = "The first of them after the last button bets first."
    return Tie([player.seat for player in rank.players], rank.place, f"{deal} {first} {again}")
