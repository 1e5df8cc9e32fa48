"""Somebody with a page open. Each look checks that one stamp never stands for two own parts."""

import re

from django.test import Client

from tests.support.live_pages import socket_of

_TICKING = re.compile(r'data-countdown>[^<]*|name="csrfmiddlewaretoken" value="\w+"')


class Reader:
    def __init__(self, user, path):
        self.client, self.path = Client(headers={"X-Live-Refresh": "1"}), path
        self.client.force_login(user)
        self.parts_by_stamp = {}

    def look(self):
        response = self.client.get(self.path)
        page = response.text
        for shared in response.wsgi_request.rendering.parts:
            page = page.replace(shared, "")
        own = _TICKING.sub("", page[page.index("<main") : page.index("</main>")])
        assert self.parts_by_stamp.setdefault(socket_of(response.text)[1]["stamp"], own) == own
        return " ".join(re.sub(r"<[^>]*>", "", own.replace("</time>", "></time>")).split())
