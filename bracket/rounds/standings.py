"""Overall places (B9)."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import Q

from blackjack.table.state import Exit
from bracket.models import Berth, Bracket, Entrant, Match, Round
from bracket.rounds import advancing, feeders, seating
from core.database import batched
from tables import loading

_STILL_IN, _OUT, _LAST = range(3)
_UNPLACED = 99  # below every place at a table


class Overall(NamedTuple):
    place: int | None  # None while it can still change through play or a draw
    may_win: bool


def work_out(bracket: Bracket, *, final: bool) -> dict[int, Overall]:
    """By entrant id. Until `final`, only those who are surely out have a place."""
    rounds = list(bracket.rounds.all())
    coming = next((one for one in rounds if one.awaits_players), None)
    open_rounds = [one for one in rounds if one.status != Round.Status.FINISHED]
    open_rounds += feeders.feeders(coming, rounds) if coming else []
    open_from = len(rounds) + 1 if final else min((one.number for one in open_rounds), default=0)

    latest: dict[int, tuple[int, int]] = {}
    played, barred = set(), set()
    rows = Berth.objects.filter(round__bracket=bracket).order_by("round__number")
    for pk, number, place, out, came in rows.values_list(
        "entrant", "round__number", "place", "out", "came"
    ):
        latest[pk] = (number, place or _UNPLACED)
        if came:
            played.add(pk)
        if out == Exit.DISQUALIFIED:
            barred.add(pk)

    results: dict[int, tuple[int, ...]] = {}
    undecided = set()
    for pk, disqualified, shares_first in bracket.entrants.values_list(
        "pk", "disqualified", "shares_first"
    ):
        number, place = latest.get(pk, (0, 0))
        if number >= open_from:
            undecided.add(pk)
            results[pk] = (_STILL_IN,)
        elif disqualified or pk in barred or pk not in played:
            results[pk] = (_LAST,)
        else:
            results[pk] = (_STILL_IN,) if shares_first else (_OUT, -number, place)
    return {
        pk: Overall(None if pk in undecided else place, results[pk] != (_LAST,))
        for pk, place in advancing.shared_places(results).items()
    }


def has_a_winner(bracket: Bracket, standings: Mapping[int, Overall]) -> bool:
    """Some finalist came (B8). One who had the final to themselves needed only to get there."""
    finalists = Berth.objects.filter(round__bracket=bracket, round__is_final=True)
    seated = list(finalists.exclude(seat=None))
    bye = len(seated) == 1 and seated[0].goes and standings[seated[0].entrant_id].may_win
    came = bye or finalists.filter(came=True).exists()
    return bool(came) and anybody_may_win(standings)


def anybody_may_win(standings: Mapping[int, Overall]) -> bool:
    return any(one.may_win for one in standings.values())


def mark_those_still_in(round_: Round) -> None:
    """Play stops during this round, or the break before it (M6)."""
    if round_.is_seated:
        for match in round_.matches.filter(finished=False).select_related("table"):
            _note_who_has_left(match)
        playing_on = Q(match__finished=False, out="") | ~Q(goes="")
        berths = round_.berths.filter(playing_on).select_related("entrant")
        entrants = [berth.entrant for berth in berths]
    else:
        entrants = [one.entrant for one in seating.field_of(round_).values()]
    if round_.wildcard_games:
        waiting = Berth.objects.filter(round__in=feeders.feeders(round_), goes=Berth.Goes.ON)
        entrants += [berth.entrant for berth in waiting.select_related("entrant")]
    for batch in batched([one.pk for one in entrants if not one.withdrawn]):
        Entrant.objects.filter(pk__in=batch).update(shares_first=True)


def _note_who_has_left(match: Match) -> None:
    """An abandoned table has no result, but its log shows who came and who was out."""
    if match.table is None or match.table.began_at is None:
        return
    seats = loading.seats_of(match.table)
    entrant_at = {seat.number: seat.entrant for seat in seats}
    for player in loading.current(match.table, seats).table.main.players:
        out = player.out or (Exit.DISQUALIFIED if player.forfeiting else "")
        berth = match.berths.filter(entrant__number=entrant_at[player.seat])
        berth.update(out=out, came=player.came)
