"""From a director's choices to rounds and tables that add up (B1 and B2)."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from blackjack.rules import Rules, RulesError
from blackjack.wording import counted

MAX_ENTRANTS = 100_000
DRAW, BEST = "draw", "best"
# Where a player goes from a table.
ON, WILDCARD_GAME, OUT = "on", "wildcard", ""

# A guide for the running time, not a measurement: players take very different times.
_SECONDS_PER_PLAYER_AND_HAND = 7
_SECONDS_PER_DEAL = 6
_SECONDS_TO_GATHER = 45


class PlanError(ValueError):
    """A plan, or a field, that cannot be run. The message says why."""


class Stage(NamedTuple):
    """What a director chooses for one round. Its tables follow from the field."""

    advance: int = 1
    drawn: int = 0  # wildcard seats in this round
    fill: str = DRAW
    wildcard_games: bool = False  # played by the runners-up of the round before
    rules: Mapping[str, Any] = MappingProxyType({})


class RoundPlan(NamedTuple):
    name: str
    title: str  # the name, numbered if several rounds share it
    tables: tuple[int, ...]
    stage: Stage
    cuts: tuple[int, ...]
    rules: Rules
    is_final: bool

    @property
    def players(self) -> int:
        return sum(self.tables)

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "tables": list(self.tables),
            "advance": self.stage.advance,
            "drawn": self.stage.drawn,
        }


def table_count(players: int, table_size: int) -> int:
    return -(-players // table_size)


def table_sizes(players: int, table_size: int) -> tuple[int, ...]:
    return even_sizes(players, table_count(players, table_size))


def even_sizes(players: int, tables: int) -> tuple[int, ...]:
    size, larger = divmod(players, tables)
    return (size + 1,) * larger + (size,) * (tables - larger)


def describe_tables(tables: Sequence[int]) -> str:
    """Such as "3 tables of 6 and 1 of 5"."""
    first, *rest = ((tables.count(size), size) for size in sorted(set(tables), reverse=True))
    text = f"{counted(first[0], 'table')} of {first[1]}"
    return text + "".join(f" and {count:,} of {size}" for count, size in rest)


def build_plan(
    entrants: int, stages: Sequence[Stage], rules: Rules, final_rules: Rules
) -> list[RoundPlan]:
    """Raises PlanError, naming the round, if the stages do not add up for this field."""
    if not stages:
        raise PlanError("A plan needs at least one round.")
    rounds: list[RoundPlan] = []
    for index, (stage, (name, title)) in enumerate(zip(stages, _names(stages), strict=True)):
        last = index == len(stages) - 1
        try:
            _check_wildcard_seats(stage)
            own_rules = (final_rules if last else rules).changed(stage.rules)
            players = _field(rounds, stage) if rounds else _first_field(entrants, stage)
            tables = table_sizes(players, own_rules.table_size)
            (_check_final if last else _check_round)(tables, stage)
        except (PlanError, RulesError) as error:
            raise PlanError(f"Round {index + 1} ({name}): {error}.") from None
        feeds_wildcards = not last and stages[index + 1].wildcard_games
        cuts = (stage.advance, stage.advance + 1) if feeds_wildcards else (stage.advance,)
        rounds.append(RoundPlan(name, title, tables, stage, cuts, own_rules, last))
    return rounds


def _check_wildcard_seats(stage: Stage) -> None:
    if stage.drawn < 0:
        raise PlanError("the number of wildcard seats cannot be negative")
    if stage.fill not in (DRAW, BEST):
        raise PlanError("wildcard seats go by a draw or to the best stacks")


def _first_field(entrants: int, stage: Stage) -> int:
    if entrants < 2:
        raise PlanError("it needs at least two players")
    if stage.drawn or stage.wildcard_games:
        raise PlanError("nobody has played yet, so there can be no wildcards")
    return entrants


def _field(earlier: list[RoundPlan], stage: Stage) -> int:
    before = earlier[-1]
    if stage.wildcard_games and before.stage.wildcard_games:
        raise PlanError("wildcard games cannot follow wildcard games")
    main = earlier[-2] if before.stage.wildcard_games else before
    seated = len(main.tables) * main.stage.advance
    if before.stage.wildcard_games:
        seated += len(before.tables) * before.stage.advance
    spare = main.players - seated
    if stage.wildcard_games:
        seated = len(main.tables)
        spare -= seated
    if stage.drawn > spare:
        raise PlanError(
            f"it has {counted(stage.drawn, 'wildcard seat')}, "
            f"but only {counted(spare, 'player')} to fill {'it' if stage.drawn == 1 else 'them'}"
        )
    return seated + stage.drawn


def _check_round(tables: tuple[int, ...], stage: Stage) -> None:
    # A table of one can only come of an odd field at tables of two, and is a bye.
    if not 1 <= stage.advance < max(2, tables[-1]):
        raise PlanError(
            f"{stage.advance} cannot go on from a table of {tables[-1]}: "
            "at least one must go on, and at least one go out"
        )


def _check_final(tables: tuple[int, ...], stage: Stage) -> None:
    if len(tables) > 1:
        raise PlanError(
            f"{sum(tables)} players reach it, too many for one table. "
            "Let fewer go on, or add a round"
        )
    if tables[0] < 2:
        raise PlanError("only one player reaches it")
    if stage.advance != 1 or stage.wildcard_games:
        raise PlanError("the last round is the final, and has one winner")


def _names(stages: Sequence[Stage]) -> list[tuple[str, str]]:
    names = ["Wildcard" if stage.wildcard_games else "Preliminary" for stage in stages]
    if names[-2:-1] == ["Preliminary"]:
        names[-2] = "Semi-final"
    names[-1] = "Final"
    return [
        (name, name if names.count(name) == 1 else f"{name} {names[: index + 1].count(name)}")
        for index, name in enumerate(names)
    ]


def has_a_draw(rounds: Sequence[RoundPlan]) -> bool:
    return any(plan.stage.drawn and plan.stage.fill == DRAW for plan in rounds)


def expected_seconds(rounds: Sequence[RoundPlan], break_seconds: int) -> int:
    play = sum(
        _SECONDS_TO_GATHER
        + plan.rules.hands * (_SECONDS_PER_DEAL + plan.tables[0] * _SECONDS_PER_PLAYER_AND_HAND)
        for plan in rounds
    )
    return play + break_seconds * (len(rounds) - 1)
