"""One visitor's HTTP: cookies, a connection that is kept, and a cache of static files."""

import asyncio
import re
import sys
import zlib
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlencode, urljoin

_NAMED_BY_PAGE = re.compile(r'(?:href|src)="(/static/[^"]+)"')
_NAMED_BY_FILE = re.compile(r'(?:from |import |url\()"(\.[^"]+)"')
_HEADER = re.compile(rb"\r\n([\w-]+): ([^\r]*)")


class Reply(NamedTuple):
    status: int
    location: str
    body: bytes
    zipped: bool

    @property
    def text(self) -> str:
        return (zlib.decompress(self.body, 31) if self.zipped else self.body).decode()


@dataclass
class Traffic:
    """What all the visitors have asked for."""

    host: str = "127.0.0.1"
    answers: Counter[int] = field(default_factory=Counter)  # by status
    files: int = 0
    named_by: dict[str, list[str]] = field(default_factory=dict)  # so that each is read once


class Web:
    def __init__(self, traffic: Traffic, port: int, number: int, session: str = "") -> None:
        self.traffic, self.port = traffic, port
        # Each has a loopback address of its own, as the limits by address expect.
        self.address = f"127.1.{number // 250}.{number % 250 + 1}"
        self.cookies = {"sessionid": session} if session else {}
        self._held: set[str] = set()
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []
        self._closer: asyncio.TimerHandle | None = None

    @property
    def cookie(self) -> str:
        return "; ".join(f"{name}={value}" for name, value in self.cookies.items())

    async def ask(self, path: str, form: dict[str, str] | None = None, headers: str = "") -> Reply:
        body, kind = urlencode(form or {}), "Content-Type: application/x-www-form-urlencoded\r\n"
        of_form = "" if form is None else f"{kind}Content-Length: {len(body)}\r\n"
        request = (
            f"{'GET' if form is None else 'POST'} {path} HTTP/1.1\r\nHost: {self.traffic.host}\r\n"
            f"Accept: text/html,*/*\r\nAccept-Encoding: gzip\r\nCookie: {self.cookie}\r\n"
            f"{headers}{of_form}\r\n{body}"
        )
        reused = bool(self._idle)
        reader, writer = self._idle.pop() if reused else await self._connect()
        try:
            writer.write(request.encode())
            reply = await self._read(reader)
        except BaseException as error:
            writer.transport.abort()
            if reused and isinstance(error, ConnectionError | asyncio.IncompleteReadError):
                return await self.ask(path, form, headers)  # The server had let it go.
            raise
        self._keep(reader, writer)
        self.traffic.answers[reply.status] += 1
        return reply

    async def _connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        return await asyncio.open_connection("127.0.0.1", self.port, local_addr=(self.address, 0))

    async def _read(self, reader: asyncio.StreamReader) -> Reply:
        head = await reader.readuntil(b"\r\n\r\n")
        headers = {}
        for name, value in _HEADER.findall(head):
            headers[name.lower()] = value
            if name.lower() == b"set-cookie":
                key, _, text = value.decode().partition(";")[0].partition("=")
                self.cookies[key] = text
                if text == '""':
                    del self.cookies[key]
        body = await reader.readexactly(int(headers.get(b"content-length", 0)))
        location = headers.get(b"location", b"").decode()
        return Reply(int(head[9:12]), location, body, b"content-encoding" in headers)

    def _keep(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """A browser keeps it for longer, but this process has only so many files."""
        self._idle.append((reader, writer))
        if self._closer:
            self._closer.cancel()
        self._closer = asyncio.get_running_loop().call_later(1, self.hang_up)

    def hang_up(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()

    async def fetch_files_of(self, page: str) -> None:
        """Its styles, images and scripts, and all that those name. Each is kept for good."""
        wanted = _NAMED_BY_PAGE.findall(page)
        while wanted:
            if (path := wanted.pop()) in self._held:
                continue
            self._held.add(sys.intern(path))
            reply = await self.ask(path)
            if reply.status != 200:
                raise RuntimeError(f"{path} was answered with {reply.status}.")
            self.traffic.files += 1
            if path not in self.traffic.named_by:
                names = _NAMED_BY_FILE.findall(reply.text)
                self.traffic.named_by[path] = [urljoin(path, name) for name in names]
            wanted += self.traffic.named_by[path]
