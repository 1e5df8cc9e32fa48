"""Accounts for people whom staff have listed."""

from collections.abc import Sequence
from datetime import date

from django.contrib.auth.hashers import make_password

from accounts import addresses, names, standing
from accounts.models import User
from core import bulk


def drafts(people: Sequence[tuple[str | None, str, date | None]]) -> list[User]:
    """From each address, name and date of birth. They are not stored."""
    shared = {"kind": User.Kind.WALK_IN.value, "password": make_password(None)}
    users = [
        User(email=email, name=names.clean_name(name), born=born, **shared)
        for email, name, born in people
    ]
    for user in users:
        user.tidy()
    return users


def store(users: Sequence[User]) -> None:
    """In a few statements, with what `save` does about an address that has had another owner."""
    bulk.create(users)
    owners = addresses.former_owners([user.email for user in users if user.email])
    for user in users:
        if user.email in owners:
            standing.take_over(user, owners[user.email])
