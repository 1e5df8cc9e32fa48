"""What "playing well" means in a simulation: how each row bets, and in which style it plays.

Every row plays against a *mark*: the stack of the last rival who would take a safe place.
"""

from typing import NamedTuple

import numpy as np

from analysis.arrays import Array
from analysis.hand.outcomes import Style
from analysis.sampled.habits import Deciding, Habits, Racing, stored_habits
from analysis.sampled.tables import NEVER, Tables

# A bet of this share of the stack is worth a Power Chip.
BIG_BET = 0.2
# A Knockout Card can come in any hand, and is feared like an elimination hand this far off.
KNOCKOUT_HORIZON = 3


class Bets(NamedTuple):
    amounts: Array  # 0 for a row that has not bet, or does not play
    hidden: Array  # Secret Bets


def is_deciding(tables: Tables) -> bool:
    stage = tables.stage
    due = stage.knockout_due and tables.hand == stage.hand
    return tables.hand >= stage.last_hand or tables.hand in stage.elimination_hands or due


def marks(tables: Tables, figures: Array, *, lowest: bool) -> Array:
    """For each row, the figure that it has to pass: the lowest of the others', or the cut's."""
    stage = tables.stage
    if stage.score is not None:
        return np.full_like(figures, stage.score)
    if lowest:
        last, next_to_last = _top(np.where(tables.chips > 0, -figures, -np.inf), 2)
        return np.where(-figures >= last, np.minimum(-next_to_last, figures.max(axis=0)), -last)
    inside, outside = _top(figures, stage.cut + 1)[-2:]
    return np.where(figures >= inside, np.maximum(outside, 0), inside)


def _top(figures: Array, count: int) -> list[Array]:
    """The largest few of each table, in order. Sorting so short an axis is many times slower."""
    top = [np.full_like(figures[0], -np.inf) for _ in range(count)]
    for figure in figures:
        for place in range(count):
            top[place], figure = np.maximum(top[place], figure), np.minimum(top[place], figure)
    return top


def bet(
    tables: Tables, whims: Array, placed: Bets | None = None, habits: Habits | None = None
) -> Bets:
    """Everybody's bets, given those that are already on the felt. `whims` are random, 0 to 1."""
    chips, habits = tables.chips, habits or stored_habits()
    if placed is None:
        placed = Bets(np.zeros_like(chips), np.zeros(chips.shape, bool))
    if tables.stage.score is not None:
        amounts = _legal(tables, _for_a_score(tables, tables.stage.score), chips)
    elif is_deciding(tables):
        last = tables.hand >= tables.stage.last_hand
        amounts = _bets_in_turn(tables, placed, habits.last_hand if last else habits.removal)
    else:
        amounts = _legal(tables, _racing(tables, whims, habits.racing), chips)
    if placed.amounts.any():
        amounts = np.where(placed.amounts > 0, placed.amounts, amounts)
    return Bets(amounts * tables.playing, placed.hidden)


def _legal(tables: Tables, wanted: Array, chips: Array) -> Array:
    rules = tables.stage.rules
    limits = rules.on_hand(tables.hand)
    wanted = np.maximum(wanted, limits.min_bet)
    # What would be left could not be bet anyway.
    wanted += (chips - wanted < rules.least_to_stay(tables.hand)) * chips
    wanted = np.minimum(np.minimum(wanted, chips), limits.max_bet)
    return np.floor(wanted / limits.bet_step) * limits.bet_step


def _for_a_score(tables: Tables, score: float) -> Array:
    """Every hand favours the dealer, so few large bets reach a score more often than many."""
    limits, left = tables.stage.rules.on_hand(tables.hand), tables.stage.last_hand - tables.hand
    behind = score - tables.chips
    margin = limits.min_bet * 1.5 * left**0.5 + limits.bet_step
    return (behind + margin) * (behind >= 0)


