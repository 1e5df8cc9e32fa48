"""What an event's settings come to: its rules, plan, times and prizes. Nothing here writes."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet

from blackjack.formats import default_rules
from blackjack.rules import Rules, rules_from
from bracket.planning import planner, plans
from bracket.planning.plans import PlanError, RoundPlan, Stage
from core import clock
from tournaments.models import Entry, Event
from tournaments.money import prizes
from wallet.money import is_play_money

CLOSES_BEFORE_START = timedelta(minutes=5)


class PaidPlace(NamedTuple):
    place: int
    percent: str
    amount: int


def entered(event: Event) -> QuerySet[Entry]:
    return event.entries.filter(status=Entry.Status.ENTERED)


def unrefunded(event: Event) -> QuerySet[Entry]:
    """Entries that still have money in the event."""
    paid = Q(payment__isnull=False, payment__reversal=None) | Q(add_ons__isnull=False)
    return entered(event).filter(paid).distinct()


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


def planning_field(event: Event, entrants: int) -> int:
    """The field to show a plan and prizes for: the present one, or the least that will play."""
    return max(entrants, least_field(event), event.bots)


def own_plan(event: Event, entrants: int) -> list[RoundPlan]:
    """The director's plan. Raises PlanError if it does not add up for this field."""
    stages = [Stage(**stage) for stage in event.stages]
    return plans.build_plan(entrants, stages, rules(event), final_rules(event))


def plan_misfit(event: Event, entrants: int) -> str:
    """Why the director's plan cannot be used for this field, if it cannot."""
    try:
        if event.stages:
            own_plan(event, entrants)
    except PlanError as error:
        return str(error)
    return ""


def plan(event: Event, entrants: int) -> list[RoundPlan]:
    """The director's plan if it fits this field, and else the format's."""
    if event.stages and not plan_misfit(event, entrants):
        return own_plan(event, entrants)
    return planner.default_plan(
        event.format,
        entrants,
        sit_and_go=event.sit_and_go,
        rules=rules(event),
        final_rules=final_rules(event),
    )


def current_plan(event: Event) -> list[RoundPlan]:
    """B1: the fixed plan, or until then the plan for the present field."""
    stored = list(event.bracket.rounds.defer("arrivals"))
    if not stored:
        return plan(event, planning_field(event, entered(event).count()))
    return [
        RoundPlan(
            one.name,
            one.title,
            tuple(one.tables),
            Stage(one.advance, one.drawn, one.fill, one.wildcard_games),
            tuple(one.cuts),
            rules_from(one.rules),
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


def pool(event: Event, entrants: int) -> int:
    return prizes.pool(entrants, event.buy_in, event.guarantee)


def shares(event: Event, entrants: int) -> list[int]:
    return list(event.locked_shares or event.shares or prizes.default_shares(entrants))


def prize_table(event: Event, entrants: int) -> list[PaidPlace]:
    paid = shares(event, entrants)[:entrants]
    amounts = prizes.prizes(pool(event, entrants), paid, range(1, len(paid) + 1))
    return [
        PaidPlace(index + 1, prizes.percent(round(share * prizes.WHOLE / sum(paid))), amount)
        for index, (share, amount) in enumerate(zip(paid, amounts, strict=True))
    ]
