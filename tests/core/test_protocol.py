"""Real sockets to uvicorn with our protocol, on each event loop that it runs on."""

import asyncio
import gc
import socket
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random
from unittest.mock import Mock

import pytest
import uvicorn
from uvicorn.server import ServerState
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.sync.client import connect

from core.realtime import protocol, sockets
from core.realtime.admission import admission
from tests.support.waiting import wait_for

PAGE = "é" * 100_000
StockProtocol = protocol.SocketProtocol.__base__
HANDSHAKE = (
    b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


class Echo(sockets.Socket):
    kind = "page"

    async def connect(self):
        pass

    async def receive(self, text_data=None, bytes_data=None):
        match text_data.split():
            case ["repeat", text, times]:
                self.push(text * int(times))
            case ["pages", count]:
                for _ in range(int(count)):
                    self.push(PAGE)
                    await asyncio.sleep(0)
            case ["leave"]:
                self.hang_up(sockets.NOT_FOUND)


class Site:
    def __init__(self, port):
        self.port = port
        self.parts = []  # weak references to what each socket is made of
        self.tune = lambda connection: None

    async def __call__(self, scope, receive, send):
        if scope["type"] == "lifespan":
            await receive()
            await send({"type": "lifespan.startup.complete"})
            await receive()
            await admission().stop()
            await send({"type": "lifespan.shutdown.complete"})
            return
        consumer, ours = Echo(), send.__self__
        self.parts += map(weakref.ref, (consumer, ours, ours.conn, ours.conn.parser, ours.queue))
        self.tune(ours)
        await consumer(scope, receive, send)

    def connect(self, **options):
        return connect(f"ws://127.0.0.1:{self.port}/", proxy=None, **options)

    def wait_until_freed(self):
        assert self.parts
        wait_for(lambda: not any(part() for part in self.parts), "the socket to be freed")


@pytest.fixture(params=["asyncio", "uvloop"])
def echo(request):
    listener = socket.create_server(("127.0.0.1", 0))
    site = Site(listener.getsockname()[1])
    config = uvicorn.Config(
        site,
        log_config=None,
        loop=request.param,
        ws=protocol.SocketProtocol,
        ws_max_size=protocol.MAX_FRAME_BYTES,
        ws_per_message_deflate=False,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    wait_for(lambda: server.started, "the server")
    gc.disable()
    yield site
    gc.enable()
    server.should_exit = True
    thread.join()


def test_texts_of_every_length_arrive_whole_and_in_order(echo):
    sizes = [0, 125, 126, 4_096, 65_535, 65_536, 200_000, 1]
    wanted = [(letter, size) for size in sizes for letter in "aé"]
    with echo.connect() as client:
        for letter, size in wanted:
            client.send(["repeat ", f"{letter} {size}"] if size == 1 else f"repeat {letter} {size}")
        for letter, size in wanted:
            assert client.recv(timeout=20) == letter * size


def test_a_page_is_framed_once_for_all_its_readers(echo):
    protocol._shared_frame.cache_clear()
    with echo.connect() as first, echo.connect() as second:
        for client in (first, second):
            client.send("pages 3")
        assert [one.recv(timeout=20) for one in (first, second) * 3] == [PAGE] * 6
    assert protocol._shared_frame.cache_info()[:2] == (5, 1)  # hits, misses


def test_a_closed_socket_is_freed_without_a_collection(echo):
    def ended_by(message):
        with echo.connect() as client:
            client.send(message)
            with pytest.raises(ConnectionClosed) as closing:
                client.recv(timeout=20)
        return closing.value.rcvd.code

    with echo.connect() as polite, echo.connect() as vanishing:
        polite.send("repeat a 1")
        assert polite.recv(timeout=20) == "a"
        vanishing.socket.shutdown(socket.SHUT_RDWR)
    assert ended_by("leave") == sockets.NOT_FOUND
    assert ended_by("a" * (protocol.MAX_FRAME_BYTES + 1)) == 1009
    with echo.connect() as flooding, suppress(ConnectionClosed):
        for _ in range(2 * protocol.BURST_BYTES // 100):
            flooding.pong(b"a" * 100)
        flooding.recv(timeout=20)
    assert flooding.close_code == protocol.TOO_MUCH
    echo.wait_until_freed()


def test_a_client_that_never_reads_again_is_let_go(echo):
    def hurry(ours):
        ours.ping_interval, ours.ping_timeout, ours.close_timeout = 0.2, 0.05, 0.05
        wire = ours.transport.get_extra_info("socket")
        wire.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)

    echo.tune = hurry
    with echo.connect(max_queue=1, max_size=None, close_timeout=0) as client:
        client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        for _ in range(3):
            client.send("repeat a 1")  # These fill its queue, so that it reads no more.
        client.send("repeat a 4000000")
        echo.wait_until_freed()


def heard_by(kind, reads):
    """What the site is given and what the client is answered, with no site and no network."""

    async def idle(scope, receive, send):
        await asyncio.Event().wait()

    async def scene():
        config = uvicorn.Config(idle, log_config=None)
        transport = Mock(get_extra_info=lambda *_: None)
        transport.is_closing = lambda: transport.close.called
        server, heard = kind(config, ServerState(), {}), []
        server.connection_made(transport)
        server.data_received(HANDSHAKE)
        await server.send({"type": "websocket.accept"})
        transport.write.reset_mock()
        for data in reads:
            while not server.queue.empty():
                heard.append(await server.receive())
            if not transport.is_closing():
                server.data_received(data)
        while not server.queue.empty():
            heard.append(await server.receive())
        return heard, b"".join(call.args[0] for call in transport.write.call_args_list)

    with ThreadPoolExecutor() as threads:
        return threads.submit(asyncio.run, scene()).result()


def test_however_input_is_cut_up_it_is_read_as_uvicorn_reads_it():
    def masked(opcode, data, fin=True):
        return Frame(opcode, data, fin).serialize(mask=True)

    move = masked(Opcode.TEXT, b'{"type":"ping"}')
    good = [move] * 6 + [
        masked(Opcode.TEXT, b""),
        masked(Opcode.TEXT, b"a" * 125),
        masked(Opcode.TEXT, b"a" * 126),
        masked(Opcode.TEXT, "é".encode()),
        masked(Opcode.PING, b"a"),
        masked(Opcode.PONG, b"a"),
        masked(Opcode.TEXT, b"a", fin=False) + masked(Opcode.CONT, b"b"),
        b"\x82" + bytes([0x80 + len(move)]) + bytes(4) + move,  # A frame inside a frame.
    ]
    last = [
        move,
        masked(Opcode.CLOSE, b""),
        masked(Opcode.CONT, b"a"),
        masked(Opcode.TEXT, b"a", fin=False) + move,
        Frame(Opcode.TEXT, b"not masked").serialize(mask=False),
        b"\xc1" + move[1:],
    ]
    dice = Random(1)
    for _ in range(200):
        reads = []
        for frame in dice.choices(good, k=4):
            cut = dice.choice([6, dice.randint(1, len(frame))] + [len(frame)] * 4)
            if reads and dice.random() < 0.3:
                frame, cut = reads[-1] + frame, len(reads.pop()) + cut
            reads += filter(None, (frame[:cut], frame[cut:]))
        reads.append(dice.choice(last))
        ours, stock = (heard_by(kind, reads) for kind in (protocol.SocketProtocol, StockProtocol))
        assert ours == stock, reads
        assert ours[0]
