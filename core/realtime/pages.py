"""Live pages. The socket says only "changed"; the page then fetches itself (static/js/live.js)."""

import asyncio
from typing import Any

from core.realtime import topics
from core.realtime.sockets import Socket

QUIET_SECONDS = 1.0


def page_topic(name: str) -> str:
    return f"page.{name}"


def refresh_pages(name: str) -> None:
    """Once this transaction commits, update open pages whose `data-live` is this name."""
    topics.publish_on_commit(page_topic(name))


class PageSocket(Socket):
    kind = "page"
    _topic = ""
    _quiet = False
    _missed = False

    async def connect(self) -> None:
        self._topic = page_topic(self.scope["url_route"]["kwargs"]["name"])
        await topics.hub().listen(self._topic, self._changed)

    async def disconnect(self, code: int) -> None:
        await topics.hub().ignore(self._topic, self._changed)

    def _changed(self, message: dict[str, Any]) -> None:
        self._missed = self._quiet
        if not self._quiet:
            self._quiet = True
            self.push('{"type":"changed"}')
            asyncio.get_running_loop().call_later(QUIET_SECONDS, self._end_quiet)

    def _end_quiet(self) -> None:
        self._quiet = False
        if self._missed:
            self._changed({})