def _racing(tables: Tables, whims: Array, habit: Racing) -> Array:
    """Bet the minimum, but now and then go for a lead, more often as the end nears."""
    stage, chips = tables.stage, tables.chips
    limits, late = stage.rules.on_hand(tables.hand), 1 / (stage.last_hand - tables.hand)
    mark = np.maximum(marks(tables, chips, lowest=False), limits.min_bet)
    swing, behind = np.minimum(mark, limits.max_bet), mark - chips
    crowd = np.maximum(
        1 - 2 * stage.cut / np.maximum(tables.remaining, 1).astype(chips.dtype), -0.5
    )
    power = np.sign(tables.power_chips).astype(chips.dtype) if tables.power_chips.any() else 0
    need = np.clip(behind * (late / limits.max_bet), 0, 1)
    danger, gap = _danger(tables), np.clip(behind / swing, -1, 1)
    go = habit.go + habit.go_late * late + (habit.go_crowd + habit.go_crowd_late * late) * crowd
    go = go + habit.go_danger * danger + habit.go_power * power + habit.go_need * need
    go += habit.go_behind * np.maximum(gap, 0) - habit.go_far_ahead * np.minimum(gap, 0)
    go += habit.go_ahead * (behind < 0).astype(chips.dtype)
    lead = habit.lead + habit.lead_late * late + habit.lead_crowd * crowd + habit.lead_power * power
    lead = np.maximum(lead + habit.lead_unlimited * swing / mark, 0)
    risk = habit.risk + habit.risk_late * late + habit.risk_need * need
    wanted = np.minimum(behind + lead * swing + limits.bet_step, risk * chips) * (whims < go)
    shadow = (habit.shadow_late + habit.shadow_crowd_late * crowd) * late**2
    wanted = np.maximum(wanted, -behind * np.maximum(shadow, 0))
    if danger.any():
        behind = marks(tables, chips, lowest=True) - chips
        flees = (behind >= 0) & (whims < habit.escape + habit.escape_danger * danger) & (danger > 0)
        wanted = np.maximum(
            wanted, (behind + habit.escape_margin * chips + limits.bet_step) * flees
        )
    return wanted


def _danger(tables: Tables) -> Array:
    """For each table, 1 if the lowest stack leaves after the next hand, and less if later."""
    stage, hand = tables.stage, tables.hand
    coming = [
        number - hand for number in stage.elimination_hands if hand < number < stage.last_hand
    ]
    danger = np.full_like(tables.chips[0], 1 / coming[0] if coming else 0)
    if len(tables.knockouts) and (tables.knockouts[-1] >= hand).any():
        live = (tables.knockouts[-1] >= hand) & (tables.knockouts[0] < NEVER)
        live &= len(tables.chips) - tables.remaining < len(tables.knockouts)
        danger = np.maximum(danger, live.astype(danger.dtype) / KNOCKOUT_HORIZON)
    return danger


def _bets_in_turn(tables: Tables, placed: Bets, habits: Deciding) -> Array:
    """Players mostly win or lose together, so be ahead if all win, if all lose, or both."""
    stage, (rows, count) = tables.stage, tables.chips.shape
    limits, lowest = stage.rules.on_hand(tables.hand), tables.hand < stage.last_hand
    step, cut = limits.bet_step, stage.cut
    cells = (np.arange(rows, dtype=np.int8)[:, None] + tables.button) % np.int8(rows)
    cells = cells.astype(np.intp) * count + np.arange(count)
    chips, amounts, hidden = (array.take(cells) for array in (tables.chips, *placed))
    # A row that is out must never be the mark.
    stacks = np.where(chips > 0, chips, np.inf if lowest else -np.inf)
    most, seen = np.minimum(chips, limits.max_bet), np.zeros_like(chips)
    for turn, own in enumerate(chips):
        if not amounts[turn].all():
            habit = Deciding(
                *(h.take(cells[turn]) if isinstance(h, np.ndarray) else h for h in habits)
            )
            others = [row for row in range(rows) if row != turn]
            rivals, known = stacks[others], seen[others]
            unseen = most[others] * (known == 0)
            highs = rivals + known + unseen * habit.unseen_high
            lows = rivals - np.maximum(known + unseen * habit.unseen_low, limits.min_bet)
            ceilings = highs + np.minimum(known, chips[others] - known)
            low, level, high, ceiling = (
                _mark(ends, cut, lowest=lowest) for ends in (lows, rivals, highs, ceilings)
            )
            keeps_low = (np.ceil((own - low) / step) - 1) * step
            takes_high, covers = (np.floor((np.array([high, ceiling]) - own) / step) + 1) * step
            # A row that is ahead even of a win must still pass a double, if it safely can.
            wary = (takes_high <= 0) & (covers <= np.minimum(keeps_low, most[turn]))
            threats = (highs >= own + keeps_low).sum(axis=0, dtype=own.dtype)
            leaning = habit.high + habit.high_crowd * np.minimum(threats - cut, 2)
            leaning += habit.high_early * (unseen > 0).any(axis=0) + habit.high_behind * (
                own <= level
            )
            wanted = _high_or_low(
                habit, keeps_low, takes_high, leaning > 0, limits.min_bet, most[turn]
            )
            wanted = np.where(wary, covers, wanted)
            amounts[turn] = np.where(amounts[turn] > 0, amounts[turn], _legal(tables, wanted, own))
        seen[turn] = amounts[turn] * ~hidden[turn]
    by_row = np.empty_like(amounts)
    by_row.put(cells, amounts)
    return by_row


