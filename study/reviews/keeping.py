"""Asking for reviews, and what becomes of them."""

from typing import Any

from django.db.models import Q, QuerySet

from accounts.models import User
from core.errors import NotAllowedError
from study.jobs import asking
from study.models import Job, Review
from tables.models import Seat, Table

KIND = "review"


def job_for(seat: Seat) -> Job | None:
    """The one under way, or one that has just failed."""
    job = _latest_job(seat)
    return None if job is None or job.is_done else job


def _latest_job(seat: Seat) -> Job | None:
    return asking.find(asking.key_of(KIND, {"seat_id": seat.pk}))


def ask(seat: Seat, asker: str) -> None:
    if seat.table.status != Table.Status.FINISHED:
        raise NotAllowedError("A table can be reviewed once it has finished.")
    if not seat.table.moves.filter(order__startswith=f"move {seat.number} ").exists():
        raise NotAllowedError("This seat made no decision, so there is nothing to review.")
    job = _latest_job(seat)  # First, since it ends only after its review is stored.
    if not Review.objects.filter(seat=seat).exists():
        if job and job.is_done:  # Its review has been deleted since.
            job.delete()
        asking.ask(KIND, {"seat_id": seat.pk}, asker)


def of(user: User) -> QuerySet[Review]:
    """Of their own play, whoever asked for it. The latest table first."""
    own = Q(practice_owner=user) | Q(seat__in=user.seats.values("pk"))
    return Review.objects.filter(own).order_by("-played_at", "-pk")


def personal_data(user: User) -> list[dict[str, Any]]:
    return [
        {
            "table": review.title,
            "played_at": review.played_at.isoformat(),
            "hands": review.hands,
            "cost": review.cost,
            "luck": review.luck,
            "decisions": [
                {name: one[name] for name in ("hand", "move", "best", "cost", "grade", "reason")}
                for one in (review.details["decisions"] if review.details else [])
            ],
        }
        for review in of(user).iterator(100)
    ]


def forget(user: User, **signal: Any) -> None:
    of(user).delete()
