"""What a view says of a page that a crowd may watch (docs/architecture.md, "Crowds").

The server renders such a page for a stand-in: a visitor who is not signed in. Its `{% shared %}`
parts then go to everybody, so nothing personal can be among them.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any, TypeVar, cast

from django.http import HttpRequest
from django.urls import Resolver404, resolve

T = TypeVar("T")
View = TypeVar("View", bound=Callable[..., Any])


def _nothing(key: str) -> Mapping[str, Any]:
    return {}


@dataclass
class Rendering:
    """Travels with a request."""

    # The shared things of the latest copy of this page, given its key.
    look_up: Callable[[str], Mapping[str, Any]] = _nothing
    offered_key: str = ""  # what a stand-in has in place of an invitation
    page: str = ""
    socket_query: dict[str, str | int] = field(default_factory=dict)
    ready: Mapping[str, Any] = field(default_factory=dict)
    parts: list[str] = field(default_factory=list)
    made: dict[str, Any] = field(default_factory=dict)
    changes_at: datetime | None = None

    def begin(self, page: str, key: str) -> None:
        self.page, self.ready = page, self.look_up(key)
        self.socket_query |= {"address": "", "key": key}  # The browser fills in its address.

    def shared(self, name: str, make: Callable[[], T]) -> T:
        """From the latest copy if there is one. It must not depend on who is asking."""
        if name in self.ready:
            return cast(T, self.ready[name])
        self.made[name] = made = make()
        return made


def rendering_of(request: HttpRequest) -> Rendering:
    return cast(Rendering, vars(request).setdefault("rendering", Rendering()))


def shared_page(view: View) -> View:
    """Signed-out visitors to this view get one copy between them."""
    vars(view)["is_shared"] = True
    return view


@lru_cache(maxsize=2_000)
def is_shared(path: str) -> bool:
    try:
        return hasattr(resolve(path).func, "is_shared")
    except Resolver404:
        return False
