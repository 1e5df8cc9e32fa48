"""How an event is put together, read from its settings alone (docs/event-files.md)."""

from datetime import timedelta
from typing import NamedTuple

from blackjack.formats import default_rules
from blackjack.rules import Rules
from bracket.models import Session
from bracket.planning import fitting, plans
from tournaments.models import MAX_TABLES_AT_ONCE, Event

AS_THEY_FILL = "as_they_fill"
MAX_ATTEMPTS = 1_000  # for one person, where the event sets no limit


class FixedSession(NamedTuple):
    after_start: timedelta
    kept_for: str


class Price(NamedTuple):
    buy_in: int
    fee: int

    @property
    def total(self) -> int:
        return self.buy_in + self.fee


class Extra(NamedTuple):
    name: str
    price: int = 0
    to: str = "house"
    chips: int = 0
    power_chips: int = 0


def rules(event: Event) -> Rules:
    return default_rules(event.format).changed(event.rules)


def final_rules(event: Event) -> Rules:
    return default_rules(event.format, final=True).changed(event.rules | event.final_rules)


def shape(event: Event) -> fitting.Shape:
    stages = list(map(plans.stage_from, event.stages))
    own = (rules(event), final_rules(event), stages, event.tables_at_once)
    return fitting.Shape(event.format, *own)


def is_sold(event: Event) -> bool:
    """Whether its first round is sold session by session, and so stays on sale into play."""
    return bool(event.sessions or event.reentry or event.sales_minutes is not None)


def stretches(event: Event) -> bool:
    """Whether its own stages are fitted to any field (E6), and never give way to the default."""
    own = any(fitting.stretches(plans.stage_from(stage)) for stage in event.stages)
    return bool(own or is_sold(event) or event.tables_at_once or event.expected_entries)


def fixed_sessions(event: Event) -> list[FixedSession]:
    listed = event.sessions if isinstance(event.sessions, list) else []
    return [
        FixedSession(timedelta(minutes=one["minutes"]), one.get("for", Session.For.ANYONE))
        for one in listed
    ]


def has_heats(event: Event) -> bool:
    """Its sessions start as they fill. So do those of late sales, if none is fixed."""
    return is_sold(event) and not fixed_sessions(event)


def first_rules(event: Event) -> Rules:
    stages = shape(event).stages
    usual = final_rules(event) if len(stages) == 1 else rules(event)
    return usual.changed(stages[0].rules) if stages else usual


def session_tables(event: Event) -> int | None:
    """The most that one session of the first round has. None if only the field limits that."""
    most = event.tables_at_once or (MAX_TABLES_AT_ONCE if event.dealing.has_desk else None)
    return 1 if most and has_heats(event) else most


def session_seats(event: Event) -> int:
    tables = session_tables(event)
    return tables * first_rules(event).table_size if tables else plans.MAX_ENTRANTS


def planned_tables(event: Event) -> int:
    """Those of a fixed session, if the expected field spreads evenly over them all."""
    fixed, most = fixed_sessions(event), session_tables(event)
    field = event.expected_entries or event.capacity
    if not (fixed and field):
        return min(event.tables_at_once or 1, most or 1)
    needed = plans.table_count(-(-field // len(fixed)), first_rules(event).table_size)
    return min(needed, most or needed)


def usual_sessions(event: Event, attempts: int) -> plans.Sessions:
    """How so many attempts would be seated, if they spread as they should."""
    size, fixed = first_rules(event).table_size, fixed_sessions(event)
    if not fixed:
        return plans.lay_out(attempts, size, session_tables(event))
    tables = plans.table_count(attempts, size)
    used = min(len(fixed), plans.table_count(tables, planned_tables(event)))
    return plans.lay_out(attempts, size, plans.table_count(tables, used))


def price(event: Event, attempt: int = 1) -> Price:
    if attempt > 1 and event.reentry:
        return Price(event.reentry.get("buy_in", event.buy_in), event.reentry.get("fee", event.fee))
    return Price(event.buy_in, event.fee)


def most_attempts(event: Event) -> int:
    return (event.reentry.get("attempts") or MAX_ATTEMPTS) if event.reentry else 1


def extras(event: Event) -> list[Extra]:
    return [Extra(**extra) for extra in event.extras]
