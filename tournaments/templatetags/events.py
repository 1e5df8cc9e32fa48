from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, TypeVar

from django import template
from django.db.models import Model
from django.utils.safestring import mark_safe

from bracket.planning import plans
from bracket.rounds import draws
from tournaments.entries import entering, situation
from tournaments.entries.outlook import Choice
from tournaments.events import event_text, prize_text, seat_text, structure, targets
from tournaments.models import Event
from tournaments.money import prize_pool
from wallet.money import is_play_money

T = TypeVar("T")

register = template.Library()
register.filter("tables", plans.describe_tables)
register.simple_tag(prize_text.prize_list)
register.simple_tag(seat_text.of_entry, name="seat_won")
register.simple_tag(seat_text.in_event, name="seat_held")
register.filter("seat_state", seat_text.at_the_desk)
register.filter("seat_slugs", targets.slugs)
register.filter("seat_warnings", targets.warnings)
register.simple_tag(event_text.gives)
register.simple_tag(prize_pool.deal)


@register.filter
def duration(length: timedelta) -> str:
    hours, minutes = divmod(round(length.total_seconds() / 60), 60)
    return " ".join(f"{count} {unit}" for count, unit in ((hours, "h"), (minutes, "min")) if count)


@register.simple_tag
def money_unit() -> str:
    """For after an amount, or a heading of amounts. Real money has its own symbol."""
    return mark_safe(' <span class="unit">play money</span>') if is_play_money() else ""


@register.filter
def of(by_id: Mapping[int, T], row: Model) -> T:
    """`verdicts|of:berth`, since a template cannot look a key up."""
    return by_id[row.pk]


@register.filter
def takes_late_entries(event: Event) -> bool:
    return event.status != Event.Status.OPEN and entering.takes_entries(event)


@register.filter
def has_leaderboard(event: Event) -> bool:
    return any(stage.get("leaders") for stage in event.stages)


@register.filter
def has_seats_to_find(event: Event) -> bool:
    """In a room whose sessions take turns, where people must look for their table."""
    takes_turns = structure.is_sold(event) or event.tables_at_once
    return bool(event.dealing.has_desk and takes_turns and not event.has_ended)


@register.filter
def first_with_room(choices: Sequence[Choice]) -> Choice | None:
    return next((one for one in choices if not one.is_full), None)


@register.filter
def recipient(to: str) -> str:
    return event_text.RECIPIENTS[to]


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
