"""Changing who sits where before a table is dealt (E8). The caller holds the event's lock."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Prefetch, QuerySet
from django.db.models.functions import Abs

from bracket.models import Arrivals, Berth, Entrant, Match, Round, Session
from bracket.rounds import dealing, fates, feeders, field, leaving, seating

Moved = Berth.Moved
MOST_TABLES = 60  # that one list offers


class Seated(NamedTuple):
    match: Match
    berths: list[Berth]  # by seat

    @property
    def empty_seats(self) -> list[int | None]:
        """Online, seats are drawn as play begins, so any room is one seat with no number."""
        size, taken = self.match.table_rules.table_size, {one.seat for one in self.berths}
        if len(self.berths) >= size:
            return []
        if not dealing.of(self.match.round.bracket).uses_score_sheets:
            return [None]
        return [seat for seat in range(1, size + 1) if seat not in taken]

    @property
    def can_take_one(self) -> bool:
        """Without sending more on than the later rounds seat."""
        return len(self.berths) >= _onward(self.match)

    @property
    def can_spare_one(self) -> bool:
        """Without being left empty, or unable to fill its seats in the later rounds."""
        return len(self.berths) > max(1, _onward(self.match))


def _onward(match: Match) -> int:
    return 0 if match.round.is_final else max(match.cuts, default=0)


def is_open(match: Match) -> bool:
    """To changes. An online table is closed to them once it has opened for its players."""
    in_play = match.round.status in (Round.Status.SEATED, Round.Status.PLAYING)
    waits = match.session.status == Session.Status.SEATED and match.table_id is None
    return in_play and waits and not match.finished


def open_berth(entrant: Entrant) -> Berth | None:
    berth = leaving.latest_berth(entrant)
    if berth is None or not is_open(berth.match):
        return None
    is_given_up = _is_an_attempt(berth) and berth.attempt != entrant.attempts
    return None if is_given_up else berth


def _is_an_attempt(berth: Berth) -> bool:
    return berth.round.number == 1 and not berth.match.session.playoff


def open_tables(round_: Round, near: Match | None = None) -> list[Seated]:
    """The first of them; or the nearest to that one, among those that play for the same thing."""
    matches = round_.matches.filter(
        finished=False,
        table=None,
        session__status=Session.Status.SEATED,
        session__playoff=near.session.playoff if near else 0,
    )
    berths = Berth.objects.select_related("entrant__user").order_by("seat", "entrant__number")
    nearest = (
        matches.select_related("session")
        .prefetch_related(Prefetch("berths", berths))
        .order_by(Abs(F("number") - (near.number if near else 0)))[:MOST_TABLES]
    )
    in_order = sorted(nearest, key=lambda match: match.number)
    return [Seated(match, list(match.berths.all())) for match in in_order]


def move(berth: Berth, match: Match, seat: int | None) -> None:
    left = berth.match
    _put(berth, match, seat)
    note_change(left, match)


def swap(berth: Berth, other: Berth) -> None:
    here, there, seat = berth.match, other.match, berth.seat
    _put(berth, there, other.seat)
    _put(other, here, seat)
    note_change(here, there)


def _put(berth: Berth, match: Match, seat: int | None) -> None:
    berth.match, berth.seat, berth.moved = match, seat, Moved.DIRECTOR
    berth.save(update_fields=["match", "seat", "moved"])
    _follow(berth)


def _follow(berth: Berth) -> None:
    """A card that they drew no longer says where they sit."""
    if berth.round.is_sold and _is_an_attempt(berth):
        own = Entrant.objects.filter(pk=berth.entrant_id, attempts=berth.attempt or 0)
        own.update(session=berth.match.session_id, card=None)


def stand_up(berth: Berth) -> None:
    """Their attempt at the first round has no seat again."""
    Entrant.objects.filter(pk=berth.entrant_id).update(session=None, card=None)
    berth.delete()
    note_change(berth.match)


def was_ever_seated(entrant: Entrant) -> bool:
    """Even if they were then moved or replaced, which leaves them no berth."""
    if entrant.berths.exists():
        return True
    changed = Match.objects.filter(round__bracket=entrant.bracket_id, version__gt=0)
    seatings = Arrivals.objects.filter(session__in=changed.values("session"))
    return any(row[0] == entrant.number for one in seatings for row in one.rows)


def note_change(*matches: Match) -> None:
    # So that a score sheet opened before this is not posted for the wrong players.
    Match.objects.filter(pk__in=[one.pk for one in matches]).update(version=F("version") + 1)
    round_ = matches[0].round
    if not round_.is_sold:  # The tickets of its finished tables depend on the largest table.
        fates.refresh(round_)


def substitutes(berth: Berth) -> QuerySet[Entrant]:
    """Those who could take this seat. Nobody else has a claim to a playoff."""
    round_ = berth.round
    entrants = Entrant.objects.filter(bracket=round_.bracket_id, disqualified=False, attempts__gt=0)
    if berth.match.session.playoff:
        return entrants.none()
    own = Berth.objects.filter(entrant=OuterRef("pk"))
    if round_.number == 1:
        free = field.unseated(entrants.filter(withdrawn=False))
        return free.exclude(Exists(own.filter(match=berth.match_id)))
    through = own.filter(round__in=feeders.feeders(round_)).exclude(goes="")
    free = entrants.filter(~Exists(own.filter(round=round_)), ~Exists(through), withdrawn=False)
    return free | entrants.filter(pk=berth.replaces_id or 0)


def substitute(berth: Berth, entrant: Entrant, bought: seating.Purchases) -> None:
    """Whoever gives up a seat that they earned has withdrawn, and keeps their place so far (B8)."""
    round_, owner = berth.round, berth.replaces_id or berth.entrant_id
    leaves = Entrant.objects.filter(pk=berth.entrant_id)
    if round_.number == 1:
        leaves.update(session=None, card=None)
    elif berth.replaces_id is None:
        leaves.update(withdrawn=True)
    Entrant.objects.filter(pk=entrant.pk).update(withdrawn=False)
    player = seating.players_now(berth.match.session, [entrant.pk], bought)[entrant.pk]
    earlier = entrant.berths.filter(round__in=feeders.feeders(round_), counts=True)
    berth.entrant, berth.came_from = entrant, earlier.order_by("round__number").last()
    berth.replaces_id = None if owner == entrant.pk else owner
    berth.attempt, berth.chips, berth.out = player.attempt, player.chips, ""
    berth.moved, berth.stand_in = Moved.DIRECTOR, ""
    berth.save()
    _follow(berth)
    note_change(berth.match)


def name_stand_in(berth: Berth, name: str) -> None:
    berth.stand_in = name
    berth.save(update_fields=["stand_in"])


def record_choices(match: Match, berths: Sequence[Berth], seats: Mapping[int, int]) -> None:
    """`seats` is by berth id. A mark that says why somebody is at this table at all is kept."""
    for berth in berths:
        berth.seat = seats[berth.pk]
        if berth.moved in ("", Moved.ACCESS):
            is_fixed = berth.seat == berth.entrant.fixed_seat
            berth.moved = Moved.ACCESS if is_fixed else Moved.CHOICE
    Berth.objects.bulk_update(berths, ["seat", "moved"])
    note_change(match)
