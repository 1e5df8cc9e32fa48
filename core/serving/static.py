"""Static files, served from where they lie and kept in memory, so there is no collect step.

Pages name them under a version of all their contents, and browsers keep those for good. Modules
import each other by relative names, which so carry the version too.
"""

import hashlib
import mimetypes
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage

from core.serving.answers import Answer

_VERSIONED = re.compile(r"(?:v([0-9a-f]{10})/)?(.*)", re.DOTALL)
# Python asks the operating system for the others, and Windows may call a script plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@cache
def files() -> dict[str, Path]:
    listed: list[Any] = [found for finder in finders.get_finders() for found in finder.list([])]
    return {Path(name).as_posix(): Path(storage.path(name)) for name, storage in reversed(listed)}


@cache
def version() -> str:
    digest = hashlib.sha256()
    for name, path in sorted(files().items()):
        digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:10]


class VersionedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        folder = "" if settings.DEBUG else f"v{version()}/"
        return f"{self.base_url}{folder}{quote(name or '')}"


class _File(NamedTuple):
    tag: bytes
    whole: Answer
    unchanged: Answer


@cache
def _file(name: str, *, for_good: bool) -> _File:
    path = files()[name]
    body = path.read_bytes()
    tag = f'W/"{hashlib.sha256(body).hexdigest()[:20]}"'.encode()
    kind = _TYPES.get(path.suffix) or mimetypes.guess_type(name)[0] or "application/octet-stream"
    keeping = b"public, max-age=31536000, immutable" if for_good else b"no-cache"
    headers = [(b"etag", tag), (b"cache-control", keeping), (b"x-content-type-options", b"nosniff")]
    charset = "; charset=utf-8" if kind.startswith("text/") else ""
    whole = Answer(200, [*headers, (b"content-type", f"{kind}{charset}".encode())], body)
    return _File(tag, whole, Answer(304, headers))


def with_static_files(pages: Any) -> Any:
    """Another release's version gets today's file, but not to keep."""

    async def serve(scope: Any, receive: Any, send: Any) -> None:
        path, prefix = scope["path"], settings.STATIC_URL
        if path.startswith(prefix) and scope["method"] in ("GET", "HEAD"):
            if settings.DEBUG:  # Somebody is editing them.
                files.cache_clear()
                _file.cache_clear()
            named = _VERSIONED.fullmatch(path.removeprefix(prefix))
            if named and named[2] in files():
                asked = dict(scope["headers"])
                file = _file(named[2], for_good=named[1] == version())
                held = file.tag in asked.get(b"if-none-match", b"")
                await (file.unchanged if held else file.whole).send(asked, send)
                return
        await pages(scope, receive, send)

    return serve
