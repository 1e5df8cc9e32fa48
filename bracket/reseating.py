"""Bringing a seated round into line with a corrected result, moving nobody who is not affected."""

from collections.abc import Mapping

from django.db.models import Count, F, Max

from bracket import seating
from bracket.models import Berth, Match, Round


def reseat(round_: Round, add_ons: Mapping[int, int]) -> None:
    field = seating.field_of(round_)
    vacated: list[tuple[Match, int | None]] = []
    for berth in round_.berths.select_related("entrant", "match").order_by("route", "pk"):
        if stays := field.pop(berth.entrant.number, None):
            Berth.objects.filter(pk=berth.pk).update(route=stays.route, came_from=stays.came_from)
        elif not berth.entrant.disqualified:
            vacated.append((berth.match, berth.seat))
            berth.delete()
    changed = {match.pk for match, _ in vacated}
    for newcomer in sorted(field.values(), key=lambda one: (one.route, one.entrant.number)):
        match, seat = vacated.pop(0) if vacated else _spare_seat(round_)
        berth = seating.new_berth(match, newcomer, add_ons)
        berth.seat, berth.reseated = seat, True
        berth.save()
        changed.add(match.pk)
    _clear_results(changed)
    under_way = round_.matches.exclude(finished=False, counted_after=None).exists()
    round_.status = Round.Status.PLAYING if under_way else Round.Status.SEATED
    round_.starts_at = None
    round_.save(update_fields=["status", "starts_at"])


def _spare_seat(round_: Round) -> tuple[Match, int]:
    tables = round_.matches.annotate(size=Count("berths"), last=Max("berths__seat", default=0))
    smallest = tables.order_by("size", "number").first()
    if smallest is None:  # Nobody had reached this round.
        return round_.matches.create(number=1), 1
    return smallest, smallest.last + 1


def _clear_results(match_ids: set[int]) -> None:
    """A table with other players at it is played again."""
    matches = Match.objects.filter(pk__in=match_ids)
    matches.update(finished=False, counted_after=None, version=F("version") + 1)
    matches.filter(berths=None).update(finished=True)
    berths = Berth.objects.filter(match__in=match_ids)
    berths.update(
        place=None,
        half_chips=None,
        came=False,
        goes="",
        tickets=0,
        left_after=None,
        tiebreak_place=None,
    )
    berths.filter(entrant__disqualified=False, entrant__withdrawn=False).update(out="")
