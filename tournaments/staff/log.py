"""The audit log. Write to it in the transaction that does the deed."""

from uuid import UUID

from accounts.models import User
from tournaments.models import Act, Event


def record(
    event: Event,
    by: User | None,
    action: str,
    *,
    player: User | None = None,
    detail: str = "",
    reason: str = "",
    token: UUID | None = None,
) -> Act:
    """Keep names out of `detail`: the log outlives a closed account."""
    return Act.objects.create(
        event=event, by=by, action=action, player=player, detail=detail, reason=reason, token=token
    )


def already_done(token: UUID) -> bool:
    return Act.objects.filter(token=token).exists()
