"""Everything that a player is told about their own part in an event."""

from datetime import datetime
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet

from accounts.models import User
from bracket.rounds import player_facts, whereabouts
from bracket.rounds.player_standing import Standing, Verdict
from bracket.rounds.whereabouts import State, Whereabouts
from core.prepared import first, prepared
from tables.models import Table
from tournaments.entries import entering, outlook, waitlist
from tournaments.entries.outlook import Outlook
from tournaments.events import structure, terms
from tournaments.models import Entry, Event, Item
from tournaments.money import add_ons, owing, prize_pool, prizes
from tournaments.running import timetable
from wallet import ledger


class Situation(NamedTuple):
    event: Event
    entry: Entry
    verdict: Verdict | None = None  # while they are entered
    where: Whereabouts | None = None  # from when the field is fixed until the end
    outlook: Outlook = Outlook()

    @property
    def table(self) -> Table | None:
        """The online table at which they are wanted now."""
        return self.where.table if self.where and self.where.state is State.SEATED else None

    @property
    def has_forfeited(self) -> bool:
        """Or never got a seat. There is then more to tell them than that they are out."""
        if self.verdict is None or not self.event.has_begun or self.outlook.waiting:
            return False
        had_no_seat = self.verdict.standing is Standing.NOT_CHECKED_IN and not self.has_missed
        return bool(self.verdict.forfeit) or had_no_seat

    @property
    def has_missed(self) -> bool:
        """Their session went ahead without them, and so without a seat for them (E3)."""
        if self.verdict is None or self.outlook.waiting or not structure.is_sold(self.event):
            return False
        return self.verdict.standing in (Standing.MISSED, Standing.NOT_CHECKED_IN)

    @property
    def is_out(self) -> bool:
        """Somebody who has yet to check in for a later session is not."""
        return self.where is not None and self.where.state is State.OUT and not self.outlook.waiting

    @property
    def may_withdraw(self) -> bool:
        waiting = self.outlook.waiting
        return waiting.may_withdraw if waiting else entering.registration_is_open(self.event)

    @property
    def result_is_coming(self) -> bool:
        """Their table has ended, and the event has yet to take in its result."""
        table = self.where.table if self.where and self.where.state is State.LEFT_TABLE else None
        return table is not None and not table.is_open

    @property
    def next_at(self) -> datetime | None:
        """When they must next be somewhere."""
        if self.entry.status == Entry.Status.OFFERED:
            return self.entry.offer_expires_at
        if waiting := self.outlook.waiting:
            return waiting.starts_at or self.event.starts_at
        if self.where is None or self.where.round is None or not self.event.has_begun:
            return self.event.starts_at
        return None if self.event.paused_at else self.where.round.starts_at

    @property
    def start_is_overdue(self) -> bool:
        """Most often in a room, where the director gives the start."""
        return timetable.has_come(self.event.starts_at)

    @property
    def can_pay_now(self) -> bool:
        """For a seat that is reserved."""
        return ledger.wallet_balance(self.entry.user) >= self.event.cost

    @property
    def place_in_line(self) -> int:
        return waitlist.place_in_line(self.entry)

    @property
    def on_offer(self) -> list[add_ons.Offer]:
        return add_ons.offers(self.event, self.entry, self.where)

    @property
    def owed(self) -> owing.Owing:
        """Before an online event begins nothing can be owed, so its busiest page need not ask."""
        may_be_owed = self.event.dealing.has_desk or self.event.has_begun
        return owing.of(self.entry) if may_be_owed else owing.Owing()

    @property
    def prize(self) -> int:
        """What they have won, or are sure to be paid when the event ends."""
        if self.event.has_ended:
            return int(self.entry.prize)
        if not 0 < (self.entry.place or 0) <= prizes.MAX_PAID_PLACES:
            return 0
        return prize_pool.prizes_due(self.event).get(self.entry.user_id, 0)

    @property
    def may_win_a_thing(self) -> bool:
        """Those who share a place learn only at the end which of them gets an item or a seat."""
        if self.event.top_score_item or not terms.has_things_to_win(self.event):
            return bool(self.event.top_score_item)
        from_theirs = prize_pool.paid_places(self.event)[(self.entry.place or 1) - 1 :]
        return self.entry.may_win and any(one.item or one.seat_in for one in from_theirs)

    @property
    def items_won(self) -> list[Item]:
        return list(self.entry.items.filter(owed_back=False)) if gives_items(self.event) else []

    @property
    def items_owed_back(self) -> list[Item]:
        return list(self.entry.items.filter(owed_back=True)) if gives_items(self.event) else []


def gives_items(event: Event) -> bool:
    return event.has_begun and bool(event.top_score_item or terms.has_things_to_win(event))


def of_entry(event: Event, entry: Entry) -> Situation:
    if entry.status != Entry.Status.ENTERED:
        return Situation(event, entry)
    judge, facts = event.judge(), player_facts.by_id([entry.entrant_id])
    verdict = judge.verdict(facts[entry.entrant_id])
    in_play = entry.entrant.bracket_id and not event.has_ended
    where = whereabouts.given(entry.entrant, verdict) if in_play else None
    more = outlook.of_entrants(event, judge, facts).get(entry.entrant_id, Outlook())
    return Situation(event, entry, verdict, where, more)


@prepared
def _entries(event_id: int, user_id: int) -> QuerySet[Entry]:
    return Entry.objects.filter(event=event_id, user=user_id).select_related("entrant")


@prepared
def _open_entries(user_id: int) -> QuerySet[Entry]:
    entries = Entry.objects.filter(user=user_id, status__in=Entry.ACTIVE, event__ended_at=None)
    return entries.select_related("event__bracket", "entrant")


def of_user(event: Event, user: User | AnonymousUser) -> Situation | None:
    entry = first(_entries(event.pk, user.pk)) if isinstance(user, User) else None
    if entry is None:
        return None
    entry.event = event
    return of_entry(event, entry)


def current(user: User | AnonymousUser) -> list[Situation]:
    """Their events that have not ended, the most pressing first."""
    if not isinstance(user, User):
        return []
    found = [of_entry(one.event, one) for one in _open_entries(user.pk)]
    return sorted(found, key=_urgency)


def _urgency(one: Situation) -> tuple[bool, bool, float]:
    out = one.where is not None and not (one.where.still_in or one.outlook.waiting)
    return one.table is None, out, one.next_at.timestamp() if one.next_at else 0
