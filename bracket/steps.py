"""A bracket's own steps: end a round, take the break, and hold the draw."""

from blackjack import lots
from bracket.models import Draw, Round
from bracket.rounds import dealing, draws, progress
from core import clock


def end_round(round_: Round, break_seconds: int) -> bool:
    """False if some table is still to finish."""
    if round_.matches.filter(finished=False).exists():
        return False
    round_.status = Round.Status.FINISHED
    round_.save(update_fields=["status"])
    if following := progress.current_round(round_.bracket):
        progress.schedule(following, dealing.of(round_.bracket).break_ends(break_seconds))
    return True


def break_is_over(round_: Round) -> bool:
    """Whether its draw is due; or, with none still to hold, its seating."""
    due = progress.next_due(round_)
    return due is not None and due <= clock.now()


def hold_draw(draw: Draw, held: list[lots.Holder], drawn: list[lots.DrawnTicket]) -> None:
    draws.hold(draw, held, drawn)
    # However late the draw was, everybody gets to see it before the round starts.
    progress.schedule(draw.round, draws.shown_by(draw, clock.now()))
