"""Storing an event's plan, and keeping it up with sales until the cut-off (B1, E4, E6)."""

from collections import defaultdict

from django.db.models import Count, Exists, OuterRef, Q

from blackjack.wording import counted
from bracket.models import Berth, Entrant, Round, Session
from bracket.planning import plans
from bracket.rounds import sessions, setup
from tournaments.events import structure, terms
from tournaments.models import Event
from tournaments.staff import log

_FITTED = "Fitted the plan to the field"


def fix_plan(event: Event) -> None:
    """Before the start."""
    if structure.is_sold(event):
        setup.fix_plan(
            event.bracket, terms.plan(event, terms.advertised_field(event)), is_sold=True
        )
    else:
        field = terms.present(event)
        if misfit := terms.plan_misfit(event, field):
            detail = f"The director's plan does not fit {counted(field, 'player')}. {misfit}"
            log.record(event, None, "Used the default plan", detail=detail)
        rounds, departures = terms.fitted(event, field)
        setup.fix_plan(event.bracket, rounds)
        _log(event, departures)
    event.bracket.rounds.filter(number=1).update(starts_at=event.starts_at)


def follow_sales(event: Event) -> None:
    """After anything that changes who plays the first round, or where."""
    if event.status != Event.Status.RUNNING or not structure.is_sold(event):
        return
    first, field = event.bracket.rounds.get(number=1), max(2, terms.advertised_field(event))
    if first.status == Round.Status.FINISHED or (event.on_sale and first.players == field):
        return
    sold = None if event.on_sale else _as_sold(event)
    rounds, departures = terms.fitted(event, field, sold if sold and sold.people >= 2 else None)
    setup.fix_plan(event.bracket, rounds, is_sold=True)
    _log(event, [] if event.on_sale else departures)


def _log(event: Event, departures: list[str]) -> None:
    detail = " ".join(departures)
    if detail and not event.acts.filter(action=_FITTED, detail=detail).exists():
        log.record(event, None, _FITTED, detail=detail)


def _as_sold(event: Event) -> plans.Sold:
    """The tables that are seated, and those that the waiting sessions will have."""
    first = sessions.of_first_round(event.bracket_id)
    size, tables = structure.first_rules(event).table_size, defaultdict(list)
    seated = first.filter(status__in=[Session.Status.SEATED, Session.Status.STARTED])
    by_match = seated.values("number", "matches").annotate(size=Count("matches__berths"))
    for row in by_match.filter(size__gt=0).order_by("matches"):
        tables[row["number"]].append(row["size"])
    coming = Entrant.objects.filter(session__in=first.exclude(pk__in=seated))
    by_session = coming.values_list("session__number").annotate(players=Count("pk"))
    for number, players in by_session.order_by():
        tables[number] = list(plans.table_sizes(players, size))
    has_played = Exists(Berth.objects.filter(entrant=OuterRef("pk")))
    people = terms.entrants(event).filter(Q(session__isnull=False) | has_played)
    layout = tuple(tuple(tables[number]) for number in sorted(tables))
    return plans.Sold(layout, people.count())
