"""A person's own details."""

from itertools import count

from allauth.mfa.utils import is_mfa_enabled
from django.core.exceptions import ValidationError

from accounts import hooks, names
from accounts.models import User


def is_name_free(name: str, user: User | None = None) -> bool:
    holders = User.objects.filter(kind=User.Kind.PLAYER, name_key=names.name_key(name))
    others = holders.exclude(pk=user.pk) if user else holders
    return not names.is_reserved(name) and not others.exists()


def clean_player_name(text: str, user: User | None = None) -> str:
    name = names.clean_name(text)
    if not is_name_free(name, user):
        raise ValidationError("That name is taken. Choose another.")
    return name


def numbered_name(name: str) -> str:
    numbered = (f"{name[: names.MAX_LENGTH - 8]} ({number})" for number in count(2))
    return next(filter(is_name_free, numbered))


def claim_walk_in(user: User) -> None:
    """A walk-in who signs in becomes a player, whose age and name the site itself checks."""
    if user.kind != User.Kind.WALK_IN:
        return
    if not is_name_free(user.name):
        user.name = numbered_name(user.name)
    user.kind = User.Kind.PLAYER
    user.save(update_fields=["name", "kind"])


def personal_data(user: User) -> dict[str, object]:
    account = {
        "name": user.name,
        "legal_name": user.legal_name or None,
        "member_number": user.member_number,
        "phone": user.phone or None,
        "id_checked": user.id_checked_at,
        "public_profile": user.has_public_profile,
        "email": user.email,
        "date_of_birth": user.born,
        "time_zone": user.time_zone,
        "joined": user.joined_at,
        "last_sign_in": user.last_login,
        "two_factor": is_mfa_enabled(user),
        "self_excluded_until": user.excluded_until,
    }
    merged = [_sections(one) for one in user.duplicates.order_by("pk")]
    return {"account": account} | _sections(user) | ({"merged_records": merged} if merged else {})


def _sections(user: User) -> dict[str, object]:
    return {name: part(user) for name, part in hooks.data_sections.items()}
