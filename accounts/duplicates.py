"""What an account takes over from a second record of the same person, and what is left of that."""

from accounts import addresses, standing
from accounts.models import User

DETAILS = ("member_number", "phone", "email", "born")


def objection(kept: User, duplicate: User, by: User) -> str:
    if kept.pk == duplicate.pk:
        return "Choose two different people."
    if any(one.closed_at or one.is_bot for one in (kept, duplicate)):
        return "A bot, or a record that is closed or merged already, cannot be merged."
    if not duplicate.is_walk_in or duplicate.is_staff:
        if kept.is_walk_in:
            return "An account that signs in is always the one that stays."
        return "Both of these sign in, so neither can be merged away. Their owner can close one."
    if by.pk == kept.pk:
        return "Somebody else must merge a record into your own."
    if kept.is_staff and not by.is_superuser:
        return "Only a superuser can merge a record into that of a member of staff."
    return ""


def combined(kept: User, duplicate: User) -> dict[str, object]:
    """The changes to `kept`, whose own details win."""
    changes = {name: getattr(duplicate, name) for name in DETAILS if not getattr(kept, name)}
    if not kept.legal_name and (duplicate.legal_name or not kept.is_walk_in):
        changes["legal_name"] = duplicate.desk_name * (duplicate.desk_name != kept.name)
    if kept.is_walk_in and duplicate.legal_name and not kept.legal_name:
        # Or results that were shown under a short name would come out under the full one.
        changes |= {"name": duplicate.name, "legal_name": kept.name * (kept.name != duplicate.name)}
    if not kept.id_checked_at:
        changes |= {name: getattr(duplicate, name) for name in ("id_checked_at", "id_checked_by")}
    changes["has_public_profile"] = kept.has_public_profile and duplicate.has_public_profile
    return {name: value for name, value in changes.items() if value != getattr(kept, name)}


def absorb(kept: User, duplicate: User) -> None:
    """The caller holds both locks, and has moved what the other apps keep."""
    changes = combined(kept, duplicate)
    if duplicate.email and "email" not in changes:
        addresses.remember(kept, duplicate.email)
    for former in duplicate.former_addresses.all():
        kept.former_addresses.get_or_create(digest=former.digest)
    duplicate.duplicates.update(merged_into=kept)
    duplicate.merged_into = kept
    standing.erase(duplicate)  # First, since no two people may have one number or address.
    duplicate.former_addresses.all().delete()
    for name, value in changes.items():
        setattr(kept, name, value)
    kept.save()
    standing.take_over(kept, [duplicate])
    if duplicate.banned_at:
        standing.bar(kept, duplicate.ban_reason, duplicate.banned_at)
