"""Whether what a page tells a player of their own part has changed, for a crowd at once.

A stamp covers all that the templates show of a `Situation`. If it missed something, that would
reach an open page only when its turn came to be fetched anyway.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from bracket.models import Draw
from bracket.rounds import draws, player_facts, proofs
from bracket.rounds.player_standing import STILL_IN
from core.prepared import prepared
from core.realtime.pages import LOBBY
from core.serving.news import News
from tables.models import Seat, Table
from tournaments.entries import entering, outlook, reservations, situation, waitlist
from tournaments.events import access, structure, targets
from tournaments.models import AddOn, Entry, Event, Item, WonSeat
from tournaments.money import owing, prize_pool, prizes
from tournaments.running import timetable

_OF_ENTRY = ("status", "offer_expires_at", "prize", "cash_payout", "may_win", "dealt")
_OF_ENTRANT = ("value", "checked_in", "withdrawn", "disqualified", "disqualified_for", "bracket")
_COLUMNS = (*_OF_ENTRY, *(f"entrant__{name}" for name in _OF_ENTRANT))


def of_page(page: str, about: int, users: Sequence[int]) -> dict[int, News]:
    if page == LOBBY:
        return of_lobby(users)
    event = Event.objects.select_related("bracket").filter(pk=about).first()
    return of_event(event, users) if event and event.page == page else {}


def of_lobby(users: Sequence[int]) -> dict[int, News]:
    entries = Entry.objects.filter(user__in=users, status__in=Entry.ACTIVE, event__ended_at=None)
    entrants: defaultdict[int, list[int]] = defaultdict(list)
    for event_id, user in entries.values_list("event", "user"):
        entrants[event_id].append(user)
    found: dict[int, list[News]] = {user: [] for user in users}
    for event in Event.objects.filter(pk__in=entrants).select_related("bracket").order_by("pk"):
        for user, news in of_event(event, entrants[event.pk]).items():
            found[user].append(news)
    return {
        user: News(_stamp(all_), max((one.go for one in all_), default=""))
        for user, all_ in found.items()
    }


def of_event(event: Event, users: Sequence[int]) -> dict[int, News]:
    called = _called(event, users) if event.status == Event.Status.RUNNING else {}
    others = [user for user in users if user not in called]
    if not others:
        return called
    facts = {row[0]: list(row) for row in _entries(event.pk, others)}
    for user, more in _more_facts(event, facts):
        facts[user].append(more)
    seats = _seats(event, others)
    for_all, for_outsiders = _stamp(_of_event(event)), None
    if any(user not in facts or facts[user][3] != Entry.Status.ENTERED for user in others):
        for_outsiders = _for_outsiders(event)
    outsider = News(_stamp([for_all, for_outsiders]))
    found = {
        user: News(_stamp([for_all, own, own[3] == Entry.Status.ENTERED or for_outsiders]))
        if (own := facts.get(user))
        else outsider
        for user in others
    }
    return called | found | {user: News(_stamp([found[user], own])) for user, own in seats.items()}


def _seats(event: Event, users: Sequence[int]) -> dict[int, list[Any]]:
    """Those won in it or for it. A holder may have no entry."""
    found = defaultdict(list)
    if event.has_seat_holders or (event.has_ended and targets.slugs(event)):
        seats = WonSeat.objects.filter(Q(target=event) | Q(entry__event=event), holder__in=users)
        for user, *facts in seats.values_list("holder", "target", "status", "waits", "overturned"):
            found[user].append(facts)
    return found


@prepared
def _entries(event_id: int, users: Sequence[int]) -> QuerySet[Entry, Any]:
    entries = Entry.objects.filter(event=event_id, user__in=users)
    return entries.values_list("user", "entrant", "place", *_COLUMNS)


@prepared
def _waiting_tables(page: str, users: Sequence[int]) -> QuerySet[Seat, Any]:
    # With a join, SQLite would look for each of the users at every table that is gathering.
    waiting = Table.objects.filter(pk=OuterRef("table"), page=page, status=Table.Status.GATHERING)
    seats = Seat.objects.filter(Exists(waiting), user__in=users, ready=False)
    return seats.values_list("user", "table__code")


@prepared
def _add_ons(entrants: Sequence[int]) -> QuerySet[AddOn, Any]:
    bought = AddOn.objects.filter(entry__entrant__in=entrants).order_by("pk")
    return bought.values_list("entry__user", "pk")


def _called(event: Event, users: Sequence[int]) -> dict[int, News]:
    """Those for whom a table is waiting. Nothing else matters to them now."""
    codes = dict(_waiting_tables(event.page, users))
    calls = {code: News(code, reverse("tables:table", args=[code])) for code in set(codes.values())}
    return {user: calls[code] for user, code in codes.items()}


def _of_event(event: Event) -> list[Any]:
    times = [event.opens_at, event.starts_at, timetable.has_come(event.starts_at)]
    terms = [event.name, event.cost, event.min_age, event.rules, event.final_rules, event.stages]
    terms += [event.takes_reservations]
    refunding = event.has_ended and event.due_at is not None
    stage = [event.status, entering.takes_entries(event), event.end_reason, refunding]
    stage += [event.is_paying_out, event.extras, event.on_sale, timetable.is_on_sale(event)]
    if structure.is_sold(event):
        stage += [entering.registration_is_open(event), event.paused_at]
    return [times, terms, stage, timetable.bots_at(event) if not event.has_begun else None]


def _for_outsiders(event: Event) -> object:
    """What they are offered: a seat or the waitlist, or else the next event."""
    if event.status == Event.Status.OPEN or entering.takes_entries(event):
        return bool(waitlist.free_seats(event, up_to=1)), outlook.choices(event, first=True)
    return bool(access.successors(event.pk))


def _more_facts(event: Event, entries: dict[int, list[Any]]) -> list[tuple[int, Any]]:
    """Each kind is looked up only for those whom it can concern."""
    found: list[tuple[int, Any]] = []
    if any(row[3] == Entry.Status.WAITING for row in entries.values()):
        line = event.entries.filter(status=Entry.Status.WAITING).order_by("position")
        places = enumerate(line.values_list("user", flat=True))
        found += [(user, place) for place, user in places if user in entries]
    if entries and (event.dealing.has_desk or event.has_ended):
        found += owing.booked(event, entries).items()
    if entries and not event.has_ended:
        unpaid = reservations.of_event(event).filter(user__in=list(entries))
        found += unpaid.values_list("user", "status")
    if entries and situation.gives_items(event):
        won = Item.objects.filter(entry__event=event, entry__user__in=list(entries))
        rows = won.values_list("entry__user", "pk", "place", "handed_over_at", "owed_back")
        found += [(user, item) for user, *item in rows]
    if event.status == Event.Status.RUNNING and any(
        one.to == "pool" for one in structure.extras(event)
    ):
        found += _prizes_so_far(event, entries)
    unplaced = {row[1]: user for user, row in entries.items() if row[2] is None}
    if unplaced and not event.has_ended:
        found += _add_ons(list(unplaced))
        if event.status in (Event.Status.CLOSED, Event.Status.RUNNING) or outlook.concerns(event):
            found += [(unplaced[pk], how) for pk, how in _standings(event, list(unplaced)).items()]
    return found


def _prizes_so_far(event: Event, entries: dict[int, list[Any]]) -> list[tuple[int, Any]]:
    """Extras that are sold for the pool in a later round add to the prizes of those who are out."""
    placed = [user for user, row in entries.items() if 0 < (row[2] or 0) <= prizes.MAX_PAID_PLACES]
    due = prize_pool.prizes_due(event) if placed else {}
    return [(user, due.get(user)) for user in placed]


def _standings(event: Event, entrants: list[int]) -> dict[int, Any]:
    judge = event.judge()
    rounds = {one.pk: _stamp([one.status, one.starts_at, one.title]) for one in judge.layout.rounds}
    held = {one.pk: _drawn_so_far(one) for one in judge.layout.draws}
    found, all_facts = {}, player_facts.by_id(entrants)
    outlooks = outlook.of_entrants(event, judge, all_facts)
    for pk, facts in all_facts.items():
        verdict = judge.verdict(facts)
        found[pk] = [tuple(facts), verdict.standing.value, verdict.tickets, outlooks.get(pk)]
        if verdict.standing in STILL_IN:
            found[pk] += [event.paused_at, verdict.round and rounds[verdict.round.pk]]
        if draw := verdict.draw:
            found[pk] += [draw.pk, draw.due_at, draw.held_at, facts.number in held[draw.pk]]
    return found


def _drawn_so_far(draw: Draw) -> set[int]:
    if not draw.round.awaits_players:
        return set()
    return {ticket.id for ticket in draws.winners(draw)[: proofs.tickets_shown(draw)]}


def _stamp(facts: list[Any]) -> str:
    return hashlib.blake2b(repr(facts).encode(), digest_size=6).hexdigest()
