from collections import Counter
from random import Random

import pytest

from blackjack import lots
from blackjack.formats import default_rules


def keys(count):
    dice = Random(1)
    return [dice.randbytes(32) for _ in range(count)]


def assert_uniform(outcomes, kinds):
    """Every outcome comes up, each within four standard errors of its share."""
    counts = Counter(outcomes)
    expected = counts.total() / kinds
    assert len(counts) == kinds
    error = (expected * (1 - 1 / kinds)) ** 0.5
    assert max(abs(count - expected) for count in counts.values()) < 4 * error


def arrivals(*groups):
    """Each group is (route, origin, how many)."""
    flat = [(route, origin) for route, origin, size in groups for _ in range(size)]
    return [lots.Arrival(number, "", *row) for number, row in enumerate(flat, start=1)]


def seated(key, tables, field):
    return [[field[one - 1] for one in table] for table in lots.draw_tables(key, tables, field)]


def test_H1_every_order_of_seats_is_equally_likely():
    sitters = [lots.Sitter(number, "") for number in range(4)]
    assert_uniform((tuple(lots.draw_seats(key, sitters)) for key in keys(24_000)), 24)


def test_H1_a_drawn_button_is_equally_likely_on_every_seat_whoever_sits_there():
    rules, sitters = default_rules("cruise"), [lots.Sitter(number, "") for number in range(6)]
    outcomes = [
        (lots.draw_button(key, rules, 6), lots.draw_seats(key, sitters)[0]) for key in keys(12_000)
    ]
    assert {button for button, _ in outcomes} == {1, 2, 3, 4, 5, 6}
    assert_uniform(outcomes, 36)


def test_H1_the_button_starts_on_seat_1_when_the_setting_says_so():
    assert {lots.draw_button(key, default_rules("elimination"), 7) for key in keys(50)} == {1}


def test_no_two_lists_of_values_share_a_key():
    pairs = [("a", "b"), ("b", "a"), ("ab", ""), ("", "ab"), ("a,1:2,1:b", "")]
    found = {lots.table_key(bytes(32), [lots.Sitter(1, a), lots.Sitter(2, b)]) for a, b in pairs}
    assert len(found) == len(pairs)


def test_B2_everybody_gets_one_table_and_tables_and_routes_are_even():
    dice = Random(2)
    for key in keys(300):
        groups = [(dice.randrange(3), dice.randint(1, 12), dice.randint(1, 3)) for _ in range(12)]
        field, count = arrivals(*groups), dice.randint(1, 8)
        tables = seated(key, count, field)
        assert sorted(one for table in tables for one in table) == field
        for routes in ({0}, {1}, {2}, {0, 1, 2}):
            sizes = [sum(one.route in routes for one in table) for table in tables]
            assert max(sizes) - min(sizes) <= 1


def test_the_first_round_favours_no_table_and_no_company():
    field = arrivals((0, 0, 6))
    assert_uniform((tuple(lots.draw_tables(key, 2, field)[0]) for key in keys(10_000)), 20)


@pytest.mark.parametrize(
    ("origins", "each", "tables"), [(7, 2, 2), (6, 3, 3), (8, 3, 4), (3, 4, 2)]
)
def test_B3_table_mates_are_spread_as_thinly_as_the_tables_allow(origins, each, tables):
    field = arrivals(*((0, origin, each) for origin in range(1, origins + 1)))
    for key in keys(100):
        for table in seated(key, tables, field):
            assert max(Counter(one.origin for one in table).values()) == -(-each // tables)


def test_B6_each_wildcard_game_gets_four_runners_up_and_a_drawn_player_who_has_met_none():
    field = arrivals(*((0, origin, 1) for origin in range(1, 9)), (2, 1, 1), (2, 2, 1))
    for key in keys(300):
        for table in seated(key, 2, field):
            assert [one.route for one in table] == [0, 0, 0, 0, 2]
            assert len({one.origin for one in table}) == 5


def test_B7_a_ticket_belongs_to_its_holder_and_nobody_wins_twice():
    holders = [lots.Holder(4, "", 3), lots.Holder(7, "", 1), lots.Holder(9, "", 2)]
    owner = {1: 4, 2: 4, 3: 4, 4: 7, 5: 9, 6: 9}
    draws = [lots.draw_tickets(key, 5, holders) for key in keys(3_000)]
    for drawn in draws:
        assert sorted(one.id for one in drawn) == [4, 7, 9]
        assert all(owner[one.ticket] == one.id for one in drawn)
    assert_uniform((drawn[0].ticket for drawn in draws), 6)
