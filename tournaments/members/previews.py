"""What merging two records would do, and what stands in its way. Nothing here writes."""

from copy import copy
from hashlib import sha256
from typing import NamedTuple

from accounts import duplicates
from accounts.eligibility import bar_in_words, is_excluded
from accounts.models import User
from accounts.standing import what_barring_does
from tournaments.models import Entry, Event, Season, WonSeat
from tournaments.money import owing
from tournaments.staff import roles
from wallet import ledger, spending
from wallet.money import format_money


class Move(NamedTuple):
    """One entry of the duplicate. A person has one in each event, so one of two stays behind."""

    entry: Entry
    own: Entry | None  # of the record that is kept, in the same event
    owed: owing.Owing

    @property
    def follows(self) -> bool:
        if self.own is None:
            return True
        return not self.own.prize and _worth(self.entry) > _worth(self.own)

    @property
    def left_behind(self) -> Entry | None:
        return self.own if self.follows else self.entry


def _worth(entry: Entry) -> tuple[int, ...]:
    is_in, is_refused = entry.status in Entry.ACTIVE, entry.status == Entry.Status.REFUSED
    return is_in, is_refused, _has_won_a_seat(entry), bool(entry.prize), -(entry.place or 10**9)


def _has_won_a_seat(entry: Entry) -> bool:
    return entry.won_seats.filter(overturned=False).exists()


class Preview(NamedTuple):
    kept: User
    duplicate: User
    merged: User  # as `kept` would be, and never to be saved
    moves: list[Move]
    effects: list[str]
    objections: list[str]

    @property
    def seal(self) -> str:
        """Changes with anything that the preview shows."""
        people = [
            (one.pk, one.name, one.legal_name, *(getattr(one, name) for name in duplicates.DETAILS))
            for one in (self.kept, self.duplicate)
        ]
        moves = [
            (one.entry.pk, one.entry.status, one.entry.prize, one.follows, one.owed)
            for one in self.moves
        ]
        return sha256(repr((people, moves, self.effects)).encode()).hexdigest()[:32]


def of(kept: User, duplicate: User, by: User) -> Preview:
    if objection := duplicates.objection(kept, duplicate, by) or _beyond(by, duplicate):
        return Preview(kept, duplicate, kept, [], [], [objection])
    merged = copy(kept)
    for name, value in duplicates.combined(kept, duplicate).items():
        setattr(merged, name, value)
    entries = duplicate.entries.select_related("event", "user", "entrant").order_by("event")
    shared = kept.entries.filter(event__in=entries.values("event")).select_related("event")
    own = {entry.event_id: entry for entry in shared}
    moves = [Move(entry, own.get(entry.event_id), owing.of(entry)) for entry in entries]
    effects = [*_money(duplicate, moves), *_standing(kept, duplicate), *_lost(kept, duplicate)]
    effects += [
        f"Their points in {one} are counted together."
        + " It has ended, so this may change who has a seat in its final."
        * bool(one.ended_at and one.final_id)
        for one in seasons(moves)
    ]
    objections = [why for move in moves if (why := _objection(move, kept, by))]
    return Preview(kept, duplicate, merged, moves, effects, objections)


def seasons(moves: list[Move]) -> list[Season]:
    slugs = {move.entry.event.season_id for move in moves} - {None}
    return list(Season.objects.filter(slug__in=slugs).order_by("pk"))


def _beyond(by: User, duplicate: User) -> str:
    limit = roles.limit_of(by)
    if limit is not None and duplicate.entries.exclude(event__in=limit).exists():
        return "The duplicate is in an event that your role does not include."
    return ""


def _objection(move: Move, kept: User, by: User) -> str:
    entry, own, event = move.entry, move.own, move.entry.event
    if event.chores or (event.status == Event.Status.CANCELLED and event.due_at):
        return f"{event} is in the middle of a step. Try again in a moment."
    if not move.follows and move.owed.payable_prize and event.dealing.has_desk:
        return f"Both have a prize in {event}. Pay out that of the duplicate first."
    if move.left_behind and _has_won_a_seat(move.left_behind):
        return f"Both have won in {event}, and one of them a seat, so they count as two people."
    if event.has_ended:
        return ""
    is_active = entry.status in Entry.ACTIVE
    statuses = [one.status for one in (entry, own) if one]
    active = sum(status in Entry.ACTIVE for status in statuses)
    if active == 2 or (active and Entry.Status.REFUSED in statuses):
        advice = "Merge them once it has ended" if event.has_begun else "Remove an entry first"
        return f"Both are on the list of {event}. {advice}."
    if is_active and event.director_id == kept.pk:
        return f"{kept.desk_name} directs {event}, and so cannot play in it."
    if is_active and event.has_begun and not event.dealing.has_desk:
        return f"{event} is being played online. Merge them once it has ended."
    if roles.plays_in(by, event):
        return f"You play in {event}, so somebody else must merge its players."
    return ""


def _money(duplicate: User, moves: list[Move]) -> list[str]:
    lines, balance = [], ledger.wallet_balance(duplicate)
    for move in moves:
        if (net := move.owed.net if move.entry.event.dealing.has_desk else move.owed.cash) > 0:
            lines.append(f"{format_money(net)} is still owed to them at {move.entry.event}.")
        elif net:
            lines.append(f"They still owe {format_money(-net)} at {move.entry.event}.")
    for seat in duplicate.won_seats.filter(status=WonSeat.Status.HELD).select_related("target"):
        lines.append(f"Their won seat in {seat.target or seat.slug} follows.")
    if balance:
        prizes = any(move.owed.kept for move in moves)
        counting = ", counting prizes that have not been handed over" * prizes
        lines.append(f"{format_money(balance)} moves from one wallet to the other{counting}.")
    return lines


def _standing(kept: User, duplicate: User) -> list[str]:
    lines = []
    if duplicate.banned_at:
        lines.append("The ban follows.")
    if is_excluded(duplicate):
        lines.append("The self-exclusion follows.")
    if spending.current_limit(duplicate):
        lines.append("The spending limit follows, with what was spent, unless theirs is tighter.")
    if bar_in_words(kept):
        lines.append("The record that stays cannot be entered, and that holds for both.")
    if bar_in_words(kept) or bar_in_words(duplicate):
        lines += [*what_barring_does(kept), *what_barring_does(duplicate)]
    return lines


def _lost(kept: User, duplicate: User) -> list[str]:
    lines = []
    if kept.born and duplicate.born and kept.born != duplicate.born:
        lines.append("Their dates of birth differ. Make sure that this is one person.")
    if kept.member_number and duplicate.member_number:
        lines.append(f"Card {duplicate.member_number} will no longer find anybody.")
    return lines
