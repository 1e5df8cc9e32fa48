"""Correcting an in-person table's result, and whatever followed from it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from bracket.in_person import reseating, sheets
from bracket.in_person.scoring import SeatScore
from bracket.models import Arrivals, Match, Round
from bracket.rounds import draws, feeders, progress, seating
from core import entropy


class Inputs(NamedTuple):
    """What a round takes from the rounds before it."""

    field: dict[int, int]  # each entrant's route
    earned: set[int]
    tickets: list[tuple[int, int]]


class Consequences(NamedTuple):
    voided_draws: list[Round]
    reopened: list[Round]  # rounds in which cards had already been dealt


def _inputs(round_: Round) -> Inputs:
    field = seating.field_of(round_) if round_.is_seated else {}
    draw = draws.standing_draw(round_)
    holders = feeders.hopefuls(round_).values_list("entrant__number", "tickets")
    return Inputs(
        {number: newcomer.arrival.route for number, newcomer in field.items()},
        reseating.seats_earned(round_) if round_.is_seated else set(),
        list(holders) if draw and draw.held_at else [],
    )


def correct(
    match: Match,
    version: int,
    lines: Sequence[SeatScore],
    reason: str,
    add_ons: Callable[[Round], Mapping[int, int]],
) -> Consequences:
    """The caller rolls this back unless the director has agreed to what it reopens."""
    later = list(match.round.bracket.rounds.filter(number__gt=match.round.number))
    before = [_inputs(round_) for round_ in later]
    sheets.record_result(match, version, lines)
    for index, round_ in enumerate(later):
        now = _inputs(round_)
        if now == before[index]:
            continue
        dependent = later[index:]
        reopened = [one for one in dependent if _has_started(one)]
        redrawn = dependent if now.tickets != before[index].tickets else dependent[1:]
        voided = [one for one in redrawn if _void_draw(one, reason)]
        for following in dependent[1:]:
            _unseat(following)
        if round_.matches.exists():  # The seats of a voided draw stay empty until it is held anew.
            reseating.reseat(round_, add_ons(round_))
        else:  # It has no table yet, so it is seated by lot after the break.
            _unseat(round_)
        if progress.pending_draw(round_) or not round_.is_seated:
            progress.schedule(round_, None)
        return Consequences(voided, reopened)
    return Consequences([], [])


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
        round_.matches.all().delete()
        Arrivals.objects.filter(round=round_).delete()
        round_.seed = entropy.new_seed()  # The old seed is public.
    round_.status, round_.starts_at = Round.Status.WAITING, None
    round_.save()
