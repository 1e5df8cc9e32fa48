from collections import Counter
from urllib.parse import urlencode

import httpx
import pytest

from core.serving.handler import Handler
from tests.support.browser import session_cookie
from tests.support.live_pages import Watcher, socket_of


@pytest.fixture
def rendered(monkeypatch):
    """How often each path has reached Django. No copy expires meanwhile."""
    counts, respond = Counter(), Handler.respond

    def counting(self, scope, *rest):
        counts[scope["path"]] += 1
        return respond(self, scope, *rest)

    monkeypatch.setattr(Handler, "respond", counting)
    monkeypatch.setattr("core.serving.copies.KEEP_SECONDS", 10**6)
    return counts


@pytest.fixture
def get(site):
    with httpx.Client(base_url=site, trust_env=False, timeout=60) as web:

        def ask(path, user=None, **headers):
            web.cookies.clear()
            cookie = {"Cookie": "{name}={value}".format(**session_cookie(user))} if user else {}
            return web.get(path, headers=cookie | headers)

        yield ask


@pytest.fixture
def watch(get, join, monkeypatch):
    """Load a page and open its socket, as a browser does. Keywords change the socket's query."""
    monkeypatch.setattr("core.serving.feeds.QUIET_SECONDS", 0.01)

    def open_page(path, user=None, *, socket_user=None, **changes):
        name, query = socket_of(get(path, user).text, path)
        query = f"?{urlencode(query | changes)}"
        return Watcher(join(name, socket_user or user, kind="pages", query=query))

    return open_page
