"""An event's entries as the desk looks them up."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet

from bracket.models import Entrant
from bracket.rounds.player_standing import Verdict
from core.errors import NotAllowedError
from tournaments.events import terms
from tournaments.models import Entry, Event
from tournaments.money import add_ons, owing

Status = Entry.Status
_ENTERED = Q(status=Status.ENTERED)
GROUPS = {
    "entered": ("Entered", _ENTERED),
    "absent": ("Not checked in", _ENTERED & Q(entrant__checked_in=False)),
    "winners": ("Prizes", _ENTERED & Q(prize__gt=0)),
    "waiting": ("Waitlist", Q(status__in=[Status.WAITING, Status.OFFERED])),
    "left": ("Left", ~Q(status__in=Entry.ACTIVE)),
}


class Row(NamedTuple):
    entry: Entry
    offers: list[add_ons.Offer]
    verdict: Verdict
    owed: owing.Owing


def entered(event: Event, entry_id: int) -> Entry:
    entry = terms.entered(event).select_related("user").filter(pk=entry_id).first()
    if entry is None:
        raise NotAllowedError("That player is no longer entered.")
    return entry


def counts(event: Event) -> dict[str, int]:
    return event.entries.aggregate(
        **{name: Count("pk", filter=condition) for name, (_, condition) in GROUPS.items()}
    )


def search(event: Event, group: str, words: str = "") -> QuerySet[Entry]:
    found = event.entries.filter(GROUPS[group][1]).select_related("user", "entrant")
    for word in words.replace("\x00", "")[:100].split():
        found = found.filter(Q(user__name__icontains=word) | Q(user__email__icontains=word))
    if group == "waiting":
        return found.order_by("position")
    by_place = [F("place").asc(nulls_last=True)] if event.status == Event.Status.FINISHED else []
    return found.order_by(*by_place, "user__name_key", "position")


def rows(event: Event, entries: Sequence[Entry]) -> list[Row]:
    """For one page of entries, with their add-ons prefetched."""
    entrants = Entrant.objects.filter(pk__in=[entry.entrant_id for entry in entries])
    verdicts = event.judge().of_entrants(entrants)
    offers = _offers(event, entries, verdicts)
    owed = owing.by_user(event, [entry.user_id for entry in entries])
    return [
        Row(
            one,
            offers.get(one.pk, []),
            verdicts[one.entrant_id],
            owed.get(one.user_id, owing.Owing()),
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
