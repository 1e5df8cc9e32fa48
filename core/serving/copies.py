"""The latest rendering of each shared page, kept until something changes."""

import asyncio
import math
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from django.http import HttpResponse, HttpResponseBase

from core import clock
from core.realtime import pages, topics
from core.realtime.loops import one_per_loop
from core.serving.answers import Answer
from core.serving.handler import handler
from core.serving.sharing import Rendering
from core.throttle import Bucket

MOST_COPIES = 400
# In case word of a change was lost, or none was sent: somebody's new name, say.
KEEP_SECONDS = 10
# A crowd may be shown a copy this old, though it is out of date. Its socket then updates it.
CROWD_SECONDS = 2
# Until out-of-date pages are asked for faster than this, there is no crowd and nobody gets one.
RENDERINGS_AT_ONCE, RENDERINGS_PER_SECOND = 10, 1
SIGNED_IN_AT_ONCE, SIGNED_IN_PER_SECOND = 50, 5


class Address(NamedTuple):
    scheme: str
    host: bytes
    path: str
    query: bytes
    key: str = ""


class Copy(NamedTuple):
    page: str
    answer: Answer
    text: str  # its shared parts
    began: float
    expires: float


Outcome = tuple[Copy | None, HttpResponseBase]
Run = Callable[[Callable[[], Outcome]], Awaitable[Outcome]]


class _Things(NamedTuple):
    """What a copy shares with signed-in visitors' pages. It stays in the process that made it."""

    made: Mapping[str, Any]
    began: float
    expires: float


_things: dict[Address, _Things] = {}
_things_lock = threading.Lock()


def _keep_things(address: Address, things: _Things) -> None:
    with _things_lock:
        _things.pop(address, None)
        _things[address] = things
        _forget_the_oldest(_things)


def _shared_since(address: Address, changed_at: float, key: str) -> Mapping[str, Any]:
    """As `Rendering.look_up`, from a copy that is up to date."""
    found = _things.get(address._replace(key=key))
    is_current = found and changed_at < found.began and time.monotonic() < found.expires
    return found.made if found and is_current else {}


def _shared_in_a_crowd(address: Address, key: str) -> Mapping[str, Any]:
    """A feed takes a moment to replace a copy that has expired, and a crowd cannot wait."""
    found = _things.get(address._replace(key=key))
    return found.made if found and time.monotonic() < found.expires + CROWD_SECONDS else {}


def _forget_the_oldest(kept: dict[Address, Copy] | dict[Address, _Things]) -> None:
    """Any query makes a new address, so a count alone would let large pages fill the memory."""
    while kept:
        address = next(iter(kept))
        age = time.monotonic() - kept[address].began
        if len(kept) <= MOST_COPIES and age <= KEEP_SECONDS + CROWD_SECONDS:
            return
        del kept[address]


def _render(address: Address) -> Outcome:
    """There is no copy of a refusal, a redirect, or an answer that sets a cookie."""
    began, rendering = time.monotonic(), Rendering(offered_key=address.key)
    scope = {"method": "GET", "scheme": address.scheme, "path": address.path}
    asked = {"query_string": address.query, "headers": [(b"host", address.host)]}
    response = handler().respond(scope | asked, rendering)
    if response.status_code != 200 or response.cookies or not isinstance(response, HttpResponse):
        return None, response
    expires = began + KEEP_SECONDS
    if rendering.changes_at:
        left = (rendering.changes_at - clock.now()).total_seconds()
        expires = min(expires, time.monotonic() + left)
    headers = [(name.encode(), value.encode("latin-1")) for name, value in response.items()]
    answer, text = Answer(200, headers, response.content), "\n".join(rendering.parts)
    _keep_things(address, _Things(rendering.made, began, expires))
    return Copy(rendering.page, answer, text, began, expires), response


class Copies:
    def __init__(self) -> None:
        self._kept: dict[Address, Copy] = {}
        self._making: dict[Address, asyncio.Task[Outcome]] = {}
        self._changed_at: dict[str, float] = {}  # by page, the longest ago first
        self._spare = Bucket(RENDERINGS_AT_ONCE, RENDERINGS_PER_SECOND)
        self._few_signed_in = Bucket(SIGNED_IN_AT_ONCE, SIGNED_IN_PER_SECOND)
        self._pages: dict[str, str] = {}  # the name of each path that has had a copy
        self._all_changed_at = -math.inf
        topics.hub().listen(pages.TOPIC, self._hear)
        topics.hub().listen(pages.EVERYTHING, self._hear_of_everything)

    def _hear_of_everything(self, message: dict[str, Any]) -> None:
        self._all_changed_at = time.monotonic() + message["seconds"]

    def _hear(self, message: dict[str, Any]) -> None:
        now = time.monotonic()
        for page in message["pages"] if message["public"] else ():
            self._changed_at.pop(page, None)
            self._changed_at[page] = now
        while now - next(iter(self._changed_at.values()), now) > KEEP_SECONDS:
            del self._changed_at[next(iter(self._changed_at))]

    def _last_change(self, page: str) -> float:
        return max(self._all_changed_at, self._changed_at.get(page, -math.inf))

    def is_current(self, copy: Copy) -> bool:
        return time.monotonic() < copy.expires and self._last_change(copy.page) < copy.began

    def latest(self, address: Address) -> Copy | None:
        return self._kept.get(address)

    def usable(self, address: Address) -> Copy | None:
        copy = self._kept.get(address)
        if copy is None or self.is_current(copy):
            return copy
        if time.monotonic() - copy.began > CROWD_SECONDS or self._spare.take() >= 0:
            return None
        self._spare.take(-1)
        return copy

    def look_up_for(self, address: Address) -> Callable[[str], Mapping[str, Any]]:
        """For a signed-in visitor's `Rendering`. In a crowd, any copy will do."""
        if self._few_signed_in.take() < 0:
            return partial(_shared_in_a_crowd, address)
        page = self._pages.get(address.path)
        changed_at = time.monotonic() if page is None else self._last_change(page)
        return partial(_shared_since, address, changed_at)

    async def make(self, address: Address, run: Run) -> tuple[Copy | None, HttpResponseBase | None]:
        """All who ask meanwhile share the rendering. Only the first gets its response."""
        if address in self._making:
            return (await asyncio.shield(self._making[address]))[0], None
        making = self._making[address] = asyncio.create_task(self.render(address, run))
        making.add_done_callback(lambda _: self._making.pop(address))
        return await asyncio.shield(making)

    async def render(self, address: Address, run: Run) -> Outcome:
        copy, response = await run(partial(_render, address))
        other = self._kept.pop(address, None)
        if len(self._pages) > MOST_COPIES:
            self._pages.clear()
        if copy:
            self._pages[address.path] = copy.page
            self._kept[address] = other if other and other.began > copy.began else copy
        _forget_the_oldest(self._kept)
        return copy, response


copies = one_per_loop(Copies)
