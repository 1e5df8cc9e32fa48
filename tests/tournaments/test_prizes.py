from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tournaments.money.prizes import WHOLE, Place, default_shares, parse_shares, pool, prizes

THREE_PLACES = [Place(share=share) for share in (5_000, 3_000, 2_000)]


def test_M2_the_pool_is_the_buy_ins_or_the_guarantee():
    assert [pool(entrants * 10_00, 0, 75_00) for entrants in (7, 8)] == [75_00, 80_00]


def test_M3_default_shares_add_up_and_never_rise():
    for entrants in (*range(2, 600), 100_000):
        shares = default_shares(entrants)
        assert sum(shares) == WHOLE
        assert shares == sorted(shares, reverse=True)
        assert len(shares) < entrants


def test_M3_typed_shares():
    assert parse_shares("50, 30; 20") == [5_000, 3_000, 2_000]
    assert parse_shares("62.5% 37.5%") == [6_250, 3_750]
    assert parse_shares(" ") == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("50 30", "add up to 80%"),
        ("110 -10", "“-10” is not"),
        ("100 0", "“0” is not"),
        ("33.333 66.667", "“33.333” is not"),
        ("0.25 " * 400, "At most 200"),
    ],
)
def test_M3_bad_shares_are_refused(text, reason):
    with pytest.raises(ValueError, match=reason):
        parse_shares(text)


@pytest.mark.parametrize(
    ("amount", "places", "expected"),
    [
        (30_300, [1, 1, 1], [10_100] * 3),
        (1_000, [2, 1, 2, 4], [250, 500, 250, 0]),
        (1_000, [1, 2, 3, 3, 3, 6], [501, 301, 66, 66, 66, 0]),
        (1_000, [2, 1], [375, 625]),
        (101, [1, 1, 1], [34, 34, 33]),
        (1, [3, 2, 1], [0, 0, 1]),
    ],
    ids=["three ways", "shared", "odd cents", "few winners", "order of entry", "one cent"],
)
def test_M4_prizes(amount, places, expected):
    assert prizes(amount, THREE_PLACES, places) == expected


@given(st.integers(0, 10**13), st.integers(2, 600), st.lists(st.integers(0, 9), min_size=1))
def test_M4_prizes_add_up_and_each_is_within_a_unit(amount, entrants, results):
    shares = default_shares(entrants)
    places = [1 + sum(other < own for other in results) for own in results]
    paid = prizes(amount, [Place(share=share) for share in shares], places)
    assert sum(paid) == amount
    for place, prize in zip(places, paid, strict=True):
        tied = places.count(place)
        covered = sum(shares[place - 1 : place - 1 + tied])
        exact = Fraction(amount * covered, tied * sum(shares[: len(places)]))
        assert prize - int(exact) in ((0, 1) if covered else (0,))


@pytest.mark.parametrize(
    ("paid", "places", "unit", "expected"),
    [
        ([Place(600, 5_000), Place(300, 5_000)], [1, 2], 0, [650, 350]),
        ([Place(2_000), Place(share=10_000)], [1, 2], 0, [2_000, 0]),
        ([Place(item="A cup"), Place(101), Place(item="A cap")], [1, 2, 2], 0, [0, 51, 50]),
        ([Place(share=10_000), Place(300)], [1], 0, [1_000]),
        (THREE_PLACES, [1, 2, 3], 150, [550, 300, 150]),
        (THREE_PLACES, [1, 3, 1], 150, [425, 150, 425]),
    ],
    ids=["amounts first", "short pool", "odd cent", "too few", "rounded", "rounded and shared"],
)
def test_E10_prizes(paid, places, unit, expected):
    assert prizes(1_000, paid, places, unit) == expected
