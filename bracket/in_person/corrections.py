"""Correcting an in-person table's result, and whatever followed from it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bracket.in_person import reseating, sheets
from bracket.in_person.scoring import SeatScore
from bracket.models import Arrivals, Entrant, Match, Round, Session
from bracket.rounds import draws, fates, feeders, field, playoffs, progress, seating
from core import entropy


class Inputs(NamedTuple):
    """What a round takes from the rounds before it."""

    field: dict[int, int]  # each entrant's route
    earned: set[int]
    drawn_from: tuple[int, list[tuple[int, int]]] | None  # its draw's seats and tickets, once held


class Consequences(NamedTuple):
    voided_draws: list[Round]
    reopened: list[Round]  # rounds in which cards had already been dealt
    needs_playoff: bool = False  # of a new tie across a finished leaderboard's cut


def _inputs(round_: Round) -> Inputs:
    coming = field.of_round(round_) if round_.is_seated else {}
    draw = draws.standing_draw(round_)
    tickets = [(holder.id, holder.tickets) for holder in feeders.holders(round_)]
    return Inputs(
        {number: newcomer.arrival.route for number, newcomer in coming.items()},
        reseating.seats_earned(round_) if round_.is_seated else set(),
        (feeders.wildcard_seats(round_), tickets) if draw and draw.held_at else None,
    )


def correct(
    match: Match,
    version: int,
    lines: Sequence[SeatScore],
    reason: str,
    bought: Callable[[Round], seating.Purchases],
) -> Consequences:
    """The caller rolls this back unless the director has agreed to what it reopens."""
    played = match.round
    later = list(played.bracket.rounds.filter(number__gt=played.number))
    before = [_inputs(round_) for round_ in later]
    sheets.record_result(match, version, lines)
    playoffs.drop_needless(played)
    if played.leaders and played.status == Round.Status.FINISHED and fates.board(played).tied:
        return _reopen_for_playoff(played, later, reason)
    for index, round_ in enumerate(later):
        _fill_up(round_)
        now = _inputs(round_)
        if now != before[index]:
            redraw = now.drawn_from != before[index].drawn_from
            return _follow(later[index:], reason, bought(round_), redraw=redraw)
    return Consequences([], [])


def _fill_up(round_: Round) -> None:
    """Its wildcard seats, once the rounds before it have ended."""
    if round_.seats and round_.status != Round.Status.WAITING:
        draws.set_seats(round_, feeders.wildcard_seats(round_))


def _follow(
    dependent: Sequence[Round], reason: str, bought: seating.Purchases, *, redraw: bool
) -> Consequences:
    round_ = dependent[0]
    reopened = [one for one in dependent if _has_started(one)]
    voided = [one for one in (dependent if redraw else dependent[1:]) if _void_draw(one, reason)]
    for following in dependent[1:]:
        _unseat(following)
    _fill_up(round_)
    if round_.matches.exists():  # The seats of a voided draw stay empty until it is held anew.
        reseating.reseat(round_, bought)
    else:  # It has no table yet, so it is seated by lot after the break.
        _unseat(round_)
    if progress.pending_draw(round_) or not round_.is_seated:
        progress.schedule(round_, None)
    return Consequences(voided, reopened)


def _reopen_for_playoff(played: Round, later: Sequence[Round], reason: str) -> Consequences:
    """Nobody goes on until the tie is played off, so all that followed is wiped."""
    reopened = [one for one in later if _has_started(one)]
    voided = [one for one in later if _void_draw(one, reason)]
    for following in later:
        _unseat(following)
    played.status = Round.Status.PLAYING
    played.save(update_fields=["status"])
    fates.refresh(played)
    return Consequences(voided, reopened, needs_playoff=True)


def _has_started(round_: Round) -> bool:
    return round_.status in (Round.Status.PLAYING, Round.Status.FINISHED) or reseating.has_scores(
        round_
    )


def _void_draw(round_: Round, reason: str) -> bool:
    draw = draws.standing_draw(round_)
    if draw is None or draw.held_at is None:
        return False
    draws.void(draw, reason)
    return True


def _unseat(round_: Round) -> None:
    if round_.is_seated:
        # They withdrew only by giving up a seat that is now no more.
        Entrant.objects.filter(pk__in=round_.berths.values("replaces")).update(withdrawn=False)
        round_.sessions.filter(playoff__gt=0).delete()
        round_.matches.all().delete()
        round_.lots.all().delete()
        Arrivals.objects.filter(session__round=round_).delete()
        for session in round_.sessions.all():
            session.seed = entropy.new_seed()  # The old seed is public.
            session.status, session.started_at = Session.Status.WAITING, None
            session.save()
    round_.status, round_.starts_at = Round.Status.WAITING, None
    round_.save()
