"""Which round a bracket is in, and when its break and its draw are due."""

from datetime import datetime

from bracket.models import Bracket, Draw, Round
from bracket.rounds import draws


def current_round(bracket: Bracket) -> Round | None:
    """The one being played, or next to be. None before the plan is fixed and after the final."""
    return bracket.rounds.exclude(status=Round.Status.FINISHED).first()


def pending_draw(round_: Round) -> Draw | None:
    draw = draws.standing_draw(round_)
    return draw if draw and draw.held_at is None else None


def next_due(round_: Round) -> datetime | None:
    """None while the round waits for its tables, or for the director."""
    if round_.status != Round.Status.NEXT:
        return None
    draw = pending_draw(round_)
    return draw.due_at if draw else round_.starts_at


def schedule(round_: Round, break_ends: datetime | None) -> None:
    """The draw, if one is still to be held, is at the end of the break; the round follows it."""
    round_.status, round_.starts_at = Round.Status.NEXT, break_ends
    if draw := pending_draw(round_):
        draw.due_at = break_ends
        draw.save(update_fields=["due_at"])
        round_.starts_at = break_ends and draws.shown_by(draw, break_ends)
    round_.save(update_fields=["status", "starts_at"])
