from bracket.rounds.advancing import (
    ON,
    OUT,
    WILDCARD_GAME,
    Contender,
    Finisher,
    PlayedTable,
    Terms,
    by_best_stack,
    decide,
    shared_places,
)


def fates_of(places, cuts, *, forfeited=(), largest=5, lot=0):
    finishers = [Finisher(n, place, n in forfeited) for n, place in enumerate(places, start=1)]
    found = decide([PlayedTable(lot, finishers, bytes(32))], Terms(cuts, largest)).fates[lot]
    return [found[finisher.id][:2] for finisher in finishers]


def test_B7_third_holds_three_tickets_fourth_two_and_fifth_one():
    expected = [(ON, 0), (WILDCARD_GAME, 0), (OUT, 3), (OUT, 2), (OUT, 1)]
    assert fates_of([1, 2, 3, 4, 5], [1, 2]) == expected


def test_B7_tickets_count_from_the_rounds_largest_table():
    assert fates_of([1, 2, 3], [1], largest=4) == [(ON, 0), (OUT, 3), (OUT, 2)]


def test_B7_a_shared_place_holds_that_places_tickets():
    assert fates_of([1, 2, 3, 3, 5], [1, 2])[2:] == [(OUT, 3), (OUT, 3), (OUT, 1)]


def test_B8_a_forfeiter_neither_goes_on_nor_holds_tickets():
    expected = [(OUT, 0), (ON, 0), (WILDCARD_GAME, 0), (OUT, 2), (OUT, 0)]
    assert fates_of([1, 2, 3, 4, 5], [1, 2], forfeited={1, 5}) == expected


def test_B8_equals_move_up_by_lot():
    draws = [fates_of([1, 2, 2], [1], forfeited={1}, lot=lot) for lot in range(200)]
    assert all([goes for goes, _ in one].count(ON) == 1 for one in draws)
    assert 70 < sum(one[1][0] == ON for one in draws) < 130


def test_B3_best_stacks_come_from_the_next_placed_before_those_below_them():
    contenders = [
        Contender(1, table=1, place=2, half_chips=900),
        Contender(2, table=1, place=3, half_chips=800),
        Contender(3, table=2, place=2, half_chips=100),
        Contender(4, table=2, place=3, half_chips=50),
    ]
    assert dict(by_best_stack(contenders)) == {1: 1, 3: 2, 2: 3, 4: 4}


def test_B9_equal_results_share_the_better_place():
    results = {"a": (1,), "b": (2,), "c": (2,), "d": (3,)}
    assert shared_places(results) == {"a": 1, "b": 2, "c": 2, "d": 4}
