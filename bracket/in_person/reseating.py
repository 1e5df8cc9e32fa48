"""Bringing a seated round into line with a corrected result, moving nobody who is not affected."""

from collections.abc import Mapping
from itertools import count

from django.db.models import Count, F

from blackjack.table.state import Exit
from bracket.models import Berth, Match, Round
from bracket.rounds import draws, feeders, results, seating


def seats_earned(round_: Round) -> set[int]:
    """Entrant numbers. Unlike the round's field, this has those who were disqualified since."""
    draw = draws.standing_draw(round_)
    drawn = {ticket.id for ticket in draws.winners(draw)} if draw else set()
    return drawn | set(feeders.qualified(round_).values_list("entrant__number", flat=True))


def has_scores(round_: Round) -> bool:
    return round_.matches.exclude(finished=False, counted_after=None).exclude(berths=None).exists()


def reseat(round_: Round, add_ons: Mapping[int, int]) -> None:
    field, earned = seating.field_of(round_), seats_earned(round_)
    vacated: list[tuple[Match, int | None]] = []
    for berth in round_.berths.select_related("entrant", "match").order_by("route", "pk"):
        if stays := field.pop(berth.entrant.number, None):
            route, came_from = stays.arrival.route, stays.came_from_id
            if (berth.route, berth.came_from_id) != (route, came_from):
                Berth.objects.filter(pk=berth.pk).update(route=route, came_from=came_from)
        elif berth.entrant.number not in earned:
            vacated.append((berth.match, berth.seat))
            berth.delete()
    changed = {match.pk for match, _ in vacated}
    players = seating.players_now(round_, list(field.values()), add_ons)
    for newcomer in sorted(field.values(), key=lambda one: (one.arrival.route, one.arrival.id)):
        match, seat = vacated.pop(0) if vacated else _spare_seat(round_)
        player = players[newcomer.entrant_id]
        match.berths.create(
            round=round_,
            entrant_id=player.entrant_id,
            route=newcomer.arrival.route,
            came_from_id=newcomer.came_from_id,
            reseated=True,
            seat=seat,
            chips=player.chips,
            out=player.out,
        )
        changed.add(match.pk)
    _clear_results(changed)
    _refresh_fates(round_)
    round_.status = Round.Status.PLAYING if has_scores(round_) else Round.Status.SEATED
    round_.starts_at = None
    round_.save(update_fields=["status", "starts_at"])


def _spare_seat(round_: Round) -> tuple[Match, int]:
    tables = round_.matches.annotate(size=Count("berths"))
    smallest = tables.order_by("size", "number")[0]
    taken = set(smallest.berths.values_list("seat", flat=True))
    return smallest, next(seat for seat in count(1) if seat not in taken)


def _clear_results(match_ids: set[int]) -> None:
    """A table with other players at it is played again."""
    matches = Match.objects.filter(pk__in=match_ids)
    matches.update(finished=False, counted_after=None, version=F("version") + 1)
    matches.filter(berths=None).update(finished=True)
    berths = Berth.objects.filter(match__in=match_ids)
    berths.update(
        place=None,
        out="",
        half_chips=None,
        came=False,
        goes="",
        tickets=0,
        left_after=None,
        tiebreak_place=None,
    )
    berths.filter(entrant__withdrawn=True).update(out=Exit.NO_SHOW)
    berths.filter(entrant__disqualified=True).update(out=Exit.DISQUALIFIED)


def _refresh_fates(round_: Round) -> None:
    """Tickets depend on the largest table, and somebody who went on may be disqualified by now."""
    largest = results.largest_table(round_)
    for match in round_.matches.filter(finished=True):
        results.store_result(match, results.berths_of(match), largest)
