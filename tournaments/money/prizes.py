"""M2 to M4 as plain arithmetic. Shares are hundredths of a percent; money is minor units."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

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


def default_shares(entrants: int) -> list[int]:
    percentages = next(row for most, row in _DEFAULT_PERCENTAGES if entrants <= most)
    return [round(percentage * 100) for percentage in percentages]


def pool(entrants: int, buy_in: int, guarantee: int) -> int:
    return max(entrants * buy_in, guarantee)


def prizes(pool: int, shares: Sequence[int], places: Sequence[int]) -> list[int]:
    """The prize of each player who may win. `places` has theirs, in order of entry."""
    covered = list(shares[: len(places)])
    sharing = Counter(places)
    each, first = {}, 0
    for place, count in sorted(sharing.items()):
        each[place] = pool * sum(covered[first : first + count]) // (sum(covered) * count)
        first += count
    amounts = [each[place] for place in places]
    from_the_top = sorted(range(len(places)), key=places.__getitem__)
    for index in from_the_top[: pool - sum(amounts)]:
        amounts[index] += 1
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
