from functools import cache, partial
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Min
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header

from accounts.models import User
from bracket.models import Session
from bracket.planning import plans
from bracket.rounds import sessions
from core.errors import NotAllowedError
from core.serving.sharing import shared_page
from tournaments.entries import applicants, clashes, entering, outlook, placing, situation, waitlist
from tournaments.events import access, calendar, event_text, rule_text, structure, targets, terms
from tournaments.models import Entry, Event, Season, WonSeat
from tournaments.money import add_ons, prize_pool, receipts, won_seats
from tournaments.running import timetable
from tournaments.views import live
from wallet import ledger

ENTRANTS_PER_PAGE = 100
MOST_SEAT_HOLDERS = 200


class SessionRow(NamedTuple):
    session: Session
    free: int | None  # None if nothing but the site's own limit applies


@shared_page
def event_page(request: HttpRequest, slug: str) -> HttpResponse:
    event = access.visible_event(request, slug)
    table = live.show_with_own_part(request, event).go
    if table and "X-Live-Refresh" not in request.headers:
        return redirect(table)
    you = situation.of_user(event, request.user)
    context = {
        "event": event,
        "you": you,
        "is_open": entering.takes_entries(event),
        "is_sold": structure.is_sold(event),
        # A template calls these only where it needs them.
        "about": cache(partial(_about, event, request.GET.get("page"))),
        "has_draw": lambda: plans.has_a_draw(terms.current_plan(event)),
        "successor": cache(partial(access.visible_successor, request, event)),
        "winners": terms.entered(event).filter(place=1).select_related("user"),
        "bots_at": cache(partial(timetable.bots_at, event)),
    }
    if context["is_open"] and isinstance(request.user, User):
        context |= _entry_form(event, request.user, you.entry if you else None)
    return render(request, "tournaments/event.html", context)


def _about(event: Event, page: str | None) -> dict[str, Any]:
    """What is the same for every visitor."""
    entered = terms.entered(event).select_related("user").order_by("position")
    entrants = Paginator(entered, ENTRANTS_PER_PAGE).get_page(page)
    count = entrants.paginator.count
    field = terms.advertised_field(event)
    is_sold = structure.is_sold(event)
    plan = terms.current_plan(event)
    return {
        "entrants": entrants,
        "count": count,
        "field": field,
        "waiting": event.entries.filter(status=Entry.Status.WAITING).count(),
        "plan": plan,
        "running_time": terms.running_time(event, plan),
        "provisional": event_text.provisional(event, field),
        "closes_at": event.closes_at if is_sold else terms.closes_at(event),
        "sales_end_at": terms.sales_end_at(event) if terms.is_provisional(event) else None,
        "sessions": _session_rows(event),
        "attempts": terms.attempts_sold(event) if event.reentry else count,
        "reentry_price": structure.price(event, 2).total,
        "has_seat_finder": event.dealing.has_desk and outlook.concerns(event),
        "has_leaderboard": event.has_begun and any(one.stage.leaders for one in plan),
        "least_field": terms.least_field(event),
        "pool": prize_pool.pool_for(event, field),
        "pool_so_far": partial(prize_pool.pool, event),
        "prizes": prize_pool.prize_table(event, field),
        "qualifiers": targets.qualifiers(event),
        "seasons": list(Season.objects.filter(final=event, seats__gt=0)),
        "seat_holders": _seat_holders(event),
    }


def _seat_holders(event: Event) -> list[WonSeat]:
    """Each once. To have played in a private event is private."""
    if not event.has_seat_holders:
        return []
    seats = won_seats.standing(event.won_seats.exclude(entry__event__private=True))
    seats = seats.exclude(overturned=True, status=WonSeat.Status.PAID)
    firsts = seats.order_by().values("holder").annotate(first=Min("pk")).values("first")
    shown = seats.filter(pk__in=firsts).select_related("holder", "entry__event", "season")
    return list(shown[:MOST_SEAT_HOLDERS])


def _session_rows(event: Event) -> list[SessionRow]:
    """The seats left move with every sale, so they are shown in a part that everybody shares."""
    if not (structure.fixed_sessions(event) and terms.is_provisional(event)):
        return []
    free = {one.session.pk: one.free for one in placing.openings(event)}
    unsold = terms.capacity(event) - terms.attempts_sold(event)
    is_limited = event.capacity or structure.session_tables(event)
    return [
        SessionRow(one, max(0, min(unsold, free.get(one.pk, 0))) if is_limited else None)
        for one in sessions.of_first_round(event.bracket_id)
    ]


def _entry_form(event: Event, user: User, entry: Entry | None) -> dict[str, Any]:
    if entry and entry.status in (Entry.Status.ENTERED, Entry.Status.WAITING):
        return {}
    try:
        entering.check_eligible(event, applicants.of([user])[0], entry)
    except NotAllowedError as error:
        return {"not_eligible": str(error)}
    full, choices = not waitlist.free_seats(event, up_to=1), outlook.choices(event, first=True)
    clashing = clashes.find(event, user)
    later = (one for one in choices if clashing and not one.is_full)
    return {
        "full": full,
        "has_waitlist": full and entering.registration_is_open(event),
        "choices": choices,
        "clashes": clashing,
        "clear_session": next(
            (one for one in later if not clashes.find(event, user, one.number)), None
        ),
        "add_on": next((one for one in add_ons.offers_for_round(event, 1) if not one.extra), None),
        "balance": ledger.wallet_balance(user),
    }


@shared_page
def rules_page(request: HttpRequest, slug: str) -> HttpResponse:
    event = access.visible_event(request, slug)
    live.show_with_own_part(request, event)
    return render(request, "tournaments/rules.html", rule_text.sheet(event))


def calendar_file(request: HttpRequest, slug: str) -> HttpResponse:
    event = access.visible_event(request, slug)
    if event.starts_at is None:
        raise Http404("A Sit & Go has no time until it is full.")
    own = None
    if structure.fixed_sessions(event) and isinstance(request.user, User):
        own = sessions.of_first_round(event.bracket_id).filter(entrants__user=request.user).first()
    response = HttpResponse(calendar.ics(event, own), content_type="text/calendar; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, f"{event.slug}.ics") or ""
    return response


@login_required
def receipt(request: HttpRequest, slug: str) -> HttpResponse:
    event = access.visible_event(request, slug)
    entry = get_object_or_404(event.entries, user=request.user)
    context = {"event": event, "receipt": receipts.of(entry), "back": event.get_absolute_url()}
    return render(request, "tournaments/receipt.html", context)
