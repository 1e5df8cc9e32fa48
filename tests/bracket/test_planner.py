"""The default plans, judged by a checker that shares no code with the planner."""

import json
import math
import re
from functools import cache
from io import StringIO
from random import Random

import pytest
from django.core.management import CommandError, call_command

from blackjack.formats import default_rules
from bracket.planning.planner import default_plan
from bracket.planning.plans import PlanError, Stage, build_plan

SIZES = {"cruise": 6, "elimination": 7, "series": 5}
LEAST = {"cruise": 2, "elimination": 8, "series": 2}
LARGE_FIELDS = [*Random(1).sample(range(3_000, 100_000), 60), 99_999, 100_000]
UNDIVIDABLE = {8, 9, 10, 11, 15, 16, 17, 22, 23, 29}


@cache
def plans_of(format_name):
    fields = [*range(LEAST[format_name], 3_000), *LARGE_FIELDS]
    return {n: [one.as_json() for one in default_plan(format_name, n)] for n in fields}


def smallest_table(players, size):
    return players // math.ceil(players / size)


@cache
def fewest_rounds(players, size, most, least_later):
    if players <= size:
        return 1
    tables = math.ceil(players / size)
    return 1 + min(
        (
            fewest_rounds(tables * advance, size, most, least_later)
            for advance in range(1, min(most + 1, smallest_table(players, size)))
            if smallest_table(tables * advance, size) >= least_later
        ),
        default=math.inf,
    )


def check_plain_plan(entrants, rounds, size, most, least_later):
    players = entrants
    for round_ in rounds:
        assert (sum(round_["tables"]), round_["drawn"]) == (players, 0)
        assert 1 <= round_["advance"] <= min(most, min(round_["tables"]) - 1)
        players = len(round_["tables"]) * round_["advance"]
    assert players == 1
    assert len(rounds) == fewest_rounds(entrants, size, most, least_later)
    names = ["Preliminary"] * len(rounds) + ["Semi-final", "Final"]
    assert [one["name"] for one in rounds] == names[-len(rounds) :]


def plan_command(*arguments):
    out = StringIO()
    call_command("plan", *arguments, stdout=out)
    return out.getvalue()


@pytest.mark.parametrize("format_name", SIZES)
def test_B2_tables_are_even_and_as_few_as_hold_the_field(format_name):
    for entrants, rounds in plans_of(format_name).items():
        assert sum(rounds[0]["tables"]) == entrants
        for tables in (one["tables"] for one in rounds):
            assert max(tables) - min(tables) <= 1
            assert len(tables) == math.ceil(sum(tables) / SIZES[format_name])


def test_B3_cruise_takes_the_fewest_rounds_without_wildcards():
    for entrants, rounds in plans_of("cruise").items():
        check_plain_plan(entrants, rounds, size=6, most=3, least_later=2)


def test_B4_elimination_tables_seat_six_or_seven():
    for entrants, rounds in plans_of("elimination").items():
        check_plain_plan(entrants, rounds, size=7, most=4, least_later=6)
        assert len(rounds) >= 2
        assert all(min(one["tables"]) >= 6 for one in rounds[1:])
        assert (min(rounds[0]["tables"]) < 6) == (entrants in UNDIVIDABLE)


def test_B4_only_the_last_table_has_the_final_settings():
    assert [one.rules.chips for one in default_plan("elimination", 50)][-2:] == [25_000, 100_000]


@pytest.mark.parametrize(
    ("entrants", "expected"),
    [(7, [([7], 1)]), (14, [([7, 7], 3), ([6], 1)]), (21, [([7, 7, 7], 2), ([6], 1)])],
)
def test_B5_elimination_sit_and_go(entrants, expected):
    rounds = default_plan("elimination", entrants, sit_and_go=True)
    assert [(list(one.tables), one.stage.advance) for one in rounds] == expected
    assert rounds[-1].rules.chips == 100_000


@pytest.mark.parametrize(("format_name", "size"), SIZES.items())
def test_B5_a_sit_and_go_is_one_two_or_three_full_tables(format_name, size):
    for entrants in range(30):
        if entrants in (size, 2 * size, 3 * size):
            assert set(default_plan(format_name, entrants, sit_and_go=True)[0].tables) == {size}
        else:
            with pytest.raises(PlanError, match=f"seats {size}, {2 * size} or {3 * size}"):
                default_plan(format_name, entrants, sit_and_go=True)


