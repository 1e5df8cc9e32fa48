"""Overall places (B9)."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from django.db.models import Q

from blackjack.table.state import FORFEITS, Exit
from bracket.models import Berth, Bracket, Round
from bracket.rounds import advancing, feeders, field
from core import bulk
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

    may_yet_join = bool(rounds) and rounds[0].is_sold
    latest: dict[int, tuple[int, int]] = {}
    played, barred = set(), set()
    for round_ in rounds:
        columns = ("entrant", "place", "out", "came", "counts", "half_chips")
        for pk, place, out, came, counts, score in bulk.fetch(round_.berths.all(), *columns):
            if came:
                played.add(pk)
            if not counts:
                continue
            merit = place or _UNPLACED
            if round_.leaders and place:
                merit = _UNPLACED if out in FORFEITS else -score
            latest[pk] = (round_.number, merit)
            if out == Exit.DISQUALIFIED:
                barred.add(pk)

    results: dict[int, tuple[int, ...]] = {}
    undecided = set()
    entrants = bulk.fetch(bracket.entrants.all(), "pk", "disqualified", "shares_first")
    for pk, disqualified, shares_first in entrants:
        number, place = latest.get(pk, (int(may_yet_join and not disqualified), 0))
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
    finalists = Berth.objects.filter(round__in=bracket.rounds.filter(is_final=True))
    seated = list(finalists.exclude(seat=None)[:2])
    bye = len(seated) == 1 and seated[0].goes and standings[seated[0].entrant_id].may_win
    came = bye or finalists.filter(came=True).exists()
    return bool(came) and anybody_may_win(standings)


def anybody_may_win(standings: Mapping[int, Overall]) -> bool:
    return any(one.may_win for one in standings.values())


def still_in(round_: Round) -> set[int]:
    """Entrant ids, if play stops during this round or the break before it (M6)."""
    if round_.is_seated:
        in_it = Q(match__finished=False, out="") | ~Q(goes="")
        if round_.leaders:  # Until it ends, any score may be enough.
            in_it |= Q(match__finished=True, counts=True) & ~Q(out__in=FORFEITS)
        playing_on = round_.berths.filter(in_it)
        found = {pk for (pk,) in bulk.fetch(playing_on, "entrant")}
    else:
        found = {one.entrant_id for one in field.of_round(round_).values()}
    if round_.wildcard_games:
        waiting = Berth.objects.filter(round__in=feeders.feeders(round_), goes=Berth.Goes.ON)
        found |= {pk for (pk,) in bulk.fetch(waiting, "entrant")}
    return found - set(bulk.keys(round_.bracket.entrants.filter(withdrawn=True)))


def read_abandoned(round_: Round) -> Iterator[list[bulk.Row]]:
    """An abandoned table has no result, but its log shows who came and who was out."""
    begun = round_.matches.filter(finished=False, table__began_at__isnull=False)
    matches = bulk.fetch(begun, "pk", "table")
    for batch in bulk.batches(matches, players_each=round_.table_rules.table_size):
        berths = Berth.objects.filter(match__in=[pk for pk, _ in batch])
        berth_of = {row[0]: row[1] for row in bulk.fetch(berths, "entrant__number", "pk")}
        rows: list[bulk.Row] = []
        for live, seats in loading.several([table for _, table in batch]).values():
            entrant_at = {seat.number: seat.entrant for seat in seats}
            for player in live.table.main.players:
                out = player.out or (Exit.DISQUALIFIED if player.forfeiting else "")
                rows.append((berth_of[entrant_at[player.seat]], out, player.came))
        yield rows


def note_abandoned(rows: list[bulk.Row]) -> None:
    bulk.update(Berth, ["out", "came"], rows)
