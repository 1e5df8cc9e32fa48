"""Pools and prizes as plain arithmetic (M2 to M4, E9, E10). Shares are hundredths of a percent."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

WHOLE = 10_000
MAX_PAID_PLACES = 200

# The largest field that each list of percentages serves.
_DEFAULT_PERCENTAGES: tuple[tuple[float, Sequence[float]], ...] = (
    (4, [100]),
    (9, [65, 35]),
    (29, [50, 30, 20]),
    (59, [50, 23, 13, 8, 6]),
    (149, [35, 21, 14, 10, 8, 6, 3, 3]),
    (499, [28, 17, 11, 8, 6, 5, *[3] * 4, *[2] * 4, *[1.25] * 4]),
    (float("inf"), [22, 13, 9, 7, 5, 4, *[2] * 6, *[1] * 12, *[0.5] * 32]),
)


class Place(NamedTuple):
    """What one place wins."""

    amount: int = 0
    share: int = 0
    item: str = ""
    value: int = 0  # of the item, as stated
    seat_in: str = ""  # an event's slug
    seat_price: int = 0


def listed(lists: Sequence[Mapping[str, Any]], attempts: int) -> list[Place]:
    """Of an event file's prize lists, the one for so many attempts, from first place down."""
    in_order = sorted(lists, key=lambda one: one.get("from", 0))
    reached = [one for one in in_order if one.get("from", 0) <= attempts] or in_order[:1]
    return [
        Place(**{name: value for name, value in place.items() if name != "count"})
        for place in reached[-1]["places"]
        for _ in range(place.get("count", 1))
    ]


def unsplittable(paid: Sequence[Place]) -> list[int]:
    """The places whose item or seat is not that of the place below."""
    things = [(place.item, place.seat_in) for place in (*paid, Place())]
    return [place for place, (own, below) in enumerate(pairwise(things), start=1) if own != below]


def default_shares(entrants: int) -> list[int]:
    percentages = next(row for most, row in _DEFAULT_PERCENTAGES if entrants <= most)
    return [round(percentage * 100) for percentage in percentages]


def pool(takings: int, added: int, guarantee: int) -> int:
    return max(takings + added, guarantee)


def seats_cost(paid: Sequence[Place]) -> int:
    return sum(one.seat_price for one in paid)


def prizes(pool: int, paid: Sequence[Place], places: Sequence[int], unit: int = 0) -> list[int]:
    """The money of each player who may win. `places` has theirs, in order of entry.

    Amounts and seats are paid whatever the pool, and shares divide the rest. So the sum can be
    more than the pool or, with no shares, less.
    """
    covered = paid[: len(places)]
    fixed, shares = sum(one.amount for one in covered), sum(one.share for one in covered)
    rest = max(0, pool - fixed - seats_cost(covered)) if shares else 0
    exact, first = {}, 0
    for place, count in sorted(Counter(places).items()):
        own = covered[first : first + count]
        by_share = Fraction(rest * sum(one.share for one in own), shares or 1)
        exact[place] = (sum(one.amount for one in own) + by_share) / count
        first += count
    step = unit or 1
    each = {place: amount // step * step for place, amount in exact.items()}
    amounts = [each[place] for place in places]
    winners = (index for index, place in enumerate(places) if exact[place])
    from_the_top = sorted(winners, key=places.__getitem__)
    if unit:
        from_the_top = [one for one in from_the_top if places[one] == places[from_the_top[0]]]
    all_alike, odd = divmod(fixed + rest - sum(amounts), len(from_the_top) or 1)
    for order, index in enumerate(from_the_top):
        amounts[index] += all_alike + (order < odd)
    return amounts


def parse_shares(text: str) -> list[int]:
    """From "50, 30, 20" or "62.5% 37.5%". Raises ValueError with the reason."""
    words = [word for word in re.split(r"[\s,;/%]+", text) if word]
    for word in words:
        if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,2})?", word) or not Decimal(word):
            raise ValueError(f"“{word[:20]}” is not a percentage above zero, such as 50 or 12.5.")
    shares = [int(Decimal(word) * 100) for word in words]
    check_shares(shares)
    return shares


def check_shares(shares: Sequence[int]) -> None:
    """Raises ValueError with the reason. No shares at all means the default ones."""
    if len(shares) > MAX_PAID_PLACES:
        raise ValueError(f"At most {MAX_PAID_PLACES} places can be paid.")
    if any(type(share) is not int or share <= 0 for share in shares):
        raise ValueError("Each share is a whole number of hundredths of a percent, above zero.")
    if shares and sum(shares) != WHOLE:
        raise ValueError(f"The shares add up to {percent(sum(shares))}%, not 100%.")


def percent(share: int) -> str:
    return f"{Decimal(share) / 100:f}"