def test_B6_forty_players():
    assert json.loads(plan_command("series", "40", "--json")) == {
        "entrants": 40,
        "rounds": [
            {"name": "Preliminary", "tables": [5] * 8, "advance": 1, "drawn": 0},
            {"name": "Wildcard", "tables": [5, 5], "advance": 1, "drawn": 2},
            {"name": "Semi-final", "tables": [5, 5], "advance": 2, "drawn": 0},
            {"name": "Final", "tables": [5], "advance": 1, "drawn": 1},
        ],
    }


def test_B6_every_other_field():
    for entrants, rounds in plans_of("series").items():
        if entrants < 10:
            check_plain_plan(entrants, rounds, size=5, most=3, least_later=2)
            continue
        first, wildcard, *later = rounds
        tables, games = len(first["tables"]), len(wildcard["tables"])
        assert (wildcard["name"], games) == ("Wildcard", math.ceil(tables / 4))
        assert (first["advance"], wildcard["advance"]) == (1, 1)
        assert wildcard["drawn"] == 5 * games - tables
        winners = tables + games
        assert 5 ** (len(later) - 1) < winners <= 5 ** len(later)
        for round_ in later:
            assert round_["tables"] == [5] * math.ceil(winners / 5)
            assert round_["drawn"] == sum(round_["tables"]) - winners
            assert 1 <= round_["advance"] <= 3
            winners = len(round_["tables"]) * round_["advance"]
        assert winners == 1


@pytest.mark.parametrize("format_name", SIZES)
def test_B2_every_table_size_has_a_plan_for_every_field(format_name):
    for size in range(2, 8):
        for final_size in {2, size, 7}:
            rules = default_rules(format_name).changed({"table_size": size})
            final = default_rules(format_name, final=True).changed({"table_size": final_size})
            for entrants in range(LEAST[format_name], 80):
                *earlier, last = default_plan(format_name, entrants, rules=rules, final_rules=final)
                assert all(max(one.tables) <= size for one in earlier)
                assert len(last.tables) == 1
                assert 2 <= last.players <= final_size


@pytest.mark.parametrize(
    ("entrants", "stages", "reason"),
    [
        (12, [], "at least one round"),
        (0, [Stage()], "at least two players"),
        (12, [Stage()], "Round 1 (Final): 12 players reach it, too many for one table"),
        (12, [Stage(6), Stage()], "6 cannot go on from a table of 6"),
        (12, [Stage(0), Stage()], "0 cannot go on"),
        (6, [Stage(), Stage()], "Round 2 (Final): only one player reaches it"),
        (12, [Stage(2), Stage(2)], "has one winner"),
        (12, [Stage(drawn=1), Stage()], "there can be no wildcards"),
        (12, [Stage(), Stage(drawn=-1)], "cannot be negative"),
        (12, [Stage(), Stage(drawn=1, fill="bribe")], "by a draw or to the best stacks"),
        (4, [Stage(2), Stage(drawn=3)], "3 wildcard seats, but only 2 players"),
        (36, [Stage(), *[Stage(wildcard_games=True)] * 2, Stage()], "cannot follow wildcard"),
        (12, [Stage(rules={"hands": 0}), Stage()], "Round 1 (Semi-final): hands"),
    ],
)
def test_B1_a_plan_that_does_not_add_up_is_refused(entrants, stages, reason):
    rules = default_rules("cruise")
    with pytest.raises(PlanError, match=re.escape(reason)):
        build_plan(entrants, stages, rules, rules)


def test_B3_wildcard_seats_shorten_a_plan():
    rules = default_rules("elimination")
    assert len(default_plan("elimination", 28)) == 3
    shorter = build_plan(28, [Stage(), Stage(drawn=3, fill="best")], rules, rules)
    assert [one.tables for one in shorter] == [(7, 7, 7, 7), (7,)]


def test_plan_prints_each_field():
    assert len(plan_command("cruise", "2", "23", "--json").splitlines()) == 2
    assert plan_command("cruise", "23").splitlines() == [
        "23 entrants",
        "  Semi-final     3 tables of 6 and 1 of 5; 1 on from each",
        "  Final          1 table of 4",
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("poker 10", "FORMAT 'poker': must be one of"),
        ("cruise 10 ten", "ENTRANTS 'ten': must be a whole number"),
        ("cruise 1", "takes 2 to 100,000"),
        ("cruise -3", "takes 2 to 100,000"),
        ("series 100001", "takes 2 to 100,000"),
        ("elimination 7", "takes 8 to 100,000"),
        ("elimination 8 --sit-and-go", "seats 7, 14 or 21"),
    ],
)
def test_plan_refuses_bad_input(arguments, cause, capsys):
    with pytest.raises(CommandError, match=cause) as refusal:
        call_command("plan", *arguments.split())
    assert refusal.value.returncode == 2
    assert "\n" not in str(refusal.value)
    assert capsys.readouterr().out == ""
