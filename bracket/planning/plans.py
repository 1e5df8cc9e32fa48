"""From a director's choices to rounds and tables that add up (B1 and B2)."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from types import MappingProxyType
from typing import Any, NamedTuple

from blackjack.rules import Rules, RulesError
from blackjack.wording import counted

MAX_ENTRANTS = 100_000
MAX_STAGES = 20
DRAW, BEST = "draw", "best"
BY_PLACE, BY_PERSON, BY_ATTEMPT = TICKETS = "place", "person", "attempt"
# Where a player goes from a table.
ON, WILDCARD_GAME, OUT = "on", "wildcard", ""

# A guide for the running time, not a measurement: players take very different times.
_SECONDS_PER_PLAYER_AND_HAND = 7
_SECONDS_PER_DEAL = 6
_SECONDS_TO_GATHER = 45


class PlanError(ValueError):
    """A plan, or a field, that cannot be run. The message says why."""


# The size of each table, session by session.
Sessions = tuple[tuple[int, ...], ...]


class Stage(NamedTuple):
    """What a director chooses for one round. Its tables follow from the field."""

    advance: int = 1  # from each table; none on a leaderboard
    drawn: int = 0  # wildcard seats in this round
    fill: str = DRAW
    wildcard_games: bool = False  # played by the runners-up of the round before
    rules: Mapping[str, Any] = MappingProxyType({})
    leaders: int = 0  # the best stacks over all tables go on
    seats: int = 0  # wildcard seats bring it up to so many players
    tickets: str = BY_PLACE  # in this round's draw
    auto: bool = False  # stands for as many rounds as the field needs

    def as_json(self) -> dict[str, Any]:
        """Only what differs from the usual, as an event file has it."""
        usual = Stage(advance=0 if self.leaders else 1)
        own = {name: one for name, one in self._asdict().items() if one != getattr(usual, name)}
        return own | ({"rules": dict(self.rules)} if self.rules else {})


def stage_from(data: Mapping[str, Any]) -> Stage:
    return Stage(**{"advance": 0 if data.get("leaders") else 1, **data})


class Sold(NamedTuple):
    """A first round whose seats are sold session by session, perhaps to one person again."""

    sessions: Sessions
    people: int


class RoundPlan(NamedTuple):
    name: str
    title: str  # the name, numbered if several rounds share it
    sessions: Sessions
    stage: Stage
    cuts: tuple[int, ...]
    rules: Rules
    is_final: bool

    @property
    def tables(self) -> tuple[int, ...]:
        return tuple(chain.from_iterable(self.sessions))

    @property
    def players(self) -> int:
        return sum(map(sum, self.sessions))

    def as_json(self) -> dict[str, Any]:
        stage, several = self.stage, len(self.sessions) > 1
        return (
            {"name": self.name, "tables": list(self.tables)}
            | {"advance": stage.advance, "drawn": stage.drawn}
            | ({"leaders": stage.leaders} if stage.leaders else {})
            | ({"sessions": list(map(list, self.sessions))} if several else {})
        )


def table_count(players: int, table_size: int) -> int:
    return -(-players // table_size)


def table_sizes(players: int, table_size: int) -> tuple[int, ...]:
    return even_sizes(players, table_count(players, table_size))


def even_sizes(players: int, tables: int) -> tuple[int, ...]:
    size, larger = divmod(players, tables)
    return (size + 1,) * larger + (size,) * (tables - larger)


def lay_out(players: int, table_size: int, tables_at_once: int | None) -> Sessions:
    """The fewest tables, in the fewest sessions (B2, E1)."""
    tables = iter(sizes := table_sizes(players, table_size))
    sessions = table_count(len(sizes), tables_at_once or len(sizes))
    return tuple(tuple(islice(tables, count)) for count in even_sizes(len(sizes), sessions))


def describe_tables(tables: Sequence[int]) -> str:
    """Such as "3 tables of 6 and 1 of 5"."""
    first, *rest = ((tables.count(size), size) for size in sorted(set(tables), reverse=True))
    text = f"{counted(first[0], 'table')} of {first[1]}"
    return text + "".join(f" and {count:,} of {size}" for count, size in rest)


class Draft:
    """A plan that is being put together, a round at a time."""

    def __init__(
        self, rules: Rules, final_rules: Rules, tables_at_once: int | None, sold: Sold | None = None
    ) -> None:
        self._rules, self._final_rules = rules, final_rules
        self._tables_at_once, self._sold = tables_at_once, sold
        self.rounds: list[RoundPlan] = []

    def rules_of(self, stage: Stage, *, last: bool) -> Rules:
        return (self._final_rules if last else self._rules).changed(stage.rules)

    def _people(self, planned: RoundPlan) -> int:
        return self._sold.people if self._sold and planned is self.rounds[0] else planned.players

    def _going_on(self, planned: RoundPlan) -> int:
        by_place = sum(min(size, planned.stage.advance) for size in planned.tables)
        return min(planned.stage.leaders or by_place, self._people(planned))

    def coming_to(self, stage: Stage) -> tuple[int, int]:
        """How many earn a seat in this next round, and how many others could have a wildcard."""
        before = self.rounds[-1]
        main = self.rounds[-2] if before.stage.wildcard_games else before
        seated = self._going_on(main) + (self._going_on(before) if main is not before else 0)
        spare = self._people(main) - seated
        if stage.wildcard_games:
            seated = min(spare, sum(size > main.stage.advance for size in main.tables))
            spare -= seated
        return seated, spare

    def add(self, stage: Stage, players: int, *, last: bool) -> RoundPlan:
        rules, cuts = self.rules_of(stage, last=last), (stage.advance,)
        if self._sold and not self.rounds:
            sessions = self._sold.sessions
        else:
            sessions = lay_out(players, rules.table_size, self._tables_at_once)
        if stage.wildcard_games and self.rounds:
            self.send_runners_up()
        if stage.leaders:  # Nobody is taken off its tables for being lowest (E5).
            rules = rules._replace(elimination_hands=(), knockout_cards=0)
        planned = RoundPlan("", "", sessions, stage, () if stage.leaders else cuts, rules, last)
        self.rounds.append(planned)
        return planned

    def send_runners_up(self) -> None:
        advance = self.rounds[-1].stage.advance
        self.rounds[-1] = self.rounds[-1]._replace(cuts=(advance, advance + 1))

    def named(self) -> list[RoundPlan]:
        stages = [planned.stage for planned in self.rounds]
        titles = names(stages, is_sold=self._sold is not None)
        return [
            planned._replace(name=name, title=title)
            for planned, (name, title) in zip(self.rounds, titles, strict=True)
        ]


@contextmanager
def in_round(stages: Sequence[Stage], index: int) -> Iterator[None]:
    """Has an error name the round."""
    try:
        yield
    except (PlanError, RulesError) as error:
        raise PlanError(f"Round {index + 1} ({names(stages)[index][0]}): {error}.") from None


def build_plan(
    entrants: int,
    stages: Sequence[Stage],
    rules: Rules,
    final_rules: Rules,
    tables_at_once: int | None = None,
) -> list[RoundPlan]:
    """Just these rounds. Raises PlanError, naming one, if they do not add up for this field."""
    if not stages:
        raise PlanError("A plan needs at least one round.")
    draft = Draft(rules, final_rules, tables_at_once)
    for index, stage in enumerate(stages):
        last = index == len(stages) - 1
        with in_round(stages, index):
            check_wildcards(stage, stages[:index])
            if not index and entrants < 2:
                raise PlanError("it needs at least two players")
            players = _field(draft, stage) if index else entrants
            (_check_final if last else _check_round)(
                draft.add(stage, players, last=last).tables, stage
            )
    return draft.named()


def check_wildcards(stage: Stage, earlier: Sequence[Stage]) -> None:
    if stage.drawn < 0:
        raise PlanError("the number of wildcard seats cannot be negative")
    if stage.fill not in (DRAW, BEST):
        raise PlanError("wildcard seats go by a draw or to the best stacks")
    if not earlier and (stage.drawn or stage.seats or stage.wildcard_games):
        raise PlanError("nobody has played yet, so there can be no wildcards")
    if stage.wildcard_games and earlier[-1].wildcard_games:
        raise PlanError("wildcard games cannot follow wildcard games")


def _field(draft: Draft, stage: Stage) -> int:
    seated, spare = draft.coming_to(stage)
    if stage.drawn > spare:
        raise PlanError(
            f"it has {counted(stage.drawn, 'wildcard seat')}, "
            f"but only {counted(spare, 'player')} to fill {'it' if stage.drawn == 1 else 'them'}"
        )
    return seated + stage.drawn


def check_advance(stage: Stage, table: int) -> None:
    # A table of one can only come of an odd field at tables of two, and is a bye.
    if not 1 <= stage.advance < max(2, table):
        raise PlanError(
            f"{stage.advance} cannot go on from a table of {table}: "
            "at least one must go on, and at least one go out"
        )


def _check_round(tables: tuple[int, ...], stage: Stage) -> None:
    check_advance(stage, tables[-1])


def _check_final(tables: tuple[int, ...], stage: Stage) -> None:
    if len(tables) > 1:
        raise PlanError(
            f"{sum(tables)} players reach it, too many for one table. "
            "Let fewer go on, or add a round"
        )
    if tables[0] < 2:
        raise PlanError("only one player reaches it")
    check_one_winner(stage)


def check_one_winner(final: Stage) -> None:
    if (final.advance != 1 and not final.leaders) or final.wildcard_games:
        raise PlanError("the last round is the final, and has one winner")


def names(stages: Sequence[Stage], *, is_sold: bool = False) -> list[tuple[str, str]]:
    """Each round's name and title. A round that is still on sale keeps its name, come what may."""
    found = ["Wildcard" if stage.wildcard_games else "Preliminary" for stage in stages]
    semi = len(found) - (3 if found[-2:-1] == ["Wildcard"] and stages[-1].seats else 2)
    if semi >= int(is_sold) and found[semi] == "Preliminary":
        found[semi] = "Semi-final"
    found[-1] = "Leaderboard" if len(found) == 1 and stages[0].leaders else "Final"
    return [
        (name, name if found.count(name) == 1 else f"{name} {found[: index + 1].count(name)}")
        for index, name in enumerate(found)
    ]


def has_a_draw(rounds: Sequence[RoundPlan]) -> bool:
    return any(plan.stage.drawn and plan.stage.fill == DRAW for plan in rounds)


def table_seconds(rules: Rules, players: int) -> int:
    """A round timer is the room's own estimate."""
    if rules.minutes:
        return 60 * rules.minutes
    hand = _SECONDS_PER_DEAL + players * _SECONDS_PER_PLAYER_AND_HAND
    return _SECONDS_TO_GATHER + rules.hands * hand


def expected_seconds(
    rounds: Sequence[RoundPlan], break_seconds: int, tables_at_once: int | None = None
) -> int:
    play = sum(
        table_seconds(plan.rules, plan.tables[0])
        * table_count(len(plan.tables), tables_at_once or len(plan.tables))
        for plan in rounds
    )
    return play + break_seconds * (len(rounds) - 1)
