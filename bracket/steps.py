"""A bracket's own steps: end a round, take the break, and hold the draw."""

from blackjack import lots
from bracket.models import Draw, Round
from bracket.rounds import dealing, draws, fates, feeders, playoffs, progress
from core import clock


def play_off_tie(round_: Round) -> bool:
    """Of a round whose tables have all finished. False if it has none to play off."""
    board = fates.board(round_) if round_.leaders else None
    if board and board.tied:
        playoffs.begin(round_, board)
    return bool(board and board.tied)


def end_round(round_: Round, break_seconds: int) -> None:
    round_.status = Round.Status.FINISHED
    round_.save(update_fields=["status"])
    if round_.leaders or round_.is_sold:
        fates.refresh(round_)
    if following := progress.current_round(round_.bracket):
        if following.seats:
            draws.set_seats(following, feeders.wildcard_seats(following))
        progress.schedule(following, dealing.of(round_.bracket).break_ends(break_seconds))


def break_is_over(round_: Round) -> bool:
    """Whether its draw is due; or, with none still to hold, its seating."""
    due = progress.next_due(round_)
    return due is not None and due <= clock.now()


def hold_draw(draw: Draw, held: list[lots.Holder], drawn: list[lots.DrawnTicket]) -> None:
    draws.hold(draw, held, drawn)
    # However late the draw was, everybody gets to see it before the round starts.
    progress.schedule(draw.round, draws.shown_by(draw, clock.now()))
