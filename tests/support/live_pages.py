"""A live page's socket, read as static/js/live/page.js reads it."""

import html
import re
from urllib.parse import parse_qsl


def socket_of(page, path=""):
    """Its name and its query."""
    query = html.unescape(re.search(r'data-socket="([^"]*)"', page)[1])
    fields = dict(parse_qsl(query, keep_blank_values=True))
    address = {"address": path} if "address" in fields else {}
    return re.search(r'data-live="([^"]+)"', page)[1], fields | address


def put_together(lines, pieces):
    return [
        line
        for piece in pieces
        for line in (piece.split("\n") if isinstance(piece, str) else lines[piece[0] : sum(piece)])
    ]


class Watcher:
    def __init__(self, client):
        self.client, self.lines, self.heard = client, [], []

    @property
    def text(self):
        return "\n".join(self.lines)

    def until(self, wanted):
        def take(message):
            self.heard.append(message)
            if message["type"] == "parts":
                self.lines = put_together(self.lines, message["lines"])
            return wanted(message)

        return self.client.until(take)

    def next(self, kind):
        return self.until(lambda message: message["type"] == kind)

    def sees(self, text):
        return self.until(lambda message: text in self.text)

    @property
    def kinds(self):
        return {message["type"] for message in self.heard}
