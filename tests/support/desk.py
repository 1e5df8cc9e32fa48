"""Staff, and in-person events, for tests."""

import re

from django.contrib.auth.models import Group
from django.urls import reverse

from accounts.models import User
from bracket.in_person.scoring import SeatScore
from bracket.models import Match
from bracket.rounds import progress
from tests.support.events import admit, make_event
from tests.support.people import make_user
from tournaments.events import terms
from tournaments.running import lifecycle, scorekeeping
from tournaments.running.locking import changing
from tournaments.running.orders import ORDERS
from tournaments.running.orders.order import Target


def member(group, name=None):
    user = make_user(name or group, staff=True)
    user.groups.add(Group.objects.get(name=group))
    return user


def desk_url(name, event, *arguments):
    return reverse(f"admin:desk_{name}", args=[event.pk, *arguments])


def hidden_fields(response):
    fields = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', response.text)
    return dict(fields)


def give_order(client, event, name, query="", **answers):
    """Open an order's page and confirm it, as a director does."""
    address = desk_url("act", event, name) + query
    shown = client.get(address, follow=True)
    if not shown.redirect_chain:
        form = hidden_fields(shown) | {"reason": "Because"} | answers
        shown = client.post(address, form, follow=True)
    event.refresh_from_db()
    return shown


def start_now(event):
    """As the director's order does, but with no line in the audit log. Hold the event's lock."""
    ORDERS["start"](Target(event, event.director)).carry_out({})


def room_event(director, players, *, start=True, **settings):
    """An in-person event whose players have paid cash and checked in."""
    event = make_event(in_person=True, director=director, rules={}, **settings)
    with changing(event.pk) as event:
        for number in range(1, players + 1):
            user = User.objects.create_user(None, f"Guest {number}", None, kind="walk_in")
            admit(event, user, cashier=director)
        terms.entrants(event).update(checked_in=True)
        if start:
            start_now(event)
    lifecycle.advance(event.pk)
    event.refresh_from_db()
    return event


def match_of(event, round_number, number=1):
    matches = Match.objects.filter(round__bracket=event.bracket, round__number=round_number)
    return matches.get(number=number)


def by_seat(match, *order):
    """Stacks that put these seats first, and the others after them by seat."""
    seats = list(match.berths.order_by("seat").values_list("seat", flat=True))
    ranked = [*order, *(seat for seat in seats if seat not in order)]
    top = min(100_000, 4 * match.round.table_rules.chips)  # What one won hand could give.
    return [SeatScore(seat, top - top // 50 * ranked.index(seat)) for seat in seats]


def play_round(event, clock, director):
    """Seat 1 wins each table. The break is then ended, and any draw held."""
    for match in progress.current_round(event.bracket).matches.filter(finished=False):
        scorekeeping.enter(event.pk, match.pk, match.version, by_seat(match), director)
    end_break(event, clock)


def end_break(event, clock):
    lifecycle.advance(event.pk)
    with changing(event.pk):
        if round_ := progress.current_round(event.bracket):
            progress.schedule(round_, clock.now)
    for _ in range(2):
        lifecycle.advance(event.pk)
        clock.advance(120)
    event.refresh_from_db()
