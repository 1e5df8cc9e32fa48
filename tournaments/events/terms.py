"""What an event's settings come to: its rules, plan and times. Nothing here writes."""

from datetime import date, datetime, timedelta
from itertools import islice

from django.db.models import QuerySet

from bracket.models import Entrant, Round
from bracket.planning import fitting, planner, plans
from bracket.planning.plans import PlanError, RoundPlan, Stage
from bracket.rounds import sessions
from bracket.rounds.player_standing import rounds_of
from core import clock
from tournaments.events import structure, targets
from tournaments.models import Attempt, Entry, Event
from tournaments.money import prizes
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


def attempts(event: Event) -> QuerySet[Attempt]:
    return Attempt.objects.filter(entry__event=event)


def attempts_sold(event: Event) -> int:
    return (attempts(event) if event.reentry else entered(event)).count()


def capacity(event: Event) -> int:
    """In attempts. Fixed sessions hold only so many."""
    fixed = len(structure.fixed_sessions(event))
    seats = fixed * structure.session_seats(event) if fixed else plans.MAX_ENTRANTS
    return min(event.capacity or plans.MAX_ENTRANTS, seats)


def least_field(event: Event) -> int:
    if event.sit_and_go:
        return capacity(event)
    is_its_own = structure.is_sold(event) or (event.stages and structure.stretches(event))
    usual = 2 if is_its_own else planner.PLAN_RULES[event.format].least_entrants
    return max(event.min_entrants or 0, usual)


def is_provisional(event: Event) -> bool:
    """The later rounds and the prizes still depend on how many come (E4)."""
    return event.on_sale or not event.has_begun


def planning_field(event: Event, field: int) -> int:
    """The field to show a plan and prizes for: the present one, or the least that will play."""
    is_open = event.on_sale or not (event.has_begun or field_is_settled(event))
    expected = (event.expected_entries or 0) if is_open else 0
    return max(field, least_field(event), event.bots, min(expected, capacity(event)))


def field_is_settled(event: Event) -> bool:
    """Before the start: nobody else can join."""
    closed = event.status == Event.Status.CLOSED
    return closed and not (event.dealing.has_desk or structure.is_sold(event))


def advertised_field(event: Event) -> int:
    sold = attempts_sold(event)
    return planning_field(event, sold) if is_provisional(event) else sold


def plan_misfit(event: Event, field: int) -> str:
    """Why the director's plan gives way to the default one for this field, if it does."""
    try:
        if event.stages and not structure.stretches(event):
            _own_plan(event, field)
    except PlanError as error:
        return str(error)
    return ""


def _own_plan(event: Event, field: int) -> list[RoundPlan]:
    shape = structure.shape(event)
    return plans.build_plan(field, shape.stages, shape.rules, shape.final_rules)


def fitted(event: Event, field: int, sold: plans.Sold | None = None) -> fitting.Fitted:
    """The plan for so many attempts. `sold` is how they really sit, once that is known."""
    shape = structure.shape(event)
    if structure.is_sold(event):
        opened_for = event.opened_for or max(field, event.expected_entries or 0)
        stages = fitting.opening(shape, min(opened_for, capacity(event)))
        sold = sold or plans.Sold(structure.usual_sessions(event, field), field)
        found = fitting.fit(shape._replace(stages=stages), field, sold)
    elif event.stages and structure.stretches(event):
        found = fitting.fit(shape, field)
    elif event.stages and not plan_misfit(event, field):
        found = fitting.Fitted(_own_plan(event, field), [])
    else:
        usual = planner.default_plan(
            event.format,
            field,
            sit_and_go=event.sit_and_go,
            rules=shape.rules,
            final_rules=shape.final_rules,
            tables_at_once=event.tables_at_once,
        )
        found = fitting.Fitted(usual, [])
    return found._replace(
        rounds=[*found.rounds[:-1], _with_prize_cuts(event, found.rounds[-1], field)]
    )


