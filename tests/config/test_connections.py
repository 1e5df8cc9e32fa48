"""Real connections to uvicorn as the site sets it up. Its seconds pass only when a test says so."""

import asyncio
import socket
import threading
from contextlib import ExitStack

import pytest
import uvicorn

from config import connections as limits
from config import server
from tests.support.waiting import wait_for

GET = b"GET / HTTP/1.1\r\nHost: localhost\r\n"
HANDSHAKE = GET + (
    b"Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: c2l4dGVlbiBieXRlcyBvaw==\r\n"
)
CHUNKED = b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
LARGE = 16 * 2**20  # More than the kernel buffers.


def post(length, path="/"):
    return f"POST {path} HTTP/1.1\r\nContent-Length: {length}\r\n\r\n".encode()


async def application(scope, receive, send):
    """Answers with the size of the body."""
    if scope["type"] == "websocket":
        await receive()
        await send({"type": "websocket.accept"})
        while text := (await receive()).get("text"):
            await send({"type": "websocket.send", "text": text})
        return
    size, more = 0, scope["path"] != "/early"
    while more:
        message = await receive()
        size, more = size + len(message.get("body", b"")), message.get("more_body")
    if scope["path"] == "/slow":
        await receive()  # Until the client has gone.
    body = b"x" * LARGE if scope["path"] == "/large" else b"got %d" % size
    headers = [(b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send({"type": "http.response.body", "body": body})


class Client:
    def __init__(self, wire, peer):
        self.wire, self.peer, self.sent = wire, peer, 0

    def send(self, data):
        self.wire.sendall(data)
        self.sent += len(data)
        wait_for(lambda: self.peer.received == self.sent, "the server to read")

    def answer(self, ending):
        text = b""
        while not text.endswith(ending):
            text += (more := self.wire.recv(2**16))
            assert more, text
        return int(text.split()[1])

    def let_pass(self, seconds):
        """True if the server still serves the connection."""

        async def count():
            for _ in range(seconds):
                if self.peer.next_second and not self.peer.lost:
                    due, self.peer.next_second = self.peer.next_second, None
                    due()
            return not (self.peer._refused or self.peer.transport.is_closing())

        return asyncio.run_coroutine_threadsafe(count(), self.peer.loop).result(30)


@pytest.fixture(scope="module", params=["uvloop", "asyncio"])
def site(request):
    config, peers = server.configure(), {}

    class Stepped(config.http):
        received, lost = 0, False

        def connection_made(self, transport):
            super().connection_made(transport)
            self._timer.cancel()
            self.next_second, self._later = self._count_a_second, self._keep
            peers[transport.get_extra_info("peername")] = self

        def _keep(self, seconds, call):
            self.next_second = call
            return self._timer

        def data_received(self, data):
            super().data_received(data)
            self.received += len(data)

        def connection_lost(self, exc):
            super().connection_lost(exc)
            self.lost = True

    config.app, config.factory, config.lifespan = application, False, "off"
    config.http, config.loop, config.timeout_graceful_shutdown = Stepped, request.param, 0
    running, listener = uvicorn.Server(config), socket.create_server(("127.0.0.1", 0))
    thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
    thread.start()
    yield listener.getsockname(), peers
    running.should_exit = True
    thread.join()


@pytest.fixture
def client(site):
    address, peers = site
    with ExitStack() as stack:
        wire = stack.enter_context(socket.create_connection(address, timeout=30))
        wait_for(lambda: wire.getsockname() in peers, "the connection")
        yield Client(wire, peers.pop(wire.getsockname()))


def head_of(size):
    return (GET + b"X: ").ljust(size - 4, b"a") + b"\r\n\r\n"


def test_each_request_of_a_connection_may_have_a_head_of_just_the_limit(client):
    client.send((GET + b"\r\n") * limits.MAX_UNANSWERED)
    answers = b""
    while answers.count(b"got 0") < limits.MAX_UNANSWERED:
        answers += client.wire.recv(2**16) or pytest.fail("The connection was closed.")
    for _ in range(2):
        client.send(head_of(limits.MAX_HEAD_BYTES))
        assert client.answer(b"got 0") == 200
    client.send(head_of(limits.MAX_HEAD_BYTES + 1))
    assert client.answer(b"32 KB at most.") == 431


@pytest.mark.parametrize(
    ("start", "filler"),
    [
        (b"GET /", b"a"),
        (GET, b"a:b\r\n"),
        (HANDSHAKE + b"X: ", b"a"),
        (b"", b"\r\n"),
        (CHUNKED + b"0\r\nTrailer: ", b"a"),
    ],
    ids=["address", "many headers", "handshake", "empty lines", "trailer"],
)
def test_whatever_is_not_body_is_refused_at_the_limit(client, start, filler):
    client.wire.sendall(start + filler * (70_000 // len(filler)))
    assert client.answer(b"32 KB at most.") == 431
    assert not client.let_pass(1)
    wait_for(lambda: client.peer.lost, "the connection to close")


def test_a_large_body_arrives_whole(client):
    client.send(post(3_000_000) + b"x" * 3_000_000)
    assert client.answer(b"got 3000000") == 200


@pytest.mark.parametrize("before", [b"", GET + b"\r\n"], ids=["new", "used"])
def test_an_idle_connection_is_closed(client, before):
    if before:
        client.send(before)
        client.answer(b"got 0")
    assert client.let_pass(limits.HEAD_SECONDS)
    assert not client.let_pass(1)
    assert client.wire.recv(1) == b""


def test_a_connection_is_idle_too_once_a_body_has_followed_its_answer(client):
    client.send(post(1, "/early"))
    client.answer(b"got 0")
    client.send(b"x")
    assert not client.let_pass(limits.HEAD_SECONDS + 1)


def test_a_head_that_trickles_gains_no_time(client):
    assert client.let_pass(limits.HEAD_SECONDS)
    client.send(GET)
    for _ in range(limits.HEAD_SECONDS):
        client.send(b"a:b\r\n")
        assert client.let_pass(1)
    assert not client.let_pass(1)
    assert client.answer(b"too long to arrive.") == 408


def test_a_body_that_trickles_is_refused_however_fast_it_began(client):
    client.send(post(2**20) + b"x" * 500_000)
    for _ in range(6):
        assert client.let_pass(10)
        client.send(b"x")
    assert not client.let_pass(2)
    assert client.answer(b"too long to arrive.") == 408


def test_a_slow_upload_with_long_gaps_arrives(client):
    client.send(post(20 * 25_000))
    for _ in range(20):
        assert client.let_pass(50)
        client.send(b"x" * 25_000)
    assert client.answer(b"got 500000") == 200


def test_the_time_that_the_server_takes_is_not_held_against_a_client(client):
    client.send(post(0, "/slow"))
    assert client.let_pass(1_000)
    # Uvicorn's own limit reads the clock, and would drop a request that came during a stall.
    assert server.configure().timeout_keep_alive >= 3_600


def test_a_client_that_never_reads_is_dropped_and_a_slow_one_is_not(client):
    unsent = client.peer.transport.get_write_buffer_size
    client.wire.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**17)
    client.send(b"GET /large HTTP/1.1\r\nConnection: close\r\n\r\n")
    wait_for(unsent, "the answer")
    for _ in range(2):
        client.let_pass(limits.UNREAD_SECONDS - 5)
        before = unsent()
        assert before
        while unsent() == before:
            assert client.wire.recv(2**16)
    wait_for(lambda: client.let_pass(limits.UNREAD_SECONDS + 1) or client.peer.lost, "the drop")
    assert client.peer.lost


def test_requests_cannot_pile_up_behind_an_unanswered_one(client):
    client.send(post(0, "/slow") + (GET + b"\r\n") * limits.MAX_UNANSWERED)
    wait_for(lambda: client.peer.lost, "the connection to close")


def test_a_socket_outlives_the_limits_of_its_handshake(client):
    client.send(HANDSHAKE + b"\r\n")
    assert client.answer(b"\r\n\r\n") == 101
    assert client.let_pass(1_000)
    client.wire.sendall(b"\x81\x82\0\0\0\0hi")
    assert client.wire.recv(4) == b"\x81\x02hi"
