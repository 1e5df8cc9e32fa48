"""Stages that stretch to any field."""

from random import Random

import pytest

from blackjack.formats import FORMATS, default_rules
from bracket.planning import fitting, plans
from bracket.planning.plans import PlanError, Sold, stage_from
from tests.tournaments.sessions.test_at_random import random_stages

WEEKLY = [
    {"advance": 2},
    {"auto": True},
    {"seats": 18, "advance": 2},
    {"wildcard_games": True, "seats": 6},
    {"seats": 7, "rules": {"table_size": 7}},
]


def shape_of(stages, format_name="cruise", tables_at_once=None, **changes):
    rules = [default_rules(format_name, final=final).changed(changes) for final in (False, True)]
    return fitting.Shape(format_name, *rules, list(map(stage_from, stages)), tables_at_once)


def fields(stages, entrants, sold=None):
    rounds = fitting.fit(shape_of(stages), entrants, sold).rounds
    return [(one.players, one.stage.drawn) for one in rounds]


@pytest.mark.parametrize(
    ("entrants", "expected"),
    [
        (12, [(12, 0), (12, 8), (6, 4), (7, 2)]),
        (54, [(54, 0), (18, 0), (6, 3), (7, 0)]),
        (60, [(60, 0), (20, 0), (18, 6), (6, 3), (7, 0)]),
        (600, [(600, 0), (200, 0), (102, 0), (18, 1), (6, 3), (7, 0)]),
    ],
)
def test_e6_auto_is_the_fewest_rounds_and_wildcard_seats_fill_up_to_the_seats(entrants, expected):
    assert fields(WEEKLY, entrants) == expected


def test_e6_a_round_is_filled_with_people_not_attempts():
    assert fields([{}, {"seats": 6}], 12, Sold(((6,), (6,)), people=4))[1] == (4, 2)


def test_a_small_field_skips_a_round_in_which_nobody_could_go_out():
    fitted = fitting.fit(shape_of([{"advance": 2}, {"advance": 3}, {}]), 5)
    assert [one.players for one in fitted.rounds] == [5, 2]
    assert fitted.departures == ["Round 2 is left out, since nobody could go out."]


def test_a_final_that_one_would_reach_gets_the_best_other_stack():
    final = fitting.fit(shape_of([{}, {}]), 4).rounds[-1]
    assert (final.players, final.stage.drawn, final.stage.fill) == (2, 1, "best")


@pytest.mark.parametrize(
    ("stages", "reason"),
    [
        ([{"advance": 6}, {}], r"Round 1 \(Semi-final\): 6 cannot go on from a table of 6"),
        ([{"leaders": 5, "advance": 1}, {}], "Round 1 .* not both"),
        ([{"leaders": 1}, {}], "Round 1 .* only one player would go on"),
        ([{"seats": 9}, {}], "Round 1 .* no wildcards"),
        ([{}, {"seats": 7}], r"Round 2 \(Final\): it has 7 seats, but its one table seats 6"),
        ([{}, {"seats": 6, "drawn": 1}], "Round 2 .* not both"),
        ([{}, {"auto": True}], "Round 2 .* needs a round after it"),
        ([{}, {"auto": True, "advance": 2}, {}], "Round 2 .* no other field"),
        ([{"leaders": 3}, {"wildcard_games": True}, {}], "Round 2 .* runners-up"),
        ([{}, {"rules": {"hands": 0}}], "Round 2 .* hands must be"),
        ([{}], "Round 1 .* cannot have sessions or re-entries"),
    ],
)
def test_stages_that_cannot_work_are_refused_with_the_round_and_the_reason(stages, reason):
    with pytest.raises(PlanError, match=reason):
        fitting.check(shape_of(stages), is_sold=True)


@pytest.mark.parametrize("seed", range(4))
def test_stages_that_pass_the_check_fit_any_field_and_room(seed):
    dice = Random(seed)
    for _ in range(150):
        size, tables = dice.randint(2, 8), dice.choice([None, 1, 3])
        stages = [{"auto": True}] * (dice.random() < 0.1) + random_stages(dice, size)
        shape = shape_of(stages, dice.choice(list(FORMATS)), tables, table_size=size)
        try:
            fitting.check(shape, is_sold=True)
        except PlanError:
            continue
        shape = shape._replace(stages=fitting.opening(shape, dice.randint(2, 100)))
        attempts = dice.choice([2, 3, dice.randint(2, 60), dice.randint(2, 3000)])
        sold = Sold(plans.lay_out(attempts, size, tables), dice.randint(2, attempts))
        rounds = fitting.fit(shape, attempts, sold).rounds
        assert rounds[0].stage.advance == shape.stages[0].advance
        assert rounds[-1].players >= 2
        assert rounds[-1].stage.leaders or len(rounds[-1].tables) == 1
        assert all(one.players <= sold.people for one in rounds[1:])
        assert all(
            one.players <= (one.stage.seats or one.players)
            for one in rounds
            if not one.stage.wildcard_games
        )
        for session in (session for one in rounds for session in one.sessions):
            assert len(session) <= (tables or len(session))
            assert max(session) <= min(size, min(session) + 1)
