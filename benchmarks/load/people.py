"""Accounts for a benchmark, made in bulk."""

from datetime import date

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.utils.crypto import get_random_string

from accounts.models import User
from core import clock


def people(count: int, password: str = "!") -> list[User]:
    first = User.objects.count()
    return User.objects.bulk_create(
        User(
            name=f"Player {n}",
            name_key=f"player{n}",
            email=f"player{n}@example.com",
            born=date(1990, 1, 1),
            password=password,
        )
        for n in range(first, first + count)
    )


def sign_in(users: list[User]) -> list[str]:
    def data(user: User) -> dict[str, str]:
        return {
            auth.SESSION_KEY: str(user.pk),
            auth.BACKEND_SESSION_KEY: settings.AUTHENTICATION_BACKENDS[0],
            auth.HASH_SESSION_KEY: user.get_session_auth_hash(),
        }

    rows = [
        Session(get_random_string(32).lower(), SessionStore().encode(data(user)), clock.after(3600))
        for user in users
    ]
    return [row.session_key for row in Session.objects.bulk_create(rows)]
