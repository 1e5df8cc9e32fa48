"""The events in which a qualifier gives seats, and an event's qualifiers. Nothing here writes."""

from typing import Any

from django.db.models import Q, TextField
from django.db.models.functions import Cast

from tournaments.models import Event

Status = Event.Status
_TO_COME = (Status.ANNOUNCED, Status.OPEN, Status.CLOSED, Status.RUNNING)
MOST_QUALIFIERS = 50


def slugs(event: Event) -> set[str]:
    """As its prize lists name them."""
    return {place.get("seat_in") for one in event.prizes for place in one["places"]} - {None, ""}


def of(event: Event) -> dict[str, Event]:
    """By the slug in its prize lists, those that exist. An event that is not stored has none."""
    named = slugs(event) if event.pk else ()
    found = Event.objects.in_bulk(named, field_name="slug") if named else {}
    return {slug: _next_after(event, target) for slug, target in found.items()}


def _next_after(qualifier: Event, target: Event) -> Event:
    """A seat in a weekly event is for the first of its weeks that starts after the qualifier."""
    while target.repeats_weekly and _is_too_early(target, qualifier):
        later = Event.objects.filter(previous=target).first()
        if later is None:
            break
        target = later
    return target


def _is_too_early(target: Event, qualifier: Event) -> bool:
    if target.starts_at is None or qualifier.starts_at is None:
        return False
    return target.starts_at <= qualifier.starts_at


def missed(qualifier: Event) -> list[Event]:
    """Those that are over, or start before it, and have no later week to come."""
    return [
        target
        for target in of(qualifier).values()
        if target.has_ended or (_is_too_early(target, qualifier) and not target.repeats_weekly)
    ]


def prizes_brought_up(event: Event) -> list[dict[str, Any]]:
    """Its prize lists for a copy, each seat naming the week that it was for this time."""
    found = {slug: {"seat_in": target.slug} for slug, target in of(event).items()}
    return [
        one | {"places": [place | found.get(place.get("seat_in"), {}) for place in one["places"]]}
        for one in event.prizes
    ]


def warnings(event: Event) -> list[str]:
    """For its director, while the prizes can still be changed."""
    found = of(event)
    return [
        f"No event has the address “{slug}” yet. Seats in it wait until it is published. "
        "Unless it exists when the prizes are locked, the house pays for them, not the pool."
        for slug in sorted(slugs(event) - found.keys())
    ] + [
        f"{target} is over, or starts before this event. "
        "A seat that cannot be used there is paid as its price."
        for target in missed(event)
    ]


def qualifiers(target: Event) -> list[Event]:
    """The public ones: those to come in order, and then the latest that have given a seat."""
    public = Event.objects.filter(private=False)
    names = [target.slug]
    if not target.sit_and_go and target.previous:
        names.append(target.previous.slug)
    naming = Q(*(Q(listed__contains=f'"{slug}"') for slug in names), _connector=Q.OR)
    coming = public.alias(listed=Cast("prizes", TextField())).filter(naming, status__in=_TO_COME)
    found: list[Event] = [
        one
        for one in coming.order_by("starts_at", "pk")[:MOST_QUALIFIERS]
        if target in of(one).values() and not target.has_ended
    ]
    if target.has_seat_holders:
        played = public.filter(pk__in=target.won_seats.values("entry__event"))
        found += played.filter(status=Status.FINISHED).order_by("-ended_at")[:MOST_QUALIFIERS]
    return found
