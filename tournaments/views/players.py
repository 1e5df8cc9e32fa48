from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import User
from bracket.models import Entrant
from bracket.rounds import player_facts
from core.paging import KeysFirst
from tournaments.entries import situation
from tournaments.events import seat_text
from tournaments.models import Entry, Event, Item, Season
from tournaments.seasons import table
from tournaments.views import live

PAGE_SIZE = 25
LATEST_SEASONS = 3


def _results(user: User) -> QuerySet[Entry]:
    # Given a join, SQLite would go through every finished event to find theirs.
    finished = Event.objects.filter(pk=OuterRef("event"), status=Event.Status.FINISHED)
    return user.entries.filter(Exists(finished), status=Entry.Status.ENTERED)


def _listing(request: HttpRequest, results: QuerySet[Entry]) -> dict[str, Any]:
    entrants = Entrant.objects.filter(bracket=OuterRef("event__bracket"))
    field = Subquery(entrants.values("bracket").annotate(count=Count("pk")).values("count"))
    shown = Entry.objects.select_related("event", "entrant").annotate(field=Coalesce(field, 0))
    rows = KeysFirst(results.order_by("-event__ended_at", "-pk"), shown)
    page = rows.page(PAGE_SIZE, request.GET.get("page"))
    facts = player_facts.of_entrants(Entrant.objects.filter(entry__in=[one.pk for one in page]))
    verdicts = {one.pk: one.event.judge().verdict(facts[one.entrant_id]) for one in page}
    items: dict[int, list[Item]] = {one.pk: [] for one in page}
    possible = [one.pk for one in page if situation.gives_items(one.event)]
    for item in Item.objects.filter(entry__in=possible, owed_back=False):
        items[item.entry_id].append(item)
    seats = seat_text.won_by(list(page))
    return {"results": page, "verdicts": verdicts, "items_won": items, "seats_won": seats}


def _standings(user: User) -> list[tuple[Season, table.Row, int, list[tuple[Event, table.Result]]]]:
    """In their latest seasons: their row, how many rows there are, and their best results."""
    own = _results(user).filter(may_win=True, event__season=OuterRef("slug"))
    found = []
    for season in Season.objects.filter(Exists(own)).order_by("-pk")[:LATEST_SEASONS]:
        rows = table.rows(season)
        for row in (one for one in rows if one.user_id == user.pk):
            best = row.results[: 2 * PAGE_SIZE]
            events = Event.objects.in_bulk([one.event for one in best])
            found.append((season, row, len(rows), [(events[one.event], one) for one in best]))
    return found


@login_required
def my_tournaments(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    live.show_own_events(request)
    context: dict[str, Any] = {"current": situation.current(request.user)}
    if "X-Live-Refresh" not in request.headers:  # These are in no live part, and cost the most.
        context |= {"seats": seat_text.to_come(request.user), "standings": _standings(request.user)}
    context |= _listing(request, _results(request.user))
    return render(request, "tournaments/my.html", context)


def profile(request: HttpRequest, user_id: int) -> HttpResponse:
    player = get_object_or_404(User, pk=user_id)
    if player.merged_into_id:
        return redirect("tournaments:profile", player.merged_into_id)
    if not player.has_public_profile:
        return render(request, "tournaments/no_profile.html")
    results = _results(player).filter(event__private=False)
    an_item = Exists(Item.objects.filter(entry=OuterRef("pk"), owed_back=False))
    with_a_seat = list(player.won_seats.filter(overturned=False).values_list("entry", flat=True))
    totals = results.aggregate(
        played=Count("pk"),
        wins=Count("pk", filter=Q(place=1)),
        paid=Count("pk", filter=Q(prize__gt=0) | Q(an_item) | Q(pk__in=with_a_seat)),
        won=Sum("prize", default=0),
    )
    context = {"subject": player, "totals": totals, "standings": _standings(player)}
    context |= _listing(request, results)
    return render(request, "tournaments/profile.html", context)
