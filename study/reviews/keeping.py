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
    job = asking.find(asking.key_of(KIND, {"seat_id": seat.pk}))
    return None if job is None or job.is_done else job


def ask(seat: Seat, asker: str) -> None:
    if seat.table.status != Table.Status.FINISHED:
        raise NotAllowedError("A table can be reviewed once it has finished.")
    if not seat.table.moves.filter(order__startswith=f"move {seat.number} ").exists():
        raise NotAllowedError("This seat made no decision, so there is nothing to review.")
    if not Review.objects.filter(seat=seat).exists():
        arguments = {"seat_id": seat.pk}
        # Its review has been deleted since.
        Job.objects.filter(key=asking.key_of(KIND, arguments), status=Job.Status.DONE).delete()
        asking.ask(KIND, arguments, asker)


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
