"""The moves that an event's status can make. Nothing else sets it."""

from bracket.rounds import draws
from core import clock
from core.errors import NotAllowedError
from tournaments.models import Event

Status = Event.Status

MOVES = {
    Status.DRAFT: {Status.ANNOUNCED, Status.OPEN},
    Status.ANNOUNCED: {Status.OPEN, Status.CANCELLED},
    Status.OPEN: {Status.CLOSED, Status.CANCELLED},
    Status.CLOSED: {Status.RUNNING, Status.CANCELLED},
    Status.RUNNING: {Status.FINISHED, Status.CANCELLED},
    Status.FINISHED: {Status.RUNNING},  # A correction reopens play.
    Status.CANCELLED: set(),
}


def transition(event: Event, new: Status) -> None:
    """Check the move, make it and record it. The caller holds the event's lock, and saves it."""
    old = Status(event.status)
    if new not in MOVES[old]:
        raise NotAllowedError(f"An event that is {old} cannot become {new}.")
    if event.paused_at:
        draws.resume(event.bracket)
    event.status, event.paused_at = new, None
    event.ended_at = clock.now() if event.has_ended else None
    event.status_changes.create(old=old, new=new)
