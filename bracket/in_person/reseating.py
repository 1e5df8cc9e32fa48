"""Bringing a seated round into line with a corrected result, moving nobody who is not affected."""

from django.db.models import Count, F

from blackjack.table.state import Exit
from bracket.models import Berth, Match, Round, Session
from bracket.rounds import draws, fates, feeders, field, playoffs, seating, sessions, tie_lots
from core import bulk


def seats_earned(round_: Round) -> set[int]:
    """Entrant numbers. Unlike the round's field, this has those who were disqualified since."""
    draw = draws.standing_draw(round_)
    drawn = {ticket.id for ticket in draws.winners(draw)} if draw else set()
    return drawn | set(feeders.qualified(round_).values_list("entrant__number", flat=True))


def has_scores(round_: Round) -> bool:
    return round_.matches.exclude(finished=False, counted_after=None).exclude(berths=None).exists()


def reseat(round_: Round, bought: seating.Purchases) -> None:
    coming, earned = field.of_round(round_), seats_earned(round_)
    vacated: list[tuple[Match, int | None]] = []
    berths = round_.berths.filter(match__session__playoff=0)
    for berth in berths.select_related("entrant", "match", "replaces").order_by("route", "pk"):
        if berth.replaces and berth.entrant.number not in coming:
            # A substitute sits for as long as the seat is due to the player whom they replace.
            if coming.pop(berth.replaces.number, None) or berth.replaces.number in earned:
                continue
        elif berth.replaces:  # It is now theirs by right.
            Berth.objects.filter(pk=berth.pk).update(replaces=None)
        if stays := coming.pop(berth.entrant.number, None):
            route, came_from = stays.arrival.route, stays.came_from_id
            if (berth.route, berth.came_from_id) != (route, came_from):
                Berth.objects.filter(pk=berth.pk).update(route=route, came_from=came_from)
        elif berth.entrant.number not in earned:
            vacated.append((berth.match, berth.seat))
            berth.delete()
    changed = {match.pk for match, _ in vacated}
    newcomers = [one.entrant_id for one in coming.values()]
    players = seating.players_now(round_.sessions.all()[0], newcomers, bought)
    for newcomer in sorted(coming.values(), key=lambda one: (one.arrival.route, one.arrival.id)):
        match, seat = vacated.pop(0) if vacated else _spare_seat(round_)
        player = players[newcomer.entrant_id]
        match.berths.create(
            round=round_,
            entrant_id=player.entrant_id,
            route=newcomer.arrival.route,
            came_from_id=newcomer.came_from_id,
            moved=Berth.Moved.CORRECTION,
            seat=seat,
            chips=player.chips,
            out=player.out,
        )
        changed.add(match.pk)
    _clear_results(changed)
    round_.status = Round.Status.PLAYING if has_scores(round_) else Round.Status.SEATED
    round_.starts_at = None
    round_.save(update_fields=["status", "starts_at"])
    # Tickets depend on the largest table, and somebody who went on may be disqualified by now.
    fates.pass_over_the_disqualified(round_, round_.berths.all())
    fates.refresh(round_)
    playoffs.drop_needless(round_)
    tie_lots.keep(round_, field.best_stacks(round_), instead_of=[field.BEST_LOT])
    _call_again(round_, changed)


def _spare_seat(round_: Round) -> tuple[Match, int]:
    tables = round_.matches.filter(session__playoff=0).annotate(size=Count("berths"))
    smallest = tables.order_by("size", "finished", "number")[0]
    return smallest, sessions.free_seat(smallest)


def _call_again(round_: Round, changed: set[int]) -> None:
    """A session with a table to play again waits for the director, unless others play on in it."""
    scored = round_.matches.exclude(counted_after=None).filter(finished=False)
    idle = round_.sessions.exclude(matches__in=scored)
    if round_.status == Round.Status.PLAYING:
        playing = round_.matches.filter(finished=False).exclude(pk__in=changed)
        idle = idle.filter(matches__in=changed).exclude(matches__in=playing)
    Session.objects.filter(pk__in=bulk.keys(idle)).update(
        status=Session.Status.SEATED, started_at=None
    )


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
        counts=True,
        left_after=None,
        tiebreak_place=None,
    )
    berths.filter(entrant__withdrawn=True).update(out=Exit.NO_SHOW)
    berths.filter(entrant__disqualified=True).update(out=Exit.DISQUALIFIED)
