"""Ending a season, and keeping its seats in the final in line with its table."""

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from blackjack.wording import counted
from core import bulk, clock
from core.errors import NotAllowedError
from core.realtime.pages import LOBBY, refresh_pages
from tournaments.events import terms
from tournaments.models import Attempt, Event, Season, WonSeat
from tournaments.money import won_seats
from tournaments.running import previews
from tournaments.running.locking import changing, lock
from tournaments.seasons import table
from tournaments.staff import log
from wallet.money import format_money


def seats_due(season: Season) -> list[WonSeat]:
    """Unsaved."""
    if not (season.ended_at and season.final):
        return []
    like = {"season": season, "slug": season.final.slug, "price": season.final.cost}
    leaders = table.seated(season, table.cut(season, table.rows(season)))
    return [WonSeat(holder_id=row.user_id, place=row.rank, **like) for row in leaders]


def is_in_play(season: Season) -> bool:
    """Once it has ended, that means that a correction has reopened one of its events."""
    return season.events.filter(status=Event.Status.RUNNING).exists()


def follow(slug: str, by: User | None = None) -> None:
    """After a change to its results. The seats stay as they are while an event is played again."""
    won_seats.lock()
    season = Season.objects.get(slug=slug)
    if season.ended_at and not is_in_play(season):
        won_seats.award(season.won_seats.all(), seats_due(season), by)
    refresh_pages(season.page)


def _still_to_play(season: Season) -> QuerySet[Event]:
    return season.events.filter(ended_at=None).order_by("pk")


def effect_of_ending(season: Season) -> list[str]:
    """Raises NotAllowedError if it cannot end now."""
    if season.ended_at:
        raise NotAllowedError("This season has ended already.")
    if running := season.events.filter(status=Event.Status.RUNNING).first():
        raise NotAllowedError(f"{running} is being played. Let it finish, or take it out first.")
    effect = ["Its table is final, apart from corrections. Its points and its events are locked."]
    effect += [
        f"{one}, {terms.day(one):%d %b}, leaves the season unplayed."
        for one in _still_to_play(season)
    ]
    return effect + (_seats_in_words(season, season.final) if season.final else [])


def _seats_in_words(season: Season, final: Event) -> list[str]:
    if final.status == Event.Status.DRAFT or final.has_begun:
        state = (
            "is not published yet" if final.status == Event.Status.DRAFT else "has begun or ended"
        )
        raise NotAllowedError(f"Its final, {final}, {state}. Publish it or choose another.")
    sure, tied, open_seats = table.cut(season, table.rows(season))
    people = User.objects.in_bulk([row.user_id for row in sure + tied])
    paid = terms.attempts(final).exclude(tender=Attempt.Tender.UNPAID)
    seated = set(paid.values_list("entry__user", flat=True)) | set(
        won_seats.held_by(final, list(people))
    )
    instead = " They have one already, so they are paid its price." * bool(final.cost)
    lines = [
        f"{people[row.user_id]} wins a seat in {final}.{instead * (row.user_id in seated)}"
        for row in sure
    ]
    if tied:
        names = ", ".join(people[row.user_id].name for row in tied)
        lines.append(f"A lot gives {counted(open_seats, 'seat')} among those who tie: {names}.")
    if cost := final.cost * (len(sure) + open_seats):
        lines.append(f"The house pays {format_money(cost)} for the seats.")
    return lines


@transaction.atomic
def end(season_id: int, by: User, *, seen: str | None = None) -> None:
    """`seen` is the fingerprint of the effect that was confirmed. It cannot be undone."""
    leaving = bulk.keys(_still_to_play(Season.objects.get(pk=season_id)))
    for event_id in leaving:  # In order, and before the seats' lock.
        lock(event_id)
    won_seats.lock()
    season = Season.objects.get(pk=season_id)
    effect = effect_of_ending(season)
    is_the_same = leaving == bulk.keys(_still_to_play(season))
    if not is_the_same or seen not in (None, previews.fingerprint(effect)):
        raise NotAllowedError("The season has moved on. Read what ending it does again.")
    for event_id in leaving:
        with changing(event_id) as event:
            event.season = None
            if event.status != Event.Status.DRAFT:  # A logged event cannot be deleted.
                log.record(event, by, "Left its season, which ended")
    season.ended_at = clock.now()
    season.save(update_fields=["ended_at"])
    follow(season.slug, by)
    refresh_pages(LOBBY)
