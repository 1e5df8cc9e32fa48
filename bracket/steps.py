"""A bracket's own steps: end a round, take the break, hold the draw, seat the next round."""

from collections.abc import Callable, Mapping

from bracket.in_person import reseating
from bracket.models import Round
from bracket.rounds import dealing, draws, progress, results, seating
from core import clock


def step(round_: Round, break_seconds: int, add_ons: Callable[[Round], Mapping[int, int]]) -> bool:
    """Take the next step if it is due, and say whether there was one."""
    if round_.status == Round.Status.PLAYING:
        results.claim_finished(round_)
        if round_.matches.filter(finished=False).exists():
            return False
        _end_round(round_, break_seconds)
        return True
    due = progress.next_due(round_)
    if due is None or due > clock.now():
        return False
    if draw := progress.pending_draw(round_):
        draws.hold(draw)
        # However late the draw was, everybody gets to see it before the round starts.
        progress.schedule(round_, draws.shown_by(draw, clock.now()))
    elif round_.is_seated:  # Its draw was held again after a corrected result.
        reseating.reseat(round_, add_ons(round_))
    else:
        seating.seat_round(round_, add_ons(round_))
    return True


def _end_round(round_: Round, break_seconds: int) -> None:
    round_.status = Round.Status.FINISHED
    round_.save(update_fields=["status"])
    if following := progress.current_round(round_.bracket):
        progress.schedule(following, dealing.of(round_.bracket).break_ends(break_seconds))
