from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django import template
from django.db.models import Model
from django.utils.safestring import mark_safe

from bracket.planning import plans
from bracket.rounds import draws
from bracket.rounds.player_standing import Verdict
from tournaments.entries import situation
from tournaments.events import prize_text
from tournaments.models import Event
from wallet.money import is_play_money

register = template.Library()
register.filter("tables", plans.describe_tables)
register.simple_tag(prize_text.prize_list)


@register.filter
def duration(length: timedelta) -> str:
    hours, minutes = divmod(round(length.total_seconds() / 60), 60)
    return " ".join(f"{count} {unit}" for count, unit in ((hours, "h"), (minutes, "min")) if count)


@register.simple_tag
def money_unit() -> str:
    """For after an amount, or a heading of amounts. Real money has its own symbol."""
    return mark_safe(' <span class="unit">play money</span>') if is_play_money() else ""


@register.filter
def of(verdicts: Mapping[int, Verdict], row: Model) -> Verdict:
    """`verdicts|of:berth`, since a template cannot look a key up."""
    return verdicts[row.pk]


@register.inclusion_tag("spectating/_voided.html")
def voided_draws(event: Event) -> dict[str, Any]:
    """Says why a round waits for a second draw. Only a corrected score sheet voids one."""
    if event.status != Event.Status.RUNNING or not event.dealing.uses_score_sheets:
        return {}
    found = event.bracket.draws.select_related("round")
    return {"voided": draws.voided_for_now(found)}


@register.inclusion_tag("tournaments/_seat_call.html", takes_context=True)
def seat_call(context: template.Context, event: Event) -> dict[str, Any]:
    """Takes a player to their next table from whichever of the event's pages they are on."""
    return {"event": event, "you": situation.of_user(event, context["user"])}
