"""An event's entries as the desk looks them up."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, prefetch_related_objects

from accounts import finding
from accounts.models import User
from blackjack.table.state import Exit
from bracket.models import Berth
from bracket.rounds import player_facts
from bracket.rounds.player_standing import Verdict
from core.errors import NotAllowedError
from tournaments.entries import slips
from tournaments.events import structure, terms
from tournaments.models import Attempt, Entry, Event, Item
from tournaments.money import add_ons, owing

Status = Entry.Status
_ENTERED = Q(status=Status.ENTERED)
_ITEMS = Item.objects.filter(entry=OuterRef("pk"))
_UNPAID = Attempt.objects.filter(entry=OuterRef("pk"), tender=Attempt.Tender.UNPAID)
_LATEST = Berth.objects.filter(
    entrant=OuterRef("entrant"), round__number=1, attempt=OuterRef("entrant__attempts")
)
# As `slips.Seat.missed`, once fixed sessions have begun.
_MISSED = Q(Exists(_LATEST.filter(out=Exit.NO_SHOW, came=False))) | Q(
    ~Exists(_LATEST), entrant__session=None, entrant__disqualified=False, entrant__withdrawn=False
)
GROUPS = {
    "entered": ("Entered", _ENTERED),
    "absent": ("Not checked in", _ENTERED & Q(entrant__checked_in=False)),
    "reserved": ("Not paid yet", _ENTERED & Q(Exists(_UNPAID))),
    "missed": ("Missed their session", _ENTERED & _MISSED),
    "winners": ("Prizes", _ENTERED & (Q(prize__gt=0) | Q(Exists(_ITEMS)))),
    "waiting": ("Waitlist", Q(status__in=[Status.WAITING, Status.OFFERED])),
    "left": ("Left", ~Q(status__in=Entry.ACTIVE)),
}


class Row(NamedTuple):
    entry: Entry
    offers: list[add_ons.Offer]
    verdict: Verdict
    owed: owing.Owing
    facts: player_facts.Facts
    seat: slips.Seat

    @property
    def is_removable(self) -> bool:
        """While the desk is open: somebody who has had no seat, and has missed none."""
        has_played = self.facts.round is not None
        return self.entry.status == Status.ENTERED and not (has_played or self.seat.missed)


def entered(event: Event, entry_id: int) -> Entry:
    entry = terms.entered(event).select_related("user").filter(pk=entry_id).first()
    if entry is None:
        raise NotAllowedError("That player is no longer entered.")
    return entry


def groups(event: Event) -> list[str]:
    may_miss = event.status == Event.Status.RUNNING and structure.fixed_sessions(event)
    return [name for name in GROUPS if name != "missed" or may_miss]


def counts(event: Event) -> dict[str, int]:
    return event.entries.aggregate(
        **{name: Count("pk", filter=GROUPS[name][1]) for name in groups(event)}
    )


def listed(event: Event, words: str = "") -> QuerySet[Entry]:
    """Of any status, each with what `rows` needs."""
    found = event.entries.select_related("user", "entrant__session", "entrant__card")
    if words := finding.clean_words(words):
        in_address = Q(*(Q(user__email__icontains=word) for word in words.split()))
        found = found.filter(finding.matches(words, "user__") | in_address)
    return found.prefetch_related("add_ons", "items")


def look_up(event: Event, words: str) -> QuerySet[Entry]:
    """For a sale. Just that number or name comes first, however many others contain it."""
    found = listed(event, words).filter(user__merged_into=None).alias(is_in=_ENTERED)
    closeness = finding.closeness(words, "user__")
    return found.order_by(closeness, "-is_in", "user__desk_key", "position")


def returning(event: Event, words: str) -> QuerySet[User]:
    """People whom the site knows, and this event does not."""
    others = finding.search(words).exclude(pk=event.director_id or 0)
    return others.exclude(pk__in=event.entries.values("user"))


def served_by(event: Event, token: UUID) -> int | None:
    """The id of the entry that the form with this token was for."""
    own = event.entries.filter(user__in=event.acts.filter(token=token).values("player"))
    return own.values_list("pk", flat=True).first()


def search(event: Event, group: str, words: str = "") -> QuerySet[Entry]:
    found = listed(event, words).filter(GROUPS[group][1])
    if group == "waiting":
        return found.order_by("position")
    by_place = [F("place").asc(nulls_last=True)] if event.status == Event.Status.FINISHED else []
    return found.order_by(*by_place, "user__desk_key", "position")


def rows(event: Event, entries: Sequence[Entry]) -> list[Row]:
    """For one page of `listed` entries."""
    if not entries:
        return []
    prefetch_related_objects(list(entries), "attempts")
    facts, judge = player_facts.by_id([entry.entrant_id for entry in entries]), event.judge()
    verdicts = {pk: judge.verdict(one) for pk, one in facts.items()}
    seats = slips.seats(event, [one.entrant for one in entries if one.status == Status.ENTERED])
    offers = _offers(event, entries, verdicts)
    owed = owing.by_user(event, [entry.user_id for entry in entries])
    return [
        Row(
            one,
            offers.get(one.pk, []),
            verdicts[one.entrant_id],
            owed.get(one.user_id, owing.Owing()),
            facts[one.entrant_id],
            seats.get(one.entrant_id, slips.Seat()),
        )
        for one in entries
    ]


def _offers(
    event: Event, entries: Sequence[Entry], verdicts: dict[int, Verdict]
) -> dict[int, list[add_ons.Offer]]:
    """Asked once for all who stand alike, since each answer reads the plan of the whole field."""
    playing = [entry for entry in entries if entry.status == Status.ENTERED]
    answers: dict[object, list[add_ons.Offer]] = {}
    offers = {}
    for entry in playing:
        bought = frozenset(
            (one.round_number, one.attempt, one.extra) for one in entry.add_ons.all()
        )
        alike = verdicts[entry.entrant_id], entry.entrant.attempts, entry.entrant.session_id, bought
        if alike not in answers:
            answers[alike] = add_ons.offers(event, entry)
        offers[entry.pk] = answers[alike]
    return offers
