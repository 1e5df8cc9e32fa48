"""The amounts at which one of a row's results draws level with what it has to pass."""

from analysis.hand.boxes import Box
from analysis.stages import Effort, Stage


def _to_pass(stage: Stage, row: int, bets: float) -> list[float]:
    """How far ahead the rivals who matter are, if each wins this many times their bet."""
    own, limits = stage.players[row].chips, stage.limits
    if stage.score is not None:
        return [stage.score - own]
    stacks = []
    for rival in stage.players[:row] + stage.players[row + 1 :]:
        unknown = min(rival.chips, limits.max_bet) if bets > 0 else limits.min_bet
        bet = (rival.box and rival.box["bet"]) or unknown
        stacks.append(rival.chips + min(bets * bet, rival.chips))
    stacks.sort(reverse=True)
    place = len(stacks) if stage.takes_lowest else stage.cut
    return [stack - own for stack in stacks[place - 1 : place + stage.is_last_hand]]


def bets_to_try(stage: Stage, row: int, effort: Effort) -> list[float]:
    marks = [abs(gap) for bets in (-1, 0, 1) for gap in _to_pass(stage, row, bets)]
    if stage.deciding:
        marks += [abs(_to_pass(stage, row, 2)[0]), abs(_to_pass(stage, row, 1)[0]) / 2]
        marks += [2 * abs(_to_pass(stage, row, 0)[0]), stage.players[row].chips / 2]
    return stage.bet_offer(row).selection(effort.all_amounts, effort.grid, marks)


def for_doubles(stage: Stage, row: int, box: Box) -> list[float]:
    gaps = [gap for bets in (-1, 0, 1, 2) for gap in _to_pass(stage, row, bets)]
    return [abs(gap - box.banked) - box.bet for gap in gaps] if stage.deciding else []


def for_insurance(stage: Stage, row: int, box: Box) -> list[float]:
    gaps = [_to_pass(stage, row, bets)[0] for bets in (-1, 0)]
    return [(gap + box.bet) / 2 for gap in gaps] if stage.deciding else []