def _mark(figures: Array, cut: int, *, lowest: bool) -> Array:
    mark = figures.min(axis=0) if lowest else _top(figures, cut)[-1]
    return np.where(np.isfinite(mark), mark, 0)


def _high_or_low(
    habit: Deciding, keeps_low: Array, takes_high: Array, leans_high: Array, least: int, most: Array
) -> Array:
    has_low, has_high = keeps_low >= least, takes_high <= most
    floor = np.maximum(takes_high, least)
    # A row that needs nothing to stay ahead risks nothing.
    both = floor + np.clip(habit.both, 0, 1) * (np.minimum(keeps_low, most) - floor) * (
        takes_high > 0
    )
    high = np.where(has_high, takes_high + np.maximum(habit.cover, 0) * most, habit.neither * most)
    low = np.where(takes_high <= keeps_low, both, np.where(leans_high & has_high, high, keeps_low))
    return np.where(has_low, low, high).astype(most.dtype)


def styles(tables: Tables, bets: Bets) -> Array:
    chips, amounts = tables.chips, bets.amounts
    limits = tables.stage.rules.on_hand(tables.hand)
    short = chips - amounts < (limits.min_bet if limits.double_for_less else amounts)
    if not is_deciding(tables):
        return short.view(np.int8)
    lowest = tables.hand < tables.stage.last_hand
    guessed = np.minimum(chips, limits.max_bet)
    seen = np.where(bets.hidden, guessed, amounts)
    low, high, ceiling = (
        marks(tables, ends, lowest=lowest)
        for ends in (chips - seen, chips + seen, np.minimum(chips + 2 * seen, 2 * chips))
    )
    lost, won, doubled = (
        chips - amounts,
        chips + amounts,
        np.minimum(chips + 2 * amounts, 2 * chips),
    )
    stands_still = marks(tables, chips, lowest=lowest)
    needs_two = (won <= high) & (lost <= low) & ((doubled > high) | (won <= stands_still)) & ~short
    chosen = np.where(short | (lost > low) | (won > high), Style.FLAT, Style.BASIC).astype(np.int8)
    chosen[(chips <= low) | ((lost <= low) & (chips < stands_still) & (chosen == Style.FLAT))] = (
        Style.WIN
    )
    # A row that only a double can pass doubles too.
    replies = (lost > low) & (won > high) & (won <= ceiling) & (doubled > ceiling) & ~short
    chosen[needs_two | replies] = Style.DOUBLE
    if limits.surrender:
        chosen[(lost <= ceiling) & (chips - amounts / 2 > ceiling)] = Style.SURRENDER
    return chosen


def uses_power_chip(tables: Tables, amounts: Array) -> Array:
    worth_it = is_deciding(tables) | (amounts >= BIG_BET * tables.chips)
    return (tables.power_chips > 0) & worth_it & (amounts > 0)
