"""The audit log. Write to it in the transaction that does the deed."""

from uuid import UUID

from accounts.models import User
from core.errors import NotAllowedError
from tournaments.models import MAX_REASON_LENGTH, Act, Event
from wallet import rules


def clean_reason(text: str) -> str:
    if not 0 < len(reason := text.strip()) <= MAX_REASON_LENGTH or "\0" in reason:
        raise NotAllowedError(f"Give a reason, of up to {MAX_REASON_LENGTH} characters.")
    return reason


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


def has_token(token: UUID) -> bool:
    return Act.objects.filter(token=token).exists()


def check_not_done(token: UUID, deed: str, advice: str) -> None:
    """For a form that moves cash, whose repeat must not read as a second success."""
    if earlier := Act.objects.filter(token=token).first():
        raise rules.already_done(deed, earlier.by, earlier.at, advice)
