"""An HTTP answer that is made once and sent many times."""

import gzip
from collections.abc import Iterable, Mapping
from typing import Any

Header = tuple[bytes, bytes]

LEAST_BYTES_TO_ZIP = 500


class Answer:
    """Zipped for those who can take that, so it must hold nothing secret."""

    def __init__(self, status: int, headers: Iterable[Header], body: bytes = b"") -> None:
        given = [(name.lower(), value) for name, value in headers]
        common = [one for one in given if one[0] != b"content-length"]
        common.append((b"vary", b"Accept-Encoding"))
        self.status = status
        self._plain = self._zipped = _form(common, body)
        if len(body) >= LEAST_BYTES_TO_ZIP:
            zipped = gzip.compress(body, 5, mtime=0)
            self._zipped = _form([*common, (b"content-encoding", b"gzip")], zipped)

    async def send(self, asked: Mapping[bytes, bytes], send: Any) -> None:
        """`asked` has the request's headers."""
        encodings = asked.get(b"accept-encoding", b"").replace(b" ", b"").split(b",")
        headers, body = self._zipped if b"gzip" in encodings else self._plain
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": body})


def _form(headers: list[Header], body: bytes) -> tuple[list[Header], bytes]:
    return [*headers, (b"content-length", b"%d" % len(body))] if body else headers, body
