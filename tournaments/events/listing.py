"""Lists of events, each with its head count, in one query."""

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from core.paging import KeysFirst
from tournaments.models import Entry, Event
from tournaments.money import prize_pool


def with_counts(events: QuerySet[Event]) -> QuerySet[Event]:
    """Adds `entrants`."""
    entered = Entry.objects.filter(event=OuterRef("pk"), status=Entry.Status.ENTERED)
    count = entered.values("event").annotate(count=Count("pk")).values("count")
    return events.annotate(entrants=Coalesce(Subquery(count), 0))


def paged(events: QuerySet[Event], *related: str, with_pools: bool = False) -> KeysFirst[Event]:
    """For a paginator. Only the events of the page have their heads counted."""
    shown = Event.objects.select_related(*related) if related else Event.objects.all()
    return KeysFirst(events, with_counts(prize_pool.with_takings(shown) if with_pools else shown))
