"""Downloads list a whole field or replay a whole table, so their rate is limited."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core import throttle

MOST_A_MINUTE = 60


def limited(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def counted(request: HttpRequest, **arguments: Any) -> HttpResponse:
        who = request.user.pk or request.META.get("REMOTE_ADDR")
        if throttle.allow(f"downloads:{who}", times=MOST_A_MINUTE, seconds=60):
            return view(request, **arguments)
        response = render(request, "429.html", status=429)
        response["Retry-After"] = "60"
        return response

    return counted
