from datetime import timedelta
from typing import Any

from django import template

from bracket.planning import plans
from tournaments.entries import situation
from tournaments.models import Event

register = template.Library()
register.filter("tables", plans.describe_tables)


@register.filter
def duration(length: timedelta) -> str:
    hours, minutes = divmod(round(length.total_seconds() / 60), 60)
    return " ".join(f"{count} {unit}" for count, unit in ((hours, "h"), (minutes, "min")) if count)


@register.inclusion_tag("tournaments/_seat_call.html", takes_context=True)
def seat_call(context: template.Context, event: Event) -> dict[str, Any]:
    """Takes a player to their next table from whichever of the event's pages they are on."""
    return {"event": event, "you": situation.of_user(event, context["user"])}
