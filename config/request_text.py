"""Keeps what is not text out of a request: no database takes a NUL, or half a surrogate pair."""

import codecs
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

Respond = Callable[[HttpRequest], HttpResponse]

# Django decodes with whichever of Python's codecs a request names. These can spell anything.
_ESCAPING = ("utf-7", "unicode-escape", "raw-unicode-escape", "punycode", "idna")


def _is_a_charset(name: str) -> bool:
    try:
        "a".encode(name)  # Fails for bz2 and the like, which would unpack without limit.
    except (LookupError, UnicodeError):
        return False
    return codecs.lookup(name).name not in _ESCAPING


def only_text(get_response: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.encoding and not _is_a_charset(request.encoding):
            return HttpResponse("That charset is not read here. Use UTF-8.", "text/plain", 415)
        request.COOKIES = {name: one for name, one in request.COOKIES.items() if "\0" not in one}
        return get_response(request)

    return middleware
