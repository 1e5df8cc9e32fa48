"""A bracket's own steps: end a round, take the break, hold the draw, seat the next round."""

from collections.abc import Callable, Mapping
from datetime import datetime

from bracket.in_person import reseating
from bracket.models import Bracket, Draw, Round
from bracket.rounds import draws, results, seating, standings
from core import clock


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


def step(round_: Round, break_seconds: int, add_ons: Callable[[Round], Mapping[int, int]]) -> bool:
    """Take the next step if it is due, and say whether there was one."""
    if round_.status == Round.Status.PLAYING:
        results.claim_finished(round_)
        if round_.matches.filter(finished=False).exists():
            return False
        _end_round(round_, break_seconds)
        return True
    due = next_due(round_)
    if due is None or due > clock.now():
        return False
    if draw := pending_draw(round_):
        draws.hold(draw)
        # However late the draw was, everybody gets to see it before the round starts.
        schedule(round_, draws.shown_by(draw, clock.now()))
    elif round_.is_seated:  # Its draw was held again after a corrected result.
        reseating.reseat(round_, add_ons(round_))
    else:
        seating.seat_round(round_, add_ons(round_))
        if round_.number > 1:
            standings.store(round_.bracket, final=False)
    return True


def _end_round(round_: Round, break_seconds: int) -> None:
    round_.status = Round.Status.FINISHED
    round_.save(update_fields=["status"])
    if following := current_round(round_.bracket):
        # In a room with real dealers, the director says when everybody is back.
        schedule(following, None if round_.bracket.in_person else clock.after(break_seconds))
