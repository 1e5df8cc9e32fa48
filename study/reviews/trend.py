"""A player's cost per table over time, laid out as a bar chart."""

import math
from statistics import fmean
from typing import NamedTuple

from django.db.models import F, QuerySet

from accounts.models import User
from study.models import Review
from study.reviews import keeping

TABLES = 30
LATELY = 5
# The plot, in the units of templates/study/_trend.html.
LEFT, WIDTH, FLOOR, HEIGHT = 28, 288, 104, 96
WIDEST_BAR = 36


class Bar(NamedTuple):
    review: Review
    x: float
    y: float
    width: float
    height: float


class Trend(NamedTuple):
    bars: list[Bar]  # the oldest first
    top: int  # in points
    lately: float
    earlier: float | None
    recent_tables: int


def listed(user: User) -> QuerySet[Review]:
    return keeping.of(user).defer("details").annotate(code=F("seat__table__code"))


def of(user: User) -> Trend | None:
    """Retries are left out: they are parts of tables, played with the answer in mind."""
    reviews = list(listed(user).filter(is_retry=False)[:TABLES])[::-1]
    if not reviews:
        return None
    costs = [review.cost for review in reviews]
    top, slot = 10 * max(1, math.ceil(max(costs) * 10)), min(WIDEST_BAR, WIDTH / len(reviews))

    def bar(index: int, review: Review) -> Bar:
        height = max(1, HEIGHT * 100 * review.cost / top)
        sizes = LEFT + (index + 0.1) * slot, FLOOR - height, 0.8 * slot, height
        return Bar(review, *(round(size, 1) for size in sizes))

    lately, earlier = costs[-LATELY:], costs[:-LATELY]
    bars = [bar(*pair) for pair in enumerate(reviews)]
    return Trend(bars, top, fmean(lately), fmean(earlier) if earlier else None, len(lately))
