"""What lists and banners show of an event: its head count and its pool."""

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from tournaments.models import Entry, Event
from tournaments.money import prize_pool


def with_counts(events: QuerySet[Event]) -> QuerySet[Event]:
    """Adds `entrants`, in the same query."""
    entered = Entry.objects.filter(event=OuterRef("pk"), status=Entry.Status.ENTERED)
    count = entered.values("event").annotate(count=Count("pk")).values("count")
    return events.annotate(entrants=Coalesce(Subquery(count), 0))


def pool_on_show(event: Event, entrants: int) -> int:
    """A cancelled event keeps its entries, but has given their money back."""
    return 0 if event.status == Event.Status.CANCELLED else prize_pool.pool(event, entrants)
