from django import template

from accounts.models import User
from study.reviews import trend
from tables.models import Table

register = template.Library()

register.simple_tag(trend.of, name="cost_trend")
LATEST_TABLES = 5


@register.simple_tag
def unreviewed_tables(user: User) -> list[Table]:
    """Among the last few that they sat at, so that a long history costs nothing."""
    latest = user.seats.select_related("table", "review").defer("review__details").order_by("-pk")
    return [
        seat.table
        for seat in latest[:LATEST_TABLES]
        if seat.table.status == Table.Status.FINISHED and not hasattr(seat, "review")
    ]


@register.filter
def points(share: float) -> str:
    return f"{100 * share:.1f}"


@register.filter
def signed_points(share: float) -> str:
    return f"{100 * share:+.1f}".replace("-", "−")
