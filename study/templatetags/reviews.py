from django import template

from study.reviews import trend

register = template.Library()

register.simple_tag(trend.of, name="cost_trend")


@register.filter
def points(share: float) -> str:
    return f"{100 * share:.1f}"


@register.filter
def signed_points(share: float) -> str:
    return f"{100 * share:+.1f}".replace("-", "−")
