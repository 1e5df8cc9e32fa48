"""Answering HTTP: from a shared copy, from a page thread, or with "busy"."""

import re
import time
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestAborted
from django.http import HttpResponseBase
from django.template.loader import render_to_string

from core.database import Threads
from core.realtime.loops import one_per_loop
from core.serving import gate
from core.serving.answers import Answer
from core.serving.copies import KEEP_SECONDS, Address, copies
from core.serving.handler import handler, respond
from core.serving.renderer import renderer
from core.serving.sharing import Rendering, is_shared

RETRY_SECONDS = 5
# These must answer when nothing else can, so they have threads of their own.
MONITORS = ("/healthz", "/metrics")
_TABLE_PAGE = re.compile(r"/tables/\w+/")
_READS = ("GET", "HEAD")
_PLAIN = ("method", "scheme", "root_path", "path", "query_string", "headers", "client", "server")

monitor_threads = one_per_loop(partial(Threads, 2, "monitor"))


def _is_known(asked: Mapping[bytes, bytes]) -> bool:
    """They may be signed in, or have a message waiting. Only a page thread can tell."""
    cookies = asked.get(b"cookie", b"")
    names = (f"{settings.SESSION_COOKIE_NAME}=".encode(), b"messages=")
    return b"authorization" in asked or any(name in cookies for name in names)


def lane_of(method: str, path: str, asked: Mapping[bytes, bytes]) -> gate.Lane:
    known = _is_known(asked)
    if known and path.startswith("/admin/"):
        return gate.STAFF
    if known and _TABLE_PAGE.fullmatch(path):
        return gate.TABLES
    # A page with no socket has only its own requests to learn of its table by.
    if known and asked.get(b"x-live-refresh", b"no socket") == b"no socket":
        return gate.PLAYERS
    signing_in = method not in _READS or path.startswith(("/accounts/", "/admin/"))
    return gate.NEWCOMERS if signing_in else gate.SPECTATORS


@cache
def _busy(seconds: int, *, as_page: bool, will_retry: bool) -> Answer:
    headers = [(b"retry-after", b"%d" % seconds), (b"cache-control", b"no-store")]
    if not as_page:
        reason = b"The site is very busy, and did nothing with this. Try again in a moment."
        body = b'{"detail":"%b","error":"%b"}' % (reason, reason)
        return Answer(503, [*headers, (b"content-type", b"application/json")], body)
    page = render_to_string("busy.html", {"retry_seconds": seconds * will_retry})
    return Answer(503, [*headers, (b"content-type", b"text/html; charset=utf-8")], page.encode())


async def serve(scope: Any, receive: Any, send: Any) -> None:
    asked = dict(scope["headers"])
    try:
        answer = await _answer(scope, asked, receive)
    except RequestAborted:
        return
    except gate.BusyError:
        as_page = b"text/html" in asked.get(b"accept", b"")
        answer = _busy(RETRY_SECONDS, as_page=as_page, will_retry=scope["method"] in _READS)
    if isinstance(answer, Answer):
        await answer.send(asked, send)
    else:
        await handler().send_response(answer, send)


async def _answer(
    scope: Any, asked: Mapping[bytes, bytes], receive: Any
) -> Answer | HttpResponseBase:
    method, path = scope["method"], scope["path"]
    if path in MONITORS:  # With a cookie, it would wait for the database to name the user.
        scope = scope | {"headers": [one for one in asked.items() if one[0] != b"cookie"]}
        return await monitor_threads().run(respond, scope, Rendering())
    lane, rendering = lane_of(method, path, asked), Rendering()
    is_watched = method in _READS and is_shared(path)
    if only_reads := is_watched or (method in _READS and _TABLE_PAGE.fullmatch(path)):
        renderer().note_a_page()
    if is_watched:
        address = Address(scope["scheme"], asked.get(b"host", b""), path, scope["query_string"])
        if not _is_known(asked) and (shared := await _shared(address)):
            return shared
        rendering.look_up = copies().look_up_for(address)
    # A page that only reads has no use for it, but `receive` then returns only if they leave.
    with await handler().read_body(receive) as body:
        if only_reads:
            plain = {name: scope[name] for name in _PLAIN if name in scope}
            return await _reading_gate().run(lane, partial(respond, plain, rendering), gone=receive)
        work = partial(handler().respond, scope, rendering, body)
        return await gate.gate().run(lane, work, gone=receive)


def _reading_gate() -> gate.Gate:
    return renderer() if renderer().is_ready else gate.gate()


async def _shared(address: Address) -> Answer | HttpResponseBase | None:
    """None if each visitor needs an answer of their own."""
    kept = copies()
    if copy := kept.usable(address):
        return copy.answer
    try:
        copy, response = await kept.make(address, partial(_reading_gate().run, gate.SPECTATORS))
    except gate.BusyError:
        copy, response = kept.latest(address), None
        if copy is None or time.monotonic() - copy.began > KEEP_SECONDS:
            raise
    return copy.answer if copy else response
