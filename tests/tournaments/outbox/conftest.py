import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tournaments.models import Webhook


class Receiver(ThreadingHTTPServer):
    """On loopback. `answer(request)` writes the whole answer."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook?key=1"
        self.requests, self.over = [], threading.Event()
        self.answers_with(204)

    def answers_with(self, status, body=b"", header=b""):
        head = b"HTTP/1.0 %d X\r\n%b\r\n" % (status, header)
        self.answer = lambda request: request.wfile.write(head + body)

    def heard(self):
        """Since this was last asked."""
        bodies, self.requests = [json.loads(one.body) for one in self.requests], []
        return bodies


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append(self)
        with suppress(OSError):
            self.server.answer(self)


@pytest.fixture
def receiver(settings):
    settings.CUTCARD_WEBHOOK_NETWORKS = ["127.0.0.1"]
    with Receiver() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.over.set()
        server.shutdown()


@pytest.fixture
def webhook(db, receiver, monkeypatch):
    monkeypatch.setattr("tournaments.outbox.webhooks.sending.TURN_SECONDS", 10**6)
    return Webhook.objects.create(name="Club site", url=receiver.url)
