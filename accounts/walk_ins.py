"""Accounts for people whom staff have listed."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.contrib.auth.hashers import make_password

from accounts import addresses, names, standing
from accounts.models import User
from core import bulk


class Details(NamedTuple):
    """The number and phone have been through `accounts.members`."""

    email: str | None
    name: str
    born: date | None
    member_number: str | None = None
    phone: str = ""
    public_name: str = ""  # if the public is not to see `name`


def drafts(people: Sequence[Details]) -> list[User]:
    """They are not stored."""
    shared = {"kind": User.Kind.WALK_IN.value, "password": make_password(None)}
    users = [
        User(
            email=one.email,
            name=names.clean_name(one.public_name or one.name),
            legal_name=names.clean_name(one.name) if one.public_name else "",
            born=one.born,
            member_number=one.member_number,
            phone=one.phone,
            **shared,
        )
        for one in people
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
