"""Making a page live. Call these before loading anything that the page shows."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from django.http import HttpRequest

from core.realtime.pages import LOBBY
from core.serving.news import News
from core.serving.sharing import rendering_of
from tournaments.entries import news
from tournaments.events import access
from tournaments.models import Event


def show(request: HttpRequest, event: Event) -> None:
    """The page is the same for everybody."""
    rendering_of(request).begin(event.page, access.watch_key(event))


def show_with_own_part(request: HttpRequest, event: Event) -> News:
    show(request, event)
    rendering_of(request).socket_query["about"] = event.pk
    return _stamp(request, partial(news.of_event, event))


def show_lobby(request: HttpRequest) -> None:
    rendering_of(request).begin(LOBBY, "")
    show_own_events(request)


def show_own_events(request: HttpRequest) -> None:
    _stamp(request, news.of_lobby)


def _stamp(request: HttpRequest, ask: Callable[[Sequence[int]], Mapping[int, News]]) -> News:
    user_id = request.user.pk
    own = ask([user_id])[user_id] if user_id else News("")
    rendering_of(request).socket_query["stamp"] = own.stamp
    return own
