"""Reasons for staking more or less with hands still to come, from the stacks as they stand."""

import math

from analysis.reasons.stakes import Rival, Stake, own_stake
from analysis.reasons.wording import chips_text
from analysis.stages import Stage

NEAR_REMOVAL = 3  # hands
LARGE_SHARE = 0.2  # of a stack


def cause(stage: Stage, best: str, played: str) -> str | None:
    assert stage.turn is not None
    player = stage.players[stage.turn]
    better, worse = (own_stake(stage, player, move) for move in (best, played))
    if stage.is_last_hand or stage.phase == "insurance" or better is None or worse is None:
        return None
    if len(stage.players) == 1 and stage.score is None:
        return None
    if played == "surrender" and better.chips == player.chips and not stage.deciding:
        return _giving_up(stage, player.chips, better.most)
    if better.chips != player.chips or worse.chips != player.chips or better.most == worse.most:
        return None
    if better.most < worse.most:
        return _too_much(stage, player.chips, better.most, worse.most)
    return None if stage.deciding else _too_little(stage, player.chips, better.most, worse.most)


def _too_little(stage: Stage, chips: float, more: float, less: float) -> str | None:
    lowest, removal = _rival(stage, -1), _removal(stage)
    if removal and chips + less <= lowest.before < chips + more:
        return (
            f"You have the lowest stack, and the lowest leaves after hand {removal}. Winning "
            f"{chips_text(more)} passes {lowest.name}. Winning {chips_text(less)} does not."
        )
    mark = _rival(stage, stage.cut - 1)
    behind = mark.before - chips
    if more - less < -behind:  # It adds too little to a lead to explain anything.
        return None
    if more > behind:
        return (
            f"As the stacks stand, {_hands_left(stage)}, winning {chips_text(more)} leaves you "
            f"{_lead(more - behind)} {mark.name}. "
            f"Winning {chips_text(less)} leaves you {_lead(less - behind)} {mark.name}."
        )
    few, many = (math.floor(behind / stake) + 1 for stake in (more, less))
    if few == many:
        return None
    return (
        f"You are {_lead(-behind)} {mark.name}, {_hands_left(stage)}. Getting ahead takes "
        f"{few} wins of {chips_text(more)}, or {many} of {chips_text(less)}."
    )


def _lead(chips: float) -> str:
    if not chips:
        return "level with"
    return f"{chips_text(abs(chips))} {'ahead of' if chips > 0 else 'behind'}"


def _giving_up(stage: Stage, chips: float, stake: float) -> str | None:
    mark = _rival(stage, stage.cut - 1)
    if mark.before <= chips or stake < LARGE_SHARE * (mark.before - chips):
        return None
    return (
        f"You are {_lead(chips - mark.before)} {mark.name}, {_hands_left(stage)}. "
        f"Surrendering gives up the chance to win {chips_text(stake)}."
    )


def _too_much(stage: Stage, chips: float, less: float, more: float) -> str | None:
    losing, safely = f"Losing {chips_text(more)}", f"Losing {chips_text(less)}"
    if chips - more < stage.rules.least_to_stay(stage.hand) <= chips - less:
        left = chips_text(chips - less)
        return f"{losing} puts you out, {_hands_left(stage)}. {safely} leaves you {left}."
    mark, lowest, removal = _rival(stage, stage.cut - 1), _rival(stage, -1), _removal(stage)
    if chips - more <= mark.before < chips - less:
        return (
            f"You are {_lead(chips - mark.before)} {mark.name}, "
            f"{_hands_left(stage)}. {losing} gives up that lead. {safely} does not."
        )
    if removal and chips - more < lowest.before < chips - less:
        return (
            f"The lowest stack leaves after hand {removal}. {losing} takes you under "
            f"{lowest.name}, who has the least now. {safely} does not."
        )
    if chips <= mark.before < chips + less:
        return (
            f"Winning {chips_text(less)} is enough to pass {mark.name} as the stacks stand. "
            f"Staking {chips_text(more)} risks {chips_text(more - less)} more."
        )
    if stage.phase == "betting" and more - less >= LARGE_SHARE * chips:
        return (
            f"{losing} costs {more / chips:.0%} of your stack, {_hands_left(stage)}, "
            "and more hands are lost than won."
        )
    return None


def _rival(stage: Stage, place: int) -> Rival:
    """By the stacks as the hand started, from the largest."""
    if stage.score is not None:
        return Rival("the score to beat", Stake(stage.score, 0, 0), stage.score)
    others = [player for row, player in enumerate(stage.players) if row != stage.turn]
    player = sorted(others, key=lambda player: -player.chips)[min(place, len(others) - 1)]
    return Rival(f"seat {player.seat}", Stake(player.chips, 0, 0), player.chips)


def _removal(stage: Stage) -> int | None:
    """The elimination hand that is near, if one is."""
    last = min(stage.hand + NEAR_REMOVAL, stage.last_hand)
    return next((hand for hand in stage.elimination_hands if stage.hand <= hand < last), None)


def _hands_left(stage: Stage) -> str:
    return f"with {stage.last_hand - stage.hand + 1} hands left"
