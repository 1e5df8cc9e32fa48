"""Stages that stretch to any field: leaderboards, rounds filled up, and rounds added (E5, E6)."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from blackjack.rules import Rules
from blackjack.wording import counted
from bracket.planning import planner, plans
from bracket.planning.plans import Draft, PlanError, RoundPlan, Sold, Stage

AUTO = Stage(auto=True)


class Shape(NamedTuple):
    """All that a plan follows from, apart from the field."""

    format: str
    rules: Rules
    final_rules: Rules
    stages: Sequence[Stage]  # none for the format's own
    tables_at_once: int | None = None


class Fitted(NamedTuple):
    rounds: list[RoundPlan]
    departures: list[str]  # from the director's stages, in words for the log


def stretches(stage: Stage) -> bool:
    return bool(stage.leaders or stage.seats or stage.auto or stage.tickets != plans.BY_PLACE)


def check(shape: Shape, *, is_sold: bool) -> None:
    """Raises PlanError, naming the round, for stages that no field could play."""
    stages, draft = shape.stages, Draft(shape.rules, shape.final_rules, shape.tables_at_once)
    for index, stage in enumerate(stages):
        last = index == len(stages) - 1
        with plans.in_round(stages, index):
            size = draft.rules_of(stage, last=last).table_size
            plans.check_wildcards(stage, stages[:index])
            _check_fields(stage, stages[:index])
            if last:
                _check_last(stage, size, is_on_sale=is_sold and not index)
            elif stage.leaders == 1 and not (stages[index + 1].seats or stages[index + 1].drawn):
                raise PlanError("only one player would go on. Let more, or fill the next round")
            elif not (stage.leaders or stage.auto):
                plans.check_advance(stage, size)


def _check_fields(stage: Stage, earlier: Sequence[Stage]) -> None:
    if stage.auto and stage._replace(rules=AUTO.rules) != AUTO:
        raise PlanError("an auto step may have rules, but no other field")
    if stage.leaders and stage.advance:
        raise PlanError(
            "players go on by their place at a table or from a leaderboard, not both. "
            "For the best stacks that are left, fill the next round with “best”"
        )
    if stage.seats and stage.drawn:
        raise PlanError("give the seats to fill up to, or the number of wildcard seats, not both")
    if stage.seats == 1:
        raise PlanError("it needs at least two seats")
    if stage.tickets not in plans.TICKETS:
        raise PlanError(f"tickets go by {', '.join(plans.TICKETS)}")
    if stage.wildcard_games and (earlier[-1].leaders or earlier[-1].auto):
        raise PlanError("wildcard games need the runners-up of tables, in a set round just before")


def _check_last(stage: Stage, size: int, *, is_on_sale: bool) -> None:
    if stage.auto:
        raise PlanError("an auto step needs a round after it")
    plans.check_one_winner(stage)
    if stage.leaders:
        return
    if is_on_sale:
        raise PlanError(
            "a final is one table, so it cannot have sessions or re-entries. "
            "Add a round before it, or make it a leaderboard"
        )
    if stage.seats > size:
        raise PlanError(f"it has {stage.seats} seats, but its one table seats {size}")
    if stage.drawn >= size:
        raise PlanError(f"its wildcard seats would take up its one table, which seats {size}")


def opening(shape: Shape, entrants: int) -> list[Stage]:
    """Stages whose first round is settled, though the field is not: it is played while on sale."""
    stages = list(shape.stages)
    if stages and not stages[0].auto:
        return stages
    entrants = max(entrants, shape.final_rules.table_size + 1)
    if stages:
        limit = _most_players(shape, stages[1:])
        first = _down_to(shape, stages[0], max(entrants, limit + 1), limit)[0]
        return [first, *stages]
    least = planner.PLAN_RULES[shape.format].least_entrants
    usual = planner.default_plan(
        shape.format, max(entrants, least), rules=shape.rules, final_rules=shape.final_rules
    )
    first, second = (planned.stage for planned in usual[:2])
    if second.wildcard_games:
        games = second._replace(drawn=0, seats=usual[1].players)
        return [first, games, AUTO, Stage(seats=shape.final_rules.table_size)]
    return [first, AUTO, Stage()]


def fit(shape: Shape, entrants: int, sold: Sold | None = None) -> Fitted:
    """For stages that pass `check`. Those of a `sold` round come from `opening`."""
    fitter = _Fitter(shape, Draft(shape.rules, shape.final_rules, shape.tables_at_once, sold))
    for index in range(len(shape.stages)):
        with plans.in_round(shape.stages, index):
            fitter.take(index, entrants)
    return Fitted(fitter.draft.named(), fitter.departures)


class _Fitter:
    def __init__(self, shape: Shape, draft: Draft) -> None:
        self.shape, self.draft = shape, draft
        self.departures: list[str] = []
        self._left_out = False

    def take(self, index: int, entrants: int) -> None:
        stages, draft = self.shape.stages, self.draft
        stage, last = stages[index], index == len(stages) - 1
        if stage.auto:
            self._add_rounds(stage, _most_players(self.shape, stages[index + 1 :]), entrants)
        elif not draft.rounds:
            draft.add(stage._replace(seats=0, drawn=0), entrants, last=last)
        elif not (stage.wildcard_games and self._left_out):
            limit = _own_limit(self.shape, stage, last=last)
            if limit and not stage.wildcard_games:
                going_on = draft.coming_to(stage)[0]
                if added := self._add_rounds(AUTO, limit, entrants):
                    self.departures.append(
                        f"{going_on:,} go on to round {index + 1}, which seats {limit:,}, "
                        f"so {counted(added, 'round is', 'rounds are')} added before it."
                    )
            self._fill(stage, index, last=last)

    def _add_rounds(self, auto: Stage, limit: int, entrants: int) -> int:
        draft = self.draft

        def field() -> int:
            return draft.coming_to(auto)[0] if draft.rounds else entrants

        added = _down_to(self.shape, auto, field(), limit)
        for stage in added:
            draft.add(stage, field(), last=False)
        return len(added)

    def _fill(self, stage: Stage, index: int, *, last: bool) -> None:
        seated, spare = self.draft.coming_to(stage)
        if last and seated + stage.drawn < 2 and not stage.seats:
            stage = stage._replace(seats=2, fill=plans.BEST)
        wanted = max(0, stage.seats - seated) if stage.seats else stage.drawn
        stage = stage._replace(drawn=min(wanted, spare))
        players = seated + stage.drawn
        if stage.wildcard_games:
            self._left_out = not players
            self.draft.send_runners_up()  # A round that is on sale may yet have some.
        else:
            self._left_out = not last and players <= (stage.leaders or stage.advance)
        if self._left_out:
            self.departures.append(f"Round {index + 1} is left out, since nobody could go out.")
            return
        size = self.draft.rules_of(stage, last=last).table_size
        most = max(1, plans.table_sizes(players, size)[-1] - 1)
        if stage.advance > most:
            self.departures.append(
                f"Round {index + 1} has small tables, so {most} go on from each, "
                f"not {stage.advance}."
            )
        self.draft.add(stage._replace(advance=min(stage.advance, most)), players, last=last)


def _own_limit(shape: Shape, stage: Stage, *, last: bool) -> int | None:
    """The most who may come to it by their results."""
    if stage.seats or not last or stage.leaders:
        return stage.seats or None
    return shape.final_rules.changed(stage.rules).table_size - stage.drawn


def _most_players(shape: Shape, stages: Sequence[Stage]) -> int:
    """The most that the first of these can take, with no round added after it."""
    stage, later = stages[0], stages[1:]
    if own := _own_limit(shape, stage, last=not later):
        return own
    if stage.leaders or stage.auto:
        return plans.MAX_ENTRANTS
    games = later[0].wildcard_games
    following = _most_players(shape, later[1:]) - 1 if games else _most_players(shape, later)
    tables = max(1, following // stage.advance)
    return max(1, tables * shape.rules.changed(stage.rules).table_size - stage.drawn)


def _down_to(shape: Shape, auto: Stage, players: int, limit: int) -> list[Stage]:
    """The fewest rounds, and then the most players."""
    size = shape.rules.changed(auto.rules).table_size
    most = planner.PLAN_RULES[shape.format].most_advance
    return [Stage(one, rules=auto.rules) for one in _advances(players, limit, size, most)]


@cache
def _advances(players: int, limit: int, size: int, most: int) -> tuple[int, ...]:
    if players <= limit:
        return ()
    tables = plans.table_count(players, size)
    choices = range(min(most, max(1, players // tables - 1)), 0, -1)
    return min(((one, *_advances(tables * one, limit, size, most)) for one in choices), key=len)
