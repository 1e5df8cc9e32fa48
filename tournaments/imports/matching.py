"""Who each listed person is to an event, and whether they can enter. Nothing here writes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import Q

from accounts import addresses
from accounts.eligibility import age_on
from accounts.models import FormerAddress, User
from accounts.names import name_key
from core import clock
from core.errors import NotAllowedError
from tournaments.entries import entering, waitlist
from tournaments.events import terms
from tournaments.imports.reading.people import Person
from tournaments.models import Entry, Event
from wallet.spending import check_spending_limit

# The reason may be a ban, a self-exclusion, an age or a limit, which are its owner's business.
ACCOUNT_CANNOT_ENTER = (
    "The account with this address cannot be entered. Its owner can sign in to see why."
)

# Word processors and phones change these as one types.
_STRAIGHTENED = str.maketrans("‘’“”‐–—", "''\"\"---")

Identity = tuple[str, date | None]


@dataclass
class Candidate:
    person: Person
    user: User | None = None
    entry: Entry | None = None
    repeats: Person | None = None  # an earlier row
    has_namesake: bool = False
    objection: str = ""
    objection_field: str = "name"

    @property
    def is_entered(self) -> bool:
        return self.entry is not None and self.entry.status == Entry.Status.ENTERED

    @property
    def listed_as(self) -> str:
        """Their account's name, if that differs. Only once entered: a preview unmasks nobody."""
        name = self.user.name if self.user and self.is_entered else ""
        return "" if name == self.person.name else name

    @property
    def is_new(self) -> bool:
        return not (self.is_entered or self.repeats)

    @property
    def needs_a_seat(self) -> bool:
        return self.is_new and not (self.entry and waitlist.holds_an_offer(self.entry))


def _identity(person: Person | User) -> Identity:
    return name_key(person.name).translate(_STRAIGHTENED), person.born


def match(event: Event, people: Sequence[Person], by: User | None) -> list[Candidate]:
    """By address; without one, by name and date of birth among this event's entries."""
    candidates = [Candidate(person) for person in people]
    _mark_repeats(candidates)
    distinct = [one for one in candidates if not one.repeats]
    _find_entries(event, distinct)
    # Rare, so most lists are spared a query for each address.
    any_excluded = FormerAddress.objects.filter(user__excluded_until__gt=clock.now()).exists()
    for candidate in distinct:
        if candidate.is_new:
            _check(event, candidate, by)
            email = None if candidate.user else candidate.person.email
            if any_excluded and email and addresses.excluded_until(addresses.former_owners(email)):
                candidate.objection, candidate.objection_field = ACCOUNT_CANNOT_ENTER, "email"
    return candidates


def _mark_repeats(candidates: list[Candidate]) -> None:
    seen: dict[str | Identity, Person] = {}
    # Rows with an address come first, so that the fuller of two rows is the one that counts.
    for candidate in sorted(candidates, key=lambda one: one.person.email is None):
        person = candidate.person
        earlier = candidate.repeats = seen.get(person.email or _identity(person))
        if earlier is None:
            seen.setdefault(_identity(person), person)
            seen[person.email or _identity(person)] = person
        elif _identity(earlier) != _identity(person):
            candidate.objection_field = "email"
            candidate.objection = (
                f"Row {earlier.row} has this address with another name or date of birth. "
                "Give each person their own address, or leave it empty."
            )


def _find_entries(event: Event, candidates: list[Candidate]) -> None:
    emails = [one.person.email for one in candidates if one.person.email]
    accounts = User.objects.in_bulk(emails, field_name="email")
    known = event.entries.select_related("user")
    if len(candidates) == 1:  # A walk-in must not wait for a large field to load.
        word = max(re.split(r"\W", _identity(candidates[0].person)[0]), key=len)
        known = known.filter(Q(user__name_key__contains=word) | Q(user__email__in=emails))
    # Those who are entered come last, and so win over a namesake who has left.
    ordered = sorted(known, key=lambda entry: entry.status == Entry.Status.ENTERED)
    by_user = {entry.user_id: entry for entry in ordered}
    by_identity = {_identity(entry.user): entry for entry in ordered}
    without_address = {key: entry for key, entry in by_identity.items() if not entry.user.email}
    taken = {key[0] for key, entry in by_identity.items() if entry.status == Entry.Status.ENTERED}
    for candidate in candidates:
        person, identity = candidate.person, _identity(candidate.person)
        account = accounts.get(person.email) if person.email else None
        entry = by_user.get(account.pk) if account else None
        if entry is None and person.email:
            # Somebody first listed without an address, unless that entry is over and done with.
            entry = without_address.pop(identity, None)
            entry = entry if entry and entry.status != Entry.Status.WITHDRAWN else None
        elif entry is None:
            entry = by_identity.get(identity)
        candidate.entry, candidate.user = entry, entry.user if entry else account
        candidate.has_namesake = candidate.is_new and identity[0] in taken
        taken.add(identity[0])


def _check(event: Event, candidate: Candidate, by: User | None) -> None:
    person, user, entry = candidate.person, candidate.user, candidate.entry
    field = "email" if person.email else "name"
    if person.born and age_on(terms.day(event), person.born) < event.min_age:
        field, objection = "born", f"Players must be {event.min_age} or older on the event's day."
    elif entry and entry.status == Entry.Status.REFUSED:
        objection = "The director has refused this entry."
    elif user and user.pk in (event.director_id, by and by.pk):
        objection = "Somebody who runs an event cannot play in it."
    else:
        objection = "" if _account_may_enter(event, candidate) else ACCOUNT_CANNOT_ENTER
    candidate.objection, candidate.objection_field = objection, field


def _account_may_enter(event: Event, candidate: Candidate) -> bool:
    if candidate.user is None:
        return True
    try:
        entering.check_eligible(event, candidate.user, candidate.entry)
        check_spending_limit(candidate.user, event.cost)
    except NotAllowedError:
        return False
    return True
