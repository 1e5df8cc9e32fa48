"""Small pieces that every page shows the same way."""

from datetime import datetime
from typing import Any, Protocol

from django import template
from django.core.paginator import Page
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.html import format_html

from core import clock

register = template.Library()


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def is_bot(self) -> bool: ...


@register.filter
def player(user: Named) -> str:
    """A public name. <bdi> stops right-to-left text from reordering what stands around it."""
    label = ' <span class="badge">bot</span>' if user.is_bot else ""
    return format_html('<bdi class="name">{}</bdi>' + label, user.name)


@register.filter
def when(moment: datetime) -> str:
    """A date and time in the visitor's own zone."""
    text = format_date(timezone.localtime(moment), "D j M Y, H:i T")
    return format_html('<time datetime="{}" data-local>{}</time>', moment.isoformat(), text)


@register.filter
def countdown(moment: datetime) -> str:
    """Minutes and seconds until the moment; the page keeps it ticking."""
    minutes, seconds = divmod(max(0, round((moment - clock.now()).total_seconds())), 60)
    return format_html(
        '<time datetime="{}" data-countdown>{}</time>',
        moment.isoformat(),
        f"{minutes}:{seconds:02}",
    )


@register.simple_tag
def server_time() -> int:
    return clock.milliseconds()


@register.inclusion_tag("_pager.html", takes_context=True)
def pager(
    context: template.Context, page: Page[Any], label: str, parameter: str = "page"
) -> dict[str, Any]:
    def address(number: int) -> str:
        query = context["request"].GET.copy()
        query[parameter] = number
        return f"?{query.urlencode()}"

    urls = {"previous_url": address(page.number - 1), "next_url": address(page.number + 1)}
    return {"page": page, "label": label} | urls
