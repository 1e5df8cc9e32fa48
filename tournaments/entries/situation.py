"""Everything that a player is told about their own part in an event."""

from datetime import datetime
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet

from accounts.models import User
from bracket.rounds import whereabouts
from bracket.rounds.player_standing import Standing, Verdict
from bracket.rounds.whereabouts import State, Whereabouts
from core.prepared import first, prepared
from tables.models import Table
from tournaments.entries import waitlist
from tournaments.models import Entry, Event
from tournaments.money import add_ons, owing, prize_pool, prizes
from tournaments.running import timetable


class Situation(NamedTuple):
    event: Event
    entry: Entry
    verdict: Verdict | None = None  # while they are entered
    where: Whereabouts | None = None  # from when the field is fixed until the end

    @property
    def table(self) -> Table | None:
        """The online table at which they are wanted now."""
        return self.where.table if self.where and self.where.state is State.SEATED else None

    @property
    def has_forfeited(self) -> bool:
        """Or never got a seat. There is then more to tell them than that they are out."""
        if self.verdict is None or not self.event.has_begun:
            return False
        return bool(self.verdict.forfeit) or self.verdict.standing is Standing.NOT_CHECKED_IN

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
        if self.where is None or self.where.round is None or not self.event.has_begun:
            return self.event.starts_at
        return None if self.event.paused_at else self.where.round.starts_at

    @property
    def start_is_overdue(self) -> bool:
        """Most often in a room, where the director gives the start."""
        return timetable.has_come(self.event.starts_at)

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


def of_entry(event: Event, entry: Entry) -> Situation:
    if entry.status != Entry.Status.ENTERED:
        return Situation(event, entry)
    verdict = event.judge().of_entrant(entry.entrant_id)
    in_play = entry.entrant.bracket_id and not event.has_ended
    where = whereabouts.given(entry.entrant, verdict) if in_play else None
    return Situation(event, entry, verdict, where)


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
    out = one.where is not None and not one.where.still_in
    return one.table is None, out, one.next_at.timestamp() if one.next_at else 0
