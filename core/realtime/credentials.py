"""Whose a socket is, and whether that still holds."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, cast

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db.models.signals import post_delete, post_save
from django.http import HttpRequest, QueryDict
from django.http.cookie import parse_cookie
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.functional import SimpleLazyObject
from rest_framework.authtoken.models import Token

from core.errors import NotAllowedError
from core.realtime import topics

CHANGED_TOPIC = "credentials"


class Credential(NamedTuple):
    user_id: int
    key: str  # of the session, or of the token
    password: str | None  # the stored hash. A token outlives a change of password, so it has none

    def __repr__(self) -> str:
        return f"Credential(user_id={self.user_id})"


def offered(headers: Mapping[bytes, bytes]) -> tuple[str | None, str]:
    """The token, if there is one, and the session key."""
    scheme, _, token = headers.get(b"authorization", b"").decode("latin-1").partition(" ")
    cookies = parse_cookie(headers.get(b"cookie", b"").decode("latin-1"))
    session_key = cookies.get(settings.SESSION_COOKIE_NAME, "")
    return (
        token.strip() if scheme.lower() == "token" else None,
        session_key if session_key.isalnum() else "",
    )


def identify(
    offers: Sequence[tuple[str | None, str]],
) -> list[Credential | NotAllowedError | None]:
    """A lapsed session is a spectator's. A program with a bad token is told so."""
    tokens = _of_tokens({token for token, _ in offers if token and token.isalnum()})
    sessions = _of_sessions({key for token, key in offers if token is None})
    return [
        sessions.get(key)
        if token is None
        else tokens.get(token) or NotAllowedError("This token is not valid.")
        for token, key in offers
    ]


def _of_tokens(keys: set[str]) -> dict[str, Credential]:
    owners = Token.objects.filter(key__in=keys, user__is_active=True).values_list("key", "user")
    return {key: Credential(user_id, key, None) for key, user_id in owners}


def _of_sessions(keys: set[str]) -> dict[str, Credential]:
    """The checks of `django.contrib.auth.get_user`, for many at once."""
    rows = Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now())
    decode = SessionStore().decode
    sessions = {key: decode(data) for key, data in rows.values_list("pk", "session_data")}
    owners = {
        key: int(session[auth.SESSION_KEY])
        for key, session in sessions.items()
        if session.get(auth.BACKEND_SESSION_KEY) in settings.AUTHENTICATION_BACKENDS
    }
    active = auth.get_user_model().objects.filter(is_active=True).only("password")
    users = active.in_bulk(set(owners.values()))
    return {
        key: Credential(user.pk, key, user.password)
        for key, user_id in owners.items()
        if (user := users.get(user_id))
        and constant_time_compare(
            sessions[key].get(auth.HASH_SESSION_KEY, ""), user.get_session_auth_hash()
        )
    }


def as_request(scope: Mapping[str, Any], user_id: int | None) -> HttpRequest:
    """A socket's visitor as a view has them. The user and the session are loaded only if used."""
    request: Any = HttpRequest()
    request.GET = QueryDict(scope["query_string"])
    request.session = SessionStore(offered(dict(scope["headers"]))[1])
    request.user = SimpleLazyObject(
        lambda: auth.get_user_model().objects.filter(pk=user_id or 0).first() or AnonymousUser()
    )
    return cast(HttpRequest, request)


def lapsed(credentials: Collection[Credential]) -> set[Credential]:
    users = auth.get_user_model().objects.filter(pk__in={one.user_id for one in credentials})
    passwords = dict(users.filter(is_active=True).values_list("pk", "password"))
    session_keys = [one.key for one in credentials if one.password is not None]
    sessions = Session.objects.filter(pk__in=session_keys, expire_date__gt=timezone.now())
    tokens = Token.objects.filter(pk__in=[one.key for one in credentials if one.password is None])
    keys = {*sessions.values_list("pk", flat=True), *tokens.values_list("pk", flat=True)}
    return {
        one
        for one in credentials
        if one.key not in keys
        or one.user_id not in passwords
        or one.password not in (None, passwords[one.user_id])
    }


def announce_changes() -> None:
    """Have every web process look at a user's sockets as soon as there is a reason to."""
    post_save.connect(_user_saved, auth.get_user_model())
    post_delete.connect(_token_deleted, Token)
    auth.user_logged_out.connect(_signed_out)


def _user_saved(instance: Any, created: bool, **signal: Any) -> None:
    if not created:
        topics.publish_on_commit(CHANGED_TOPIC, user=instance.pk)


def _token_deleted(instance: Token, **signal: Any) -> None:
    topics.publish_on_commit(CHANGED_TOPIC, user=instance.user_id)


def _signed_out(request: HttpRequest, user: Any, **signal: Any) -> None:
    if user is not None:
        # Django signals first and deletes the session afterwards, which is too late for us.
        request.session.delete()
        topics.publish_on_commit(CHANGED_TOPIC, user=user.pk)
