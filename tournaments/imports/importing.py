"""Entering a list of people: all of them, or none."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

from accounts.models import User
from core.errors import NotAllowedError
from tournaments.entries import entering, registering, waitlist
from tournaments.events import structure
from tournaments.imports import matching, regulars, sessions
from tournaments.imports.reading.people import Person
from tournaments.imports.reading.problems import BadListError, Problem
from tournaments.models import Event
from tournaments.money import tenders, won_seats
from tournaments.money.tenders import Tender
from tournaments.running import timetable
from tournaments.running.locking import changing
from tournaments.staff import log
from wallet.money import format_money
from wallet.rules import DO_NOT_TAKE

# An import is one transaction, which on SQLite every table waits for.
MAX_ADDED_IN_ADMIN = 1_000


# What a list can say, and the words for a total.
TENDERS = {
    Tender.CASH.value: "paid in cash",
    Tender.CARD.value: "paid by card",
    Tender.COMP.value: "complimentary",
    Tender.UNPAID.value: "to pay at the door",
}


WORDS = TENDERS | {Tender.SEAT.value: "paid by a won seat"}


class Total(NamedTuple):
    words: str
    people: int
    amount: int


class Preview(NamedTuple):
    candidates: list[matching.Candidate]
    totals: dict[str, Total]  # by tender. None in a free event
    notes: list[Problem]
    problems: list[Problem]  # With any, nobody is entered.

    @property
    def added(self) -> int:
        return sum(one.is_new for one in self.candidates)

    @property
    def skipped(self) -> int:
        return len(self.candidates) - self.added

    @property
    def needs_a_reason(self) -> bool:
        return Tender.COMP in self.totals

    @property
    def money(self) -> str:
        return ", ".join(f"{format_money(one.amount)} {one.words}" for one in self.totals.values())

    @property
    def stamp(self) -> str:
        """Changes with anything that confirming would store."""
        new = [(one.person, one.session, one.tender) for one in self.candidates if one.is_new]
        return sha256(repr((new, self.totals)).encode()).hexdigest()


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
    event: Event,
    people: Sequence[Person],
    labels: Mapping[str, str],
    by: User | None,
    tender: str = "",
) -> Preview:
    """What an import would do now. `tender` is for those of whom the list does not say."""
    return _checked(event, matching.listed(people), labels, by, tender)


def _checked(
    event: Event,
    candidates: list[matching.Candidate],
    labels: Mapping[str, str],
    by: User | None,
    tender: str,
) -> Preview:
    if reason := closed_because(event):
        raise NotAllowedError(reason)
    for one in candidates:
        one.tender = (one.tender or tender or Tender.CASH.value) if event.cost else ""
    matching.match(event, candidates, by)
    _use_won_seats(event, candidates)
    notes = [Problem(note) for note in sessions.assign(event, candidates)]
    notes += [Problem(note, one.person.row) for one in candidates for note in one.notes]
    problems = [
        Problem(one.objection, one.person.row, labels.get(one.objection_field, ""))
        for one in candidates
        if one.objection
    ]
    problems += _lack_of_room(event, candidates, by)
    return Preview(candidates, _totals(event, candidates), notes, problems)


def _use_won_seats(event: Event, candidates: list[matching.Candidate]) -> None:
    """A seat pays for its holder's entry, whatever the list says."""
    known = {one.user.pk: one for one in candidates if one.user and one.is_new and one.tender}
    for user_id in won_seats.held_by(event, list(known)):
        one = known[user_id]
        if one.person.tender in tenders.AT_THE_DESK:
            one.notes.append("They hold a won seat, which pays. Give back anything that they paid.")
        one.tender = Tender.SEAT.value


def _lack_of_room(
    event: Event, candidates: list[matching.Candidate], by: User | None
) -> Iterator[Problem]:
    needed = sum(one.needs_a_seat for one in candidates)
    if needed > (free := waitlist.free_seats(event, up_to=needed)):
        cause = f"Seats needed: {needed:,}. Seats free: {free:,}."
        yield Problem(f"{cause} Leave rows out, or raise the event's capacity.")
    added = sum(one.is_new for one in candidates)
    if by and added > MAX_ADDED_IN_ADMIN:
        cause = f"This would add {added:,} people, and admin adds {MAX_ADDED_IN_ADMIN:,} at a time."
        yield Problem(f"{cause} Split the file, or run manage.py import_entrants.")


def _totals(event: Event, candidates: list[matching.Candidate]) -> dict[str, Total]:
    counts = Counter(one.tender for one in candidates if one.is_new)
    price = structure.Price(event.buy_in, event.fee)
    return {
        tender: Total(words, count, count * sum(tenders.price_with(tender, price)))
        for tender, words in WORDS.items()
        if (count := counts[tender])
    }


def enter_all(
    event_id: int,
    people: Sequence[Person],
    labels: Mapping[str, str],
    *,
    by: User | None,
    tender: str = "",
    token: UUID | None = None,
    agreed: str | None = None,
    reason: str = "",
) -> Preview:
    """`agreed` is the stamp of the preview that was confirmed. `reason` is for any free seats."""
    candidates = matching.listed(people)
    with changing(event_id) as event:
        if token:
            log.check_not_done(token, "imported", DO_NOT_TAKE if event.cost else "")
        done = _checked(event, candidates, labels, by, tender)
        if done.problems:
            raise BadListError(*done.problems)
        if agreed not in (None, done.stamp):
            raise NotAllowedError(
                "Your choices or the event have changed since the preview. Check it again."
            )
        if done.needs_a_reason and not reason.strip():
            raise NotAllowedError("Say why the complimentary entries are given.")
        reason = log.clean_reason(reason) if done.needs_a_reason else ""
        cashier = by or event.director
        if done.totals and cashier is None:  # Without one, wallets would be charged.
            raise NotAllowedError("Name the event's director, who answers for the cash.")
        regulars.fill_in(candidates)
        if done.added:
            # Those who asked for a session come first, so that nobody else takes its seats.
            new = [one for one in candidates if one.is_new]
            new.sort(key=lambda one: (one.session is None, one.session or 0))
            registering.admit(event, new, cashier)
            detail = f"Added {done.added}{f', with {done.money}' if done.totals else ''}."
            detail += "" if by else " Run from the shell."
            log.record(event, by, "Imported entrants", detail=detail, reason=reason, token=token)
    return done
