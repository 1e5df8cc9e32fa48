"""API tokens. They are made on a signed-in page, so there is no way round two-factor sign-in."""

from typing import Any

from allauth.account.decorators import reauthentication_required
from django.contrib.auth.decorators import login_required
from django.db.transaction import atomic
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from rest_framework.authtoken.models import Token

from accounts.models import User
from accounts.pages import signed_in


def revoke(user: User, **signal: Any) -> None:
    Token.objects.filter(user=user).delete()


@atomic
def renew(user: User) -> str:
    User.objects.select_for_update().get(pk=user.pk)  # A double click makes one after the other.
    revoke(user)
    return str(Token.objects.create(user=user).key)


@never_cache
@login_required
@reauthentication_required  # type: ignore[untyped-decorator]
def token_page(request: HttpRequest) -> HttpResponse:
    user, key = signed_in(request), None
    if "renew" in request.POST:
        key = renew(user)
    elif "revoke" in request.POST:
        revoke(user)
    made = Token.objects.filter(user=user).values_list("created", flat=True).first()
    return render(request, "accounts/token.html", {"key": key, "made": made})
