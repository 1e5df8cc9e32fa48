"""What a seat is playing for just now, and whom it has to beat."""

from collections.abc import Iterable
from typing import NamedTuple

from blackjack.rules import Rules
from blackjack.view_types import BoxView, SeatView, TableView

# A Knockout Card can come up in any hand, so it is treated as always this near.
KNOCKOUT_HORIZON = 4
# A leaderboard's cut is guessed at this many starting stacks, if the limits let one grow so far.
GOOD_SCORE = 2.5


class Rival(NamedTuple):
    """A stack as the hand started, and where it may stand afterwards."""

    chips: float
    low: float  # if the hand is lost
    high: float  # if it is won
    ceiling: float  # if it is doubled and won


class Race(NamedTuple):
    """The figures are those of the last rival who would take a safe place."""

    seat: int
    chips: float
    hands_left: int  # until places decide something, this hand included
    last_stage: bool  # no other deadline follows this one
    rival: Rival
    least_to_stay: float  # with less after this hand, it is broke
    for_a_score: bool = False  # on a leaderboard, where most rivals are out of sight

    @property
    def deciding(self) -> bool:
        return self.hands_left <= 1


def read_race(rules: Rules, table: TableView, seat: int) -> Race:
    tiebreak = table["tiebreak"]
    if tiebreak:
        seats = [table["seats"][tied - 1] for tied in tiebreak["seats"]]
    else:
        seats = [view for view in table["seats"] if view["out"] is None]
    chips = _chips(table["seats"][seat - 1])
    now = rules.on_hand(table["hand"])
    rivals = [_rival(now, view) for view in seats if view["seat"] != seat]
    stage = tiebreak or table
    hands_left = stage["hands"] - stage["hand"] + 1
    least = now.min_bet if tiebreak else rules.least_to_stay(table["hand"])
    if not stage["cuts"]:
        mark = _nth_best([good_score(rules), *rivals], 1)
        return Race(seat, chips, hands_left, True, mark, least, for_a_score=True)
    removal = None if tiebreak else _hands_to_removal(table)
    if removal is not None and removal < hands_left:
        return Race(seat, chips, removal, False, _nth_best(rivals, len(rivals)), least)
    # With several cuts, play for the best one that is still within reach.
    reach = chips + min(chips, now.max_bet) * hands_left
    if rules.limits_from and not tiebreak:
        to_come = range(table["hand"], table["hands"] + 1)
        reach = chips + sum(min(chips, rules.on_hand(number).max_bet) for number in to_come)
    marks = [_nth_best(rivals, cut) for cut in stage["cuts"] if cut <= len(rivals)]
    mark = next((mark for mark in marks if mark.low < reach), marks[-1])
    return Race(seat, chips, hands_left, True, mark, least)


def good_score(rules: Rules) -> Rival:
    """A run of maximum bets swings a stack by about the root of their number."""
    swing = rules.on_hand(rules.hands).max_bet * rules.hands**0.5
    score = min(GOOD_SCORE * rules.chips, rules.chips + swing)
    return Rival(score, score, score, score)


def _hands_to_removal(table: TableView) -> int | None:
    if table["knockout_due"]:
        return 1
    horizons = [KNOCKOUT_HORIZON] if table["knockout_live"] else []
    if table["next_elimination"] is not None:
        horizons.append(table["next_elimination"] - table["hand"] + 1)
    return min(horizons, default=None)


def _nth_best(rivals: Iterable[Rival], place: int) -> Rival:
    return Rival(*(sorted(figures)[-place] for figures in zip(*rivals, strict=True)))


def _chips(view: SeatView) -> float:
    return view["chips"] if view["tiebreak_chips"] is None else view["tiebreak_chips"]


def _rival(rules: Rules, view: SeatView) -> Rival:
    chips, box = _chips(view), view["box"]
    if box is None:  # Late, and not dealt in.
        return Rival(chips, chips - rules.late_penalty, chips, chips)
    bet = box["bet"] or (rules.min_bet if view["absent"] else None)
    if bet is None:  # Secret, or still to bet: they may go either way.
        most = min(chips, rules.max_bet)
        return Rival(chips, chips - rules.min_bet, chips + most, chips + min(chips, 2 * most))
    return _with_known_bet(rules, chips, bet, box)


def blackjack_wins(rules: Rules, bet: float) -> float:
    wins, stake = rules.blackjack_odds
    return bet * wins / stake


def _with_known_bet(rules: Rules, chips: float, bet: float, box: BoxView) -> Rival:
    low = high = chips - (box["insurance"] or 0)
    still_to_play = not box["hands"]
    for hand in box["hands"]:
        stake = bet + (hand["double"] or 0)
        still_to_play |= hand["ending"] is None
        if hand["ending"] == "surrendered":
            low, high = low - stake / 2, high - stake / 2
        elif hand["blackjack"]:
            low, high = low + blackjack_wins(rules, stake), high + blackjack_wins(rules, stake)
        elif (hand["total"] or 0) > 21:
            low, high = low - stake, high - stake
        else:
            low, high = low - stake, high + stake
    if not box["hands"]:
        low, high = low - bet, high + bet
    return Rival(chips, low, high, high + bet if still_to_play else high)
