"""Entering a list of people: all of them, or none."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from accounts.models import User
from core.errors import NotAllowedError
from tournaments.entries import entering, registering, waitlist
from tournaments.events import structure
from tournaments.imports import matching
from tournaments.imports.reading.people import Person
from tournaments.imports.reading.problems import BadListError, Problem
from tournaments.models import Event
from tournaments.running import timetable
from tournaments.running.locking import changing
from tournaments.staff import log
from wallet.money import format_money
from wallet.rules import DO_NOT_TAKE

# An import is one transaction, which on SQLite every table waits for.
MAX_ADDED_IN_ADMIN = 1_000


class Preview(NamedTuple):
    candidates: list[matching.Candidate]
    added: int
    cash: int

    @property
    def skipped(self) -> int:
        return len(self.candidates) - self.added


def closed_because(event: Event) -> str:
    """Why this event takes no import now, if it does not."""
    if event.has_begun and not timetable.is_on_sale(event):
        under_way = "has ended its sales" if structure.is_sold(event) else "has begun"
        return f"This event {'is over' if event.has_ended else under_way}, so nobody can enter."
    if event.dealing.has_desk:
        return ""
    if event.cost:
        return "Players pay for an online event from their own wallets, so it takes no import."
    return "" if entering.takes_entries(event) else "Registration is not open."


def preview(
    event: Event, people: Sequence[Person], labels: Mapping[str, str], by: User | None
) -> Preview:
    """What an import would do now. Raises BadListError or NotAllowedError if it would fail."""
    return _checked(event, matching.listed(people), labels, by)


def _checked(
    event: Event, candidates: list[matching.Candidate], labels: Mapping[str, str], by: User | None
) -> Preview:
    if reason := closed_because(event):
        raise NotAllowedError(reason)
    matching.match(event, candidates, by)
    problems = [
        Problem(one.objection, one.person.row, labels[one.objection_field])
        for one in candidates
        if one.objection
    ]
    needed = sum(one.needs_a_seat for one in candidates)
    if needed > (free := waitlist.free_seats(event, up_to=needed)):
        cause = f"Seats needed: {needed:,}. Seats free: {free:,}."
        problems.append(Problem(f"{cause} Shorten the list, or raise the event's capacity."))
    added = sum(one.is_new for one in candidates)
    if by and added > MAX_ADDED_IN_ADMIN:
        cause = f"This would add {added:,} people, and admin adds {MAX_ADDED_IN_ADMIN:,} at a time."
        problems.append(Problem(f"{cause} Split the file, or run manage.py import_entrants."))
    if problems:
        raise BadListError(*problems)
    return Preview(candidates, added, added * event.cost)


def enter_all(
    event_id: int,
    people: Sequence[Person],
    labels: Mapping[str, str],
    *,
    by: User | None,
    token: UUID | None = None,
    agreed: tuple[int, int] | None = None,
) -> Preview:
    """`agreed` is the count and the cash that its preview showed."""
    candidates = matching.listed(people)
    with changing(event_id) as event:
        if token:
            log.check_not_done(token, "imported", DO_NOT_TAKE if event.cost else "")
        done = _checked(event, candidates, labels, by)
        if agreed not in (None, (done.added, done.cash)):
            raise NotAllowedError("The event has changed since the preview. Check it again.")
        cashier = by or event.director
        if done.cash and cashier is None:  # Without one, wallets would be charged.
            raise NotAllowedError("Name the event's director, who answers for the cash.")
        if done.added:
            registering.admit(event, [one for one in done.candidates if one.is_new], cashier)
            detail = f"Added {done.added}, with {format_money(done.cash)} paid in cash."
            detail += "" if by else " Run from the shell."
            log.record(event, by, "Imported entrants", detail=detail, token=token)
    return done
