"""The venue's stylesheet and pictures, made once in each process.

As with static files, pages name them under a version, and browsers keep those for good.
"""

from functools import lru_cache
from hashlib import sha256
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from core.serving import static
from core.serving.answers import Answer
from venue import palette, profile
from venue.models import Venue
from venue.profile import Profile

STYLES, LOGO, MAIL_LOGO, ICON, PREVIEW = (
    "look.css",
    "logo.png",
    "mail.png",
    "icon.png",
    "preview.png",
)
_FOR_GOOD = "public, max-age=31536000, immutable"

# By name, the latest that was served: its address and its answer.
_served: dict[str, tuple[str, Answer]] = {}


def url(name: str, look: Profile) -> str:
    """The release is part of the version, since it may derive other shades."""
    made_from = f"{look.colour} {look.logo_digest} {static.version()}"
    return f"/venue/{sha256(made_from.encode()).hexdigest()[:12]}/{name}"


def _exists(name: str, look: Profile) -> bool:
    needs = dict.fromkeys((LOGO, MAIL_LOGO, ICON), look.logo_digest) | {STYLES: look.colour}
    return name == PREVIEW or bool(needs.get(name))


def contents(name: str, look: Profile) -> bytes:
    """Raises Venue.DoesNotExist if the logo has just been changed."""
    return _made(name, look.colour or palette.STANDARD, look.logo_digest)


@lru_cache(maxsize=8)
def _made(name: str, colour: str, logo_digest: str) -> bytes:
    if name == STYLES:
        return palette.stylesheet(colour).encode()
    from venue import pictures  # Pillow is loaded only by a process that needs it.

    logo = bytes(Venue.objects.get(logo_digest=logo_digest).logo) if logo_digest else b""
    if name in (LOGO, MAIL_LOGO):
        return pictures.logo(
            logo, colour, pictures.PAGE_SIZE if name == LOGO else pictures.MAIL_SIZE
        )
    return (pictures.icon if name == ICON else pictures.preview)(logo, colour)


@require_safe
def serve(request: HttpRequest, version: str, name: str) -> HttpResponse:
    """Another version gets today's file, but not to keep."""
    look = profile.stored()  # The page may come from a process that knows of a later look.
    try:
        if not _exists(name, look):
            raise Venue.DoesNotExist
        body = contents(name, look)
    except Venue.DoesNotExist:
        raise Http404("The venue has no such file.") from None
    is_current = request.path == url(name, look)
    headers = {
        "Content-Type": "text/css; charset=utf-8" if name == STYLES else "image/png",
        "Cache-Control": _FOR_GOOD if is_current else "no-cache",
        "X-Content-Type-Options": "nosniff",
    }
    if is_current:
        encoded = [(key.encode(), value.encode()) for key, value in headers.items()]
        _served[name] = (request.path, Answer(200, encoded, body))
    return HttpResponse(body, headers=headers)


def with_venue_files(pages: Any) -> Any:
    """Every visitor asks for these, so after the first none waits at the gate for a thread."""

    async def answer(scope: Any, receive: Any, send: Any) -> None:
        path, name = scope["path"], scope["path"].rpartition("/")[2]
        address, served = _served.get(name, ("", None))
        if (
            served
            and scope["method"] == "GET"
            and path == address == url(name, profile.last_known())
        ):
            await served.send(dict(scope["headers"]), send)
        else:
            await pages(scope, receive, send)

    return answer
