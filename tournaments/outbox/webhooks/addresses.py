"""Where a webhook may lead. Staff choose its address, and must not reach the server's network."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings

from core.errors import NotAllowedError

_PORTS = {"http": 80, "https": 443}
_GLOBAL_UNICAST = ip_network("2000::/3")
# Their last 32 bits are the IPv4 address that is reached.
_STAND_FOR_IPV4 = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"))
# Tunnels, relays and other special ranges, which some releases of Python call global.
_SPECIAL = [
    ip_network(one)
    for one in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")
]


class Target(NamedTuple):
    is_secure: bool
    host: str
    port: int
    path: str


def target(url: str) -> Target:
    """Raises NotAllowedError for what is wrong on its face. A name is checked as it is used."""
    if not re.fullmatch(r"[!-~]+", url):
        raise NotAllowedError("An address has no spaces or accents. Percent-encode them.")
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port
        host.encode("idna")  # Refuses an empty or overlong label.
    except ValueError:
        raise NotAllowedError("That address has a host or port that cannot be read.") from None
    if parts.scheme not in _PORTS or not host or port == 0:
        raise NotAllowedError("Write it like https://example.com/hook.")
    if "@" in parts.netloc:
        raise NotAllowedError("An address cannot hold a password. Each request is signed instead.")
    if _is_numeric(host):
        check(host)
    path = (parts.path or "/") + f"?{parts.query}" * bool(parts.query)
    return Target(parts.scheme == "https", host, port or _PORTS[parts.scheme], path)


def _is_numeric(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def check(address: str) -> None:
    if not is_allowed(address):
        raise NotAllowedError(
            f"{address} is not a public address. Whoever runs the server can allow it with "
            "CUTCARD_WEBHOOK_NETWORKS."
        )


def is_allowed(address: str) -> bool:
    found: IPv4Address | IPv6Address = ip_address(address)
    if any(found in network for network in _STAND_FOR_IPV4):
        found = IPv4Address(found.packed[-4:])
    if any(found in ip_network(one) for one in settings.CUTCARD_WEBHOOK_NETWORKS):
        return True
    if found.version == 6 and found not in _GLOBAL_UNICAST:
        return False
    return found.is_global and not found.is_multicast and not any(found in one for one in _SPECIAL)
