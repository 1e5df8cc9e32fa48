from collections import Counter
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest

from blackjack import lots
from bracket.rounds import chances as module
from bracket.rounds.chances import chances

FORTY_PLAYERS = [3, 2, 1] * 8
PUBLISHED = {3: 0.1240, 2: 0.0837, 1: 0.0423}


def test_B7_the_chances_shown_for_forty_players():
    found = chances(FORTY_PLAYERS, 2)
    assert found.exact
    assert {tickets: round(chance, 4) for tickets, chance in found.by_tickets.items()} == PUBLISHED


def test_B7_many_seeded_draws_match_the_three_chances():
    draws, dice, won = 40_000, Random(7), Counter()
    holders = [lots.Holder(number, "", tickets) for number, tickets in enumerate(FORTY_PLAYERS)]
    for _ in range(draws):
        key = lots.draw_key(dice.randbytes(32), 2, holders)
        won.update(ticket.id for ticket in lots.draw_tickets(key, 2, holders))
    for tickets, chance in PUBLISHED.items():
        wins = [won[holder.id] for holder in holders if holder.tickets == tickets]
        error = (chance * (1 - chance) / draws) ** 0.5
        assert sum(wins) / 8 / draws == pytest.approx(chance, abs=3 * error / 8**0.5)
        assert [each / draws for each in wins] == pytest.approx([chance] * 8, abs=4 * error)


@pytest.mark.parametrize(
    ("tickets", "seats"), [([1, 2], 1), ([4, 4, 2, 1, 1], 3), ([6, 5, 3, 2, 1, 1], 4)]
)
def test_exact_chances_agree_with_every_order_of_winners_written_out(tickets, seats):
    expected = Counter()
    for order in permutations(range(len(tickets)), seats):
        likelihood, drum = Fraction(1), sum(tickets)
        for holder in order:
            likelihood *= Fraction(tickets[holder], drum)
            drum -= tickets[holder]
        expected.update(dict.fromkeys(order, likelihood))
    found = chances(tickets, seats).by_tickets
    assert [found[count] for count in tickets] == pytest.approx(
        [expected[one] for one in range(len(tickets))]
    )


def test_with_a_seat_for_everybody_each_is_certain():
    assert chances([3, 1], 2) == ({3: 1.0, 1: 1.0}, True)
    assert chances([], 2) == ({}, True)


def test_a_large_draw_is_marked_as_approximate_and_is_close(monkeypatch):
    tickets, seats = [3, 2, 1] * 200, 50
    about = chances(tickets, seats)
    monkeypatch.setattr(module, "MOST_EXACT_STATES", 10**6)
    exact = chances(tickets, seats)
    assert (about.exact, exact.exact) == (False, True)
    assert about.by_tickets == pytest.approx(exact.by_tickets, abs=0.0002)
    assert sum(about.by_tickets[count] for count in tickets) == pytest.approx(seats)
