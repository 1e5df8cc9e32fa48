"""Each format's default plan (B3 to B6)."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from blackjack.formats import default_rules
from blackjack.rules import Rules
from bracket.planning.plans import (
    MAX_ENTRANTS,
    PlanError,
    RoundPlan,
    Stage,
    build_plan,
    table_count,
)


class PlanRules(NamedTuple):
    """What a format asks of its default plan."""

    least_entrants: int = 2
    most_advance: int = 3
    least_later_table: int = 2
    wildcard_games: bool = False


PLAN_RULES = {
    "cruise": PlanRules(),
    "elimination": PlanRules(least_entrants=8, most_advance=4, least_later_table=6),
    "series": PlanRules(wildcard_games=True),
}


def sit_and_go_sizes(rules: Rules) -> list[int]:
    return [tables * rules.table_size for tables in (1, 2, 3)]


def check_field(format_name: str, entrants: int, rules: Rules, *, sit_and_go: bool) -> None:
    if sit_and_go:
        if entrants not in sit_and_go_sizes(rules):
            one, two, three = sit_and_go_sizes(rules)
            raise PlanError(f"A Sit & Go of {format_name} seats {one}, {two} or {three} players.")
    elif not (least := PLAN_RULES[format_name].least_entrants) <= entrants <= MAX_ENTRANTS:
        raise PlanError(f"An event of {format_name} takes {least} to {MAX_ENTRANTS:,} players.")


def default_plan(
    format_name: str,
    entrants: int,
    *,
    sit_and_go: bool = False,
    rules: Rules | None = None,
    final_rules: Rules | None = None,
    tables_at_once: int | None = None,
) -> list[RoundPlan]:
    rules = rules or default_rules(format_name)
    final_rules = final_rules or default_rules(format_name, final=True)
    check_field(format_name, entrants, rules, sit_and_go=sit_and_go)
    sizes = (rules.table_size, final_rules.table_size)
    for stages in _candidates(PLAN_RULES[format_name], entrants, *sizes):
        try:
            return build_plan(entrants, stages, rules, final_rules, tables_at_once)
        except PlanError:
            continue
    raise PlanError(f"No plan takes {entrants} players to a final at tables of these sizes.")


def _candidates(
    plan_rules: PlanRules, entrants: int, size: int, final_size: int
) -> Iterator[list[Stage]]:
    """The format's own plan, then plainer ones for table sizes with which it cannot work."""
    if plan_rules.wildcard_games and entrants >= 2 * size > 4:
        tables = table_count(entrants, size)
        games = table_count(tables, size - 1)
        yield [
            Stage(),
            Stage(drawn=games * size - tables, wildcard_games=True),
            *_filled_by_draws(tables + games, plan_rules.most_advance, size, final_size),
        ]
    for least in range(min(plan_rules.least_later_table, size), 0, -1):
        if (
            advances := _advances(entrants, plan_rules.most_advance, least, size, final_size)
        ) is not None:
            yield [*(Stage(advance) for advance in advances), Stage()]


@cache
def _advances(
    players: int, most: int, least_later: int, size: int, final_size: int
) -> tuple[int, ...] | None:
    """How many go on in each round before the final: the fewest rounds, then the most players."""
    if players <= final_size:
        return ()
    tables = table_count(players, size)
    plans = []
    for advance in range(min(most, max(1, players // tables - 1)), 0, -1):
        following = tables * advance
        smallest = (
            following if following <= final_size else following // table_count(following, size)
        )
        if smallest < least_later or following < 2:
            continue
        if (rest := _advances(following, most, least_later, size, final_size)) is not None:
            plans.append((advance, *rest))
    return min(plans, key=len, default=None)


@cache
def _filled_by_draws(winners: int, most: int, size: int, final_size: int) -> tuple[Stage, ...]:
    if winners <= final_size:
        return (Stage(drawn=final_size - winners),)
    tables = table_count(winners, size)
    plans = (
        (
            Stage(advance, drawn=tables * size - winners),
            *_filled_by_draws(tables * advance, most, size, final_size),
        )
        for advance in range(min(most, size - 1), 0, -1)
        if tables * advance < winners
    )
    return min(plans, key=len)