def _with_prize_cuts(event: Event, final: RoundPlan, field: int) -> RoundPlan:
    """At the last table, a tie for what cannot be split is played off (E11)."""
    cuts = [cut for cut in prizes.unsplittable(paid_places(event, field)) if cut < final.players]
    return final._replace(cuts=tuple(sorted({*final.cuts, *cuts}))) if final.cuts else final


def paid_places(event: Event, field: int) -> list[prizes.Place]:
    if event.locked_prizes is not None:
        return [prizes.Place(*row) for row in event.locked_prizes]
    if event.prizes:
        return prizes.listed(event.prizes, field)
    return [prizes.Place(share=share) for share in event.shares or prizes.default_shares(field)]


def has_things_to_win(event: Event) -> bool:
    """Whether any of its prize lists has an item or a seat."""
    places = (place for one in event.prizes for place in one["places"])
    return any(place.get("item") or place.get("seat_in") for place in places)


def plan(event: Event, field: int) -> list[RoundPlan]:
    """The director's plan if it fits this field, and else the format's."""
    return fitted(event, field).rounds


def current_plan(event: Event) -> list[RoundPlan]:
    """The stored plan, or until there is one, that for the advertised field (B1, E4)."""
    return plan_given(event, rounds_of(event.bracket_id))


def plan_given(event: Event, stored: list[Round]) -> list[RoundPlan]:
    """As `current_plan`, for a caller that has loaded the rounds."""
    if stored:
        return list(map(_as_planned, stored))
    return plan(event, planning_field(event, attempts_sold(event)))


def _as_planned(one: Round) -> RoundPlan:
    """Sessions that were sold may be less even than this. The bracket has them as they sat."""
    tables = iter(one.tables)
    counts = plans.even_sizes(one.table_count, max(1, min(one.session_count, one.table_count)))
    stage = Stage(one.advance, one.drawn, one.fill, one.wildcard_games)
    return RoundPlan(
        one.name,
        one.title,
        tuple(tuple(islice(tables, count)) for count in counts),
        stage._replace(leaders=one.leaders, seats=one.seats, tickets=one.tickets),
        tuple(one.cuts),
        one.table_rules,
        one.is_final,
    )


def running_time(event: Event, rounds: list[RoundPlan] | None = None) -> timedelta:
    rounds = rounds or current_plan(event)
    seconds = plans.expected_seconds(rounds, event.break_seconds, event.tables_at_once)
    late = [one.after_start for one in structure.fixed_sessions(event)[-1:]]
    if last_sale := max([*late, timedelta(minutes=event.sales_minutes or 0)]):
        later = plans.expected_seconds(rounds[1:], event.break_seconds, event.tables_at_once)
        last_table = plans.table_seconds(rounds[0].rules, rounds[0].rules.table_size)
        seconds = max(seconds, int(last_sale.total_seconds()) + last_table + later)
    return timedelta(minutes=5 * -(-seconds // 300))


def closes_at(event: Event) -> datetime | None:
    """None for a Sit & Go, which closes when it is full."""
    if event.sit_and_go or event.starts_at is None:
        return None
    gap = timedelta() if structure.is_sold(event) else CLOSES_BEFORE_START
    return event.closes_at or event.starts_at - gap


def sales_end_at(event: Event) -> datetime | None:
    """The cut-off, as far as it is known. None if only the director's order brings it (E4)."""
    if event.sales_end_at or event.starts_at is None or not structure.is_sold(event):
        return event.sales_end_at
    if event.sales_minutes is not None:
        return event.starts_at + timedelta(minutes=event.sales_minutes)
    if not structure.fixed_sessions(event):
        return None
    return sessions.of_first_round(event.bracket_id).values_list("starts_at", flat=True).last()


def day(event: Event) -> date:
    """The day on which a player's age counts."""
    return (event.starts_at or clock.now()).astimezone(event.zone).date()


def is_for_real_money(event: Event) -> bool:
    if is_play_money():
        return False
    prices = [event.cost, structure.price(event, 2).total]
    prices += [extra.price for extra in structure.extras(event)]
    amounts = (place.get("amount") for one in event.prizes for place in one["places"])
    if any(prices) or event.guarantee or event.added or any(amounts):
        return True
    return any(target.cost for target in targets.of(event).values())
