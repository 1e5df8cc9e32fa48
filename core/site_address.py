"""The site's own address, and whether another device can open it."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest


def is_this_machine_only(host: str) -> bool:
    """Whether an address with this host leads every device to itself."""
    host = host.strip("[]")
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def is_local() -> bool:
    return is_this_machine_only(urlsplit(settings.CUTCARD_SITE_URL).hostname or "")


def to_pass_on(request: HttpRequest) -> str:
    """If the site knows only loopback, the address that this visitor came by may be better."""
    site: str = settings.CUTCARD_SITE_URL
    return request.build_absolute_uri("/").removesuffix("/") if is_local() else site
