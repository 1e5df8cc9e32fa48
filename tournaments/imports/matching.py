"""Who each listed person is to an event, and whether they can enter. Nothing here writes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db.models import F, Q, TextField, Value
from django.db.models.functions import Replace

from accounts import addresses, walk_ins
from accounts.barred_guests import Watchlist
from accounts.eligibility import age_on
from accounts.models import FormerAddress, User
from core import bulk, clock, rows
from core.errors import NotAllowedError
from tournaments.entries import applicants, entering, waitlist
from tournaments.entries.applicants import Applicant
from tournaments.events import terms
from tournaments.imports.reading.people import STRAIGHTENED, Person, same_name_key
from tournaments.models import Entry, Event
from tournaments.money import tenders
from wallet.spending import check_spending_limit

# The reason may be a ban, a self-exclusion, an age or a limit, which are its owner's business.
ACCOUNT_CANNOT_ENTER = (
    "The account with this address cannot be entered. Its owner can sign in to see why."
)

PERSON_CANNOT_ENTER = "The person with this member number cannot be entered."

Identity = tuple[str, date | None]


@dataclass
class Candidate:
    person: Person
    draft: User  # the account to make, if they turn out to have none
    user: User | None = None
    entry: Entry | None = None
    session: int | None = None
    tender: str = ""
    notes: list[str] = field(default_factory=list)
    has_namesake: bool = False
    objection: str = ""
    objection_field: str = "name"

    def __post_init__(self) -> None:
        self.identity = same_name_key(self.draft.desk_name), self.draft.born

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
        return not (self.is_entered or self.person.repeats)

    @property
    def needs_a_seat(self) -> bool:
        return self.is_new and not (self.entry and waitlist.holds_an_offer(self.entry))


def listed(people: Sequence[Person]) -> list[Candidate]:
    """All that needs no database, so that it is done before the event is locked."""
    drafts = walk_ins.drafts([person.details for person in people])
    pairs = zip(people, drafts, strict=True)
    return [Candidate(person, draft, tender=person.tender) for person, draft in pairs]


def match(event: Event, candidates: list[Candidate], by: User | None) -> list[Candidate]:
    """By address or member number; without them, by name and date of birth in this event."""
    distinct = [one for one in candidates if not one.person.repeats]
    _find_entries(event, distinct, _find_accounts(distinct))
    _check_all(event, [one for one in distinct if one.is_new and not one.objection], by)
    return candidates


def chosen(event: Event, user: User, by: User) -> Candidate:
    """Somebody whom the desk has picked out, so that there is nothing to match."""
    entry = event.entries.filter(user=user).first()
    candidate = Candidate(Person(user.name, user.email, user.born), user, user, entry)
    if candidate.is_new:
        _check_all(event, [candidate], by)
    return candidate


def _related_entries(
    event: Event, candidates: list[Candidate], accounts: list[User]
) -> list[Entry]:
    """Those of these accounts or under these names, so that a large field is never loaded."""
    key: Any = F("user__name_key")
    for curly, straight in STRAIGHTENED.items():
        key = Replace(key, Value(chr(curly)), Value(chr(straight)), output_field=TextField())
    names = {one.identity[0] for one in candidates}
    related = Q(name__in=names) | Q(user__in=[user.pk for user in accounts])
    related |= Q(user__desk_key__in={one.draft.desk_key for one in candidates})
    current = event.entries.filter(user__merged_into=None).alias(name=key)
    entries = rows.by_key(Entry, bulk.keys(current.filter(related)))
    users = {user.pk: user for user in accounts}
    users |= rows.by_key(
        User, [one.user_id for one in entries.values() if one.user_id not in users]
    )
    for entry in entries.values():
        entry.event, entry.user = event, users[entry.user_id]
    return list(entries.values())


def _accounts_by(detail: str, candidates: list[Candidate]) -> dict[str | None, User]:
    keys = [key for one in candidates if (key := getattr(one.person, detail))]
    found = rows.load(User, f"{detail} IN ({rows.marks(keys)})", *keys) if keys else []
    return {getattr(user, detail): user for user in found}


def _find_accounts(candidates: list[Candidate]) -> list[User]:
    by_address, by_number = (_accounts_by(one, candidates) for one in ("email", "member_number"))
    first_rows: dict[User, int | None] = {}
    for one in candidates:
        addressee, member = (
            by_address.get(one.person.email),
            by_number.get(one.person.member_number),
        )
        one.user = addressee or member
        if addressee and member and addressee != member:
            one.objection = "This member number is one person’s, and the address is another’s."
            one.objection_field = "member_number"
        elif one.user in first_rows:  # One row has their address, and another their number.
            one.person = one.person._replace(repeats=first_rows[one.user])
            one.user = None
        elif one.user:
            first_rows[one.user] = one.person.row
            if member and not addressee and member.desk_key != one.draft.desk_key:
                one.notes.append(f"This member number is {member.desk_name}’s, who is entered.")
    return list(first_rows)


def _identities(user: User) -> set[Identity]:
    return {(same_name_key(name), user.born) for name in (user.name, user.desk_name)}


def _may_be(person: Person, entry: Entry) -> bool:
    """Whether an entrant of their name may be them, first listed without an address or number."""
    user = entry.user
    if person.member_number and user.member_number:
        return False
    return not person.email or not (user.email or entry.status == Entry.Status.WITHDRAWN)


def _find_entries(event: Event, candidates: list[Candidate], accounts: list[User]) -> None:
    """Each entry answers for one row, so that two people of one name stay two."""
    known = _related_entries(event, candidates, accounts)
    by_user = {entry.user_id: entry for entry in known}
    for one in candidates:
        one.entry = by_user.get(one.user.pk) if one.user else None
    claimed = {
        one.entry.pk
        for one in candidates
        if one.entry and one.identity in _identities(one.entry.user)
    }
    namesakes: dict[Identity, list[Entry]] = defaultdict(list)
    # Those who are entered come first, and so win over a namesake who has left.
    for entry in sorted(known, key=lambda one: (one.status != Entry.Status.ENTERED, one.position)):
        for identity in _identities(entry.user):
            namesakes[identity].append(entry)
    taken = {
        key[0] for key, [entry, *_] in namesakes.items() if entry.status == Entry.Status.ENTERED
    }
    # Rows with an address or a number choose first, since fewer entries can be theirs.
    for one in sorted(candidates, key=lambda c: not (c.person.email or c.person.member_number)):
        if one.entry is None and not one.person.repeats:
            free = (entry for entry in namesakes[one.identity] if entry.pk not in claimed)
            if found := next((entry for entry in free if _may_be(one.person, entry)), None):
                if one.user:  # The number stays with the account that has it.
                    one.person = one.person._replace(member_number=None)
                one.entry, one.user = found, found.user
                claimed.add(found.pk)
    for one in candidates:
        one.has_namesake = one.is_new and one.identity[0] in taken
        taken.add(one.identity[0])


def _check_all(event: Event, candidates: list[Candidate], by: User | None) -> None:
    accounts = {one.user: one for one in applicants.of([c.user for c in candidates if c.user])}
    unknown = [one.person.email for one in candidates if one.person.email and not one.user]
    # Rare, so most lists are spared a digest of each address.
    any_excluded = FormerAddress.objects.filter(user__excluded_until__gt=clock.now()).exists()
    former_owners = addresses.former_owners(unknown if any_excluded else [])
    watchlist = Watchlist([one.draft for one in candidates if not one.user])
    for candidate in candidates:
        _check(event, candidate, accounts[candidate.user] if candidate.user else None, by)
        if not (candidate.user or candidate.objection):
            why = watchlist.objection(candidate.draft, id_checked=candidate.person.id_checked)
            candidate.objection, candidate.objection_field = why, "name"
        if addresses.excluded_until(former_owners.get(candidate.person.email or "", [])):
            candidate.objection, candidate.objection_field = ACCOUNT_CANNOT_ENTER, "email"


def _check(event: Event, candidate: Candidate, account: Applicant | None, by: User | None) -> None:
    person, user, entry = candidate.person, candidate.user, candidate.entry
    detail = "email" if person.email else "member_number" if person.member_number else "name"
    if person.born and age_on(terms.day(event), person.born) < event.min_age:
        detail, objection = "born", f"Players must be {event.min_age} or older on the event's day."
    elif entry and entry.status == Entry.Status.REFUSED:
        objection = "The director has refused this entry."
    elif user and user.pk in (event.director_id, by and by.pk):
        objection = "Somebody who runs an event cannot play in it."
    elif account and not _may_enter(event, account, candidate):
        objection = PERSON_CANNOT_ENTER if detail == "member_number" else ACCOUNT_CANNOT_ENTER
    else:
        objection = ""
    candidate.objection, candidate.objection_field = objection, detail


def _may_enter(event: Event, account: Applicant, candidate: Candidate) -> bool:
    try:
        entering.check_eligible(event, account, candidate.entry)
        if account.has_a_limit and candidate.tender not in tenders.GIVEN:
            check_spending_limit(account.user, event.cost)
    except NotAllowedError:
        return False
    return True
