"""What an event's settings come to: its rules, plan and times. Nothing here writes."""

from datetime import date, datetime, timedelta

from django.db.models import QuerySet

from blackjack.formats import default_rules
from blackjack.rules import Rules
from bracket.models import Entrant
from bracket.planning import planner, plans
from bracket.planning.plans import PlanError, RoundPlan, Stage
from bracket.rounds.player_standing import rounds_of
from core import clock
from tournaments.models import Entry, Event
from wallet.money import is_play_money

CLOSES_BEFORE_START = timedelta(minutes=5)


def entered(event: Event) -> QuerySet[Entry]:
    return event.entries.filter(status=Entry.Status.ENTERED)


def entrants(event: Event) -> QuerySet[Entrant]:
    """Of those who have entered, whether or not the field is fixed."""
    return Entrant.objects.filter(entry__event=event, entry__status=Entry.Status.ENTERED)


def field_is_fixed(event: Event) -> bool:
    return event.bracket.rounds.exists()


def present(event: Event) -> int:
    """How many would get a seat in the first round."""
    everybody = not event.dealing.has_desk  # Then no join is needed.
    return (entered(event) if everybody else event.dealing.present(entrants(event))).count()


def fixed_field(event: Event) -> int:
    """How many get a seat in the first round; none until the field is fixed."""
    return event.dealing.present(event.bracket.entrants.all()).count()


def rules(event: Event) -> Rules:
    return default_rules(event.format).changed(event.rules)


def final_rules(event: Event) -> Rules:
    return default_rules(event.format, final=True).changed(event.rules | event.final_rules)


def capacity(event: Event) -> int:
    return event.capacity or plans.MAX_ENTRANTS


def least_field(event: Event) -> int:
    if event.sit_and_go:
        return capacity(event)
    return max(event.min_entrants or 0, planner.PLAN_RULES[event.format].least_entrants)


def planning_field(event: Event, field: int) -> int:
    """The field to show a plan and prizes for: the present one, or the least that will play."""
    return max(field, least_field(event), event.bots)


def own_plan(event: Event, field: int) -> list[RoundPlan]:
    """The director's plan. Raises PlanError if it does not add up for this field."""
    stages = [Stage(**stage) for stage in event.stages]
    return plans.build_plan(field, stages, rules(event), final_rules(event))


def plan_misfit(event: Event, field: int) -> str:
    """Why the director's plan cannot be used for this field, if it cannot."""
    try:
        if event.stages:
            own_plan(event, field)
    except PlanError as error:
        return str(error)
    return ""


def plan(event: Event, field: int) -> list[RoundPlan]:
    """The director's plan if it fits this field, and else the format's."""
    if event.stages and not plan_misfit(event, field):
        return own_plan(event, field)
    return planner.default_plan(
        event.format,
        field,
        sit_and_go=event.sit_and_go,
        rules=rules(event),
        final_rules=final_rules(event),
    )


def current_plan(event: Event) -> list[RoundPlan]:
    """The fixed plan, or until then the plan for the present field (B1)."""
    stored = rounds_of(event.bracket_id)
    if not stored:
        return plan(event, planning_field(event, entered(event).count()))
    return [
        RoundPlan(
            one.name,
            one.title,
            one.tables,
            Stage(one.advance, one.drawn, one.fill, one.wildcard_games),
            tuple(one.cuts),
            one.table_rules,
            one.is_final,
        )
        for one in stored
    ]


def running_time(event: Event, rounds: list[RoundPlan] | None = None) -> timedelta:
    seconds = plans.expected_seconds(rounds or current_plan(event), event.break_seconds)
    return timedelta(minutes=5 * -(-seconds // 300))


def closes_at(event: Event) -> datetime | None:
    """None for a Sit & Go, which closes when it is full."""
    if event.sit_and_go or event.starts_at is None:
        return None
    return event.closes_at or event.starts_at - CLOSES_BEFORE_START


def day(event: Event) -> date:
    """The day on which a player's age counts."""
    return (event.starts_at or clock.now()).astimezone(event.zone).date()


def is_for_real_money(event: Event) -> bool:
    return not is_play_money() and bool(event.cost or event.guarantee)
