"""Changing a season's settings, and which events are in it."""

from django.db import transaction

from core.realtime.pages import LOBBY, refresh_pages
from tournaments.models import Event, Season
from tournaments.money import won_seats

WORDS = ("name", "description")
TERMS = ("points", "formula", "for_playing", "best", "final", "seats")  # locked by its end


@transaction.atomic
def save(edited: Season) -> None:
    won_seats.lock()  # Ending it takes this too.
    if edited.pk is None:
        edited.save()
    else:
        has_ended = Season.objects.get(pk=edited.pk).ended_at
        edited.save(update_fields=WORDS if has_ended else WORDS + TERMS)
    refresh_pages(edited.page, LOBBY)


def problems(event: Event) -> dict[str, str]:
    """With the season that this event is to be saved in, by field."""
    if event.season_id is None:
        return {}
    season = Season.objects.filter(slug=event.season_id).first()
    if season is None:
        return {"season": f"No season has the address “{event.season_id}”. Add it in admin first."}
    if season.ended_at and not season.events.filter(pk=event.pk).exists():
        return {"season": f"{season} has ended."}
    if event.private:
        return {"season": "A season’s table is public, so a private event cannot be in one."}
    return {}
