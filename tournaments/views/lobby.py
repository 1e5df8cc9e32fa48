from functools import cache, partial
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from blackjack.formats import FORMATS
from core.paging import KeysFirst
from core.serving.sharing import shared_page
from tables.models import Table
from tournaments.entries import situation
from tournaments.events import access, listing
from tournaments.models import Event
from tournaments.seasons import table
from tournaments.views import live

Status = Event.Status
PAGE_SIZE = 20
LIVE_TABLES = 6
SEASONS = 4
_FREE = Q(buy_in=0, fee=0)
_FILTERS = {
    "sit_and_go": Q(sit_and_go=True),
    "scheduled": Q(sit_and_go=False, in_person=False),
    "in_person": Q(in_person=True),
    "free": _FREE,
    "paid": ~_FREE,
} | {name: Q(format=name) for name in FORMATS}


class LobbyFilter(forms.Form):
    format = forms.ChoiceField(
        required=False,
        choices=[("", "All formats"), *((name, one.title) for name, one in FORMATS.items())],
    )
    kind = forms.ChoiceField(
        required=False,
        choices=[
            ("", "All kinds"),
            ("sit_and_go", "Sit & Go"),
            ("scheduled", "Scheduled, online"),
            ("in_person", "In person"),
        ],
    )
    price = forms.ChoiceField(
        required=False, choices=[("", "Any price"), ("free", "Free"), ("paid", "Paid")]
    )

    def narrow(self, events: QuerySet[Event]) -> QuerySet[Event]:
        return events.filter(*(_FILTERS[one] for one in self.cleaned_data.values() if one))


@shared_page
def lobby(request: HttpRequest) -> HttpResponse:
    live.show_lobby(request)
    filters = LobbyFilter(request.GET)
    filters.is_valid()  # A choice that is not on the list filters nothing.
    context = {
        "filters": filters,
        "filtered": any(filters.cleaned_data.values()),
        "yours": situation.current(request.user)[:1],
        "lists": cache(partial(_lists, filters, request.GET)),  # only if there is no shared copy
    }
    return render(request, "tournaments/lobby.html", context)


def _lists(filters: LobbyFilter, query: QueryDict) -> dict[str, Any]:
    chosen = filters.narrow(access.public_events())
    coming = chosen.filter(status__in=[Status.ANNOUNCED, Status.OPEN, Status.CLOSED])
    running = chosen.filter(status=Status.RUNNING)
    tables = Table.objects.filter(
        status=Table.Status.PLAYING, match__round__bracket__event__in=running
    )
    return {
        "sit_and_gos": listing.with_counts(
            coming.filter(sit_and_go=True, status=Status.OPEN).order_by("-format", "capacity", "pk")
        )[:PAGE_SIZE],
        "scheduled": listing.paged(
            coming.filter(sit_and_go=False).order_by("starts_at", "pk")
        ).page(PAGE_SIZE, query.get("page")),
        "running": listing.with_counts(running).order_by("-on_sale", "-starts_at")[:PAGE_SIZE],
        "tables": KeysFirst(
            tables.order_by("-match__round__number", "match__number"),
            Table.objects.only("code", "title", "summary"),
        )[:LIVE_TABLES],
        "seasons": list(table.listed()[:SEASONS]),
        "finished": listing.paged(
            chosen.filter(status=Status.FINISHED).order_by("-ended_at", "-pk")
        ).page(PAGE_SIZE // 2, query.get("results")),
    }
