"""Who each listed person is to an event, and whether they can enter. Nothing here writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import F, Q, TextField, Value
from django.db.models.functions import Replace

from accounts import addresses, walk_ins
from accounts.eligibility import age_on
from accounts.models import FormerAddress, User
from core import bulk, clock, rows
from core.errors import NotAllowedError
from tournaments.entries import applicants, entering, waitlist
from tournaments.entries.applicants import Applicant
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
    draft: User  # the account to make, if they turn out to have none
    user: User | None = None
    entry: Entry | None = None
    repeats: Person | None = None  # an earlier row
    has_namesake: bool = False
    objection: str = ""
    objection_field: str = "name"

    def __post_init__(self) -> None:
        self.identity = _identity(self.draft)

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


def _identity(user: User) -> Identity:
    return user.name_key.translate(_STRAIGHTENED), user.born


def listed(people: Sequence[Person]) -> list[Candidate]:
    """All that needs no database, so that it is done before the event is locked."""
    drafts = walk_ins.drafts([person.details for person in people])
    candidates = [Candidate(*pair) for pair in zip(people, drafts, strict=True)]
    _mark_repeats(candidates)
    return candidates


def match(event: Event, candidates: list[Candidate], by: User | None) -> list[Candidate]:
    """By address; without one, by name and date of birth among this event's entries."""
    distinct = [one for one in candidates if not one.repeats]
    _find_entries(event, distinct)
    _check_all(event, [one for one in distinct if one.is_new], by)
    return candidates


def chosen(event: Event, user: User, by: User) -> Candidate:
    """Somebody whom the desk has picked out, so that there is nothing to match."""
    entry = event.entries.filter(user=user).first()
    candidate = Candidate(Person(user.name, user.email, user.born), user, user, entry)
    if candidate.is_new:
        _check_all(event, [candidate], by)
    return candidate


def _mark_repeats(candidates: list[Candidate]) -> None:
    seen: dict[str | Identity, Candidate] = {}
    # Rows with an address come first, so that the fuller of two rows is the one that counts.
    for candidate in sorted(candidates, key=lambda one: one.person.email is None):
        key = candidate.person.email or candidate.identity
        if (earlier := seen.get(key)) is None:
            seen.setdefault(candidate.identity, candidate)
            seen[key] = candidate
            continue
        candidate.repeats = earlier.person
        if earlier.identity != candidate.identity:
            candidate.objection_field = "email"
            candidate.objection = (
                f"Row {earlier.person.row} has this address with another name or date of birth. "
                "Give each person their own address, or leave it empty."
            )


def _related_entries(
    event: Event, candidates: list[Candidate], accounts: list[User]
) -> list[Entry]:
    """Those of these accounts or under these names, so that a large field is never loaded."""
    key: Any = F("user__name_key")
    for curly, straight in _STRAIGHTENED.items():
        key = Replace(key, Value(chr(curly)), Value(chr(straight)), output_field=TextField())
    names = {one.identity[0] for one in candidates}
    related = Q(name__in=names) | Q(user__in=[user.pk for user in accounts])
    entries = rows.by_key(Entry, bulk.keys(event.entries.alias(name=key).filter(related)))
    users = {user.pk: user for user in accounts}
    users |= rows.by_key(
        User, [one.user_id for one in entries.values() if one.user_id not in users]
    )
    for entry in entries.values():
        entry.event, entry.user = event, users[entry.user_id]
    return list(entries.values())


def _find_entries(event: Event, candidates: list[Candidate]) -> None:
    emails = [one.person.email for one in candidates if one.person.email]
    found = rows.load(User, f"email IN ({rows.marks(emails)})", *emails)
    accounts = {user.email: user for user in found}
    known = _related_entries(event, candidates, found)
    # Those who are entered come last, and so win over a namesake who has left.
    ordered = sorted(known, key=lambda entry: entry.status == Entry.Status.ENTERED)
    by_user = {entry.user_id: entry for entry in ordered}
    by_identity = {_identity(entry.user): entry for entry in ordered}
    without_address = {key: entry for key, entry in by_identity.items() if not entry.user.email}
    taken = {key[0] for key, entry in by_identity.items() if entry.status == Entry.Status.ENTERED}
    for candidate in candidates:
        person, identity = candidate.person, candidate.identity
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


def _check_all(event: Event, candidates: list[Candidate], by: User | None) -> None:
    accounts = {one.user: one for one in applicants.of([c.user for c in candidates if c.user])}
    unknown = [one.person.email for one in candidates if one.person.email and not one.user]
    # Rare, so most lists are spared a digest of each address.
    any_excluded = FormerAddress.objects.filter(user__excluded_until__gt=clock.now()).exists()
    former_owners = addresses.former_owners(unknown if any_excluded else [])
    for candidate in candidates:
        _check(event, candidate, accounts[candidate.user] if candidate.user else None, by)
        if addresses.excluded_until(former_owners.get(candidate.person.email or "", [])):
            candidate.objection, candidate.objection_field = ACCOUNT_CANNOT_ENTER, "email"


def _check(event: Event, candidate: Candidate, account: Applicant | None, by: User | None) -> None:
    person, user, entry = candidate.person, candidate.user, candidate.entry
    field = "email" if person.email else "name"
    if person.born and age_on(terms.day(event), person.born) < event.min_age:
        field, objection = "born", f"Players must be {event.min_age} or older on the event's day."
    elif entry and entry.status == Entry.Status.REFUSED:
        objection = "The director has refused this entry."
    elif user and user.pk in (event.director_id, by and by.pk):
        objection = "Somebody who runs an event cannot play in it."
    else:
        objection = (
            ACCOUNT_CANNOT_ENTER if account and not _may_enter(event, account, entry) else ""
        )
    candidate.objection, candidate.objection_field = objection, field


def _may_enter(event: Event, account: Applicant, entry: Entry | None) -> bool:
    try:
        entering.check_eligible(event, account, entry)
        if account.has_a_limit:
            check_spending_limit(account.user, event.cost)
    except NotAllowedError:
        return False
    return True
