"""Where `serve` listens, the settings that this implies, and what it says of them."""

import socket
from urllib.parse import urlsplit

import qrcode
from django.conf import settings
from django.http.request import validate_host

from config import network, server
from config.settings.reading import text
from core.commands import BadInputError

LOOPBACK = "127.0.0.1"
_BLACK_ON_WHITE, _PLAIN = "\x1b[30;107m", "\x1b[0m"


def hosts_to_listen_on(host: str | None, *, lan: bool) -> list[str]:
    """The first is the one to tell people of."""
    if not lan:
        return [LOOPBACK if host is None else host]
    if settings.CUTCARD_SITE_URL.startswith("https:"):
        raise BadInputError("--lan", "it is plain http, and CUTCARD_SITE_URL asks for https")
    if host is None or network.is_every_address(host):
        host = next(iter(network.room_addresses()), None)
    if host is None:
        cause = "this computer is on no local network. Join the room's Wi-Fi, or give --host"
        raise BadInputError("--lan", cause)
    # Browsers trust loopback, so a big screen on this computer can keep itself awake.
    return [host] if host in (LOOPBACK, "localhost") else [host, LOOPBACK]


def _reachable(host: str) -> str:
    if network.is_every_address(host):
        return "[::1]" if ":" in host else LOOPBACK
    return network.in_url(host)


def implied_variables(host: str) -> dict[str, str]:
    """What must change for the site to answer at this host, and for its links to lead there."""
    changes, port = {}, settings.PORT
    if not port:
        with server.listen(host) as probe:
            port = probe.getsockname()[1]
        changes["PORT"] = str(port)
    if not text("CUTCARD_SITE_URL") and _reachable(host) != LOOPBACK:
        changes["CUTCARD_SITE_URL"] = f"http://{_reachable(host)}:{port}"
    own = [_reachable(host)]
    if network.is_every_address(host):
        own += [str(one.address) for one in network.interfaces()]
    if unknown := [one for one in own if not validate_host(one.lower(), settings.ALLOWED_HOSTS)]:
        changes["CUTCARD_HOSTS"] = ",".join(filter(None, [text("CUTCARD_HOSTS"), *unknown]))
    return changes


def greeting(host: str, listener: socket.socket, *, lan: bool, colour: bool) -> list[str]:
    site, own = f"{settings.CUTCARD_SITE_URL}/", f"http://{_reachable(host)}:{settings.PORT}/"
    behind = "" if site == own else f", and listens on {server.address_of(listener)}"
    lines = [f"Cutcard is at {site}{behind} (Ctrl-C stops it)"]
    if not lan:
        return lines
    lines += [
        "",
        *qr_code(site, colour=colour),
        "",
        "Phones on the same network can scan this, or open that address. It needs no internet.",
        "It is NOT ENCRYPTED: others on the network can read passwords, and act as your staff.",
        "Use a network that you trust, and passwords that you use nowhere else.",
        f"If phones cannot open it, allow port {settings.PORT} in this computer's firewall, "
        "and leave any guest Wi-Fi.",
    ]
    if site != own:
        lines.append("The address comes from CUTCARD_SITE_URL. Unset it to use this computer's.")
    if urlsplit(site).hostname in (found := network.room_addresses()) and len(found) > 1:
        others = " or ".join(f"--host {one}" for one in found if one != host)
        lines.append(f"This computer is on other networks too. For those, add {others}.")
    return lines


def qr_code(url: str, *, colour: bool) -> list[str]:
    """Two rows of modules to a line. With no colour, it is drawn for a dark terminal."""
    code = qrcode.QRCode(error_correction=qrcode.ERROR_CORRECT_L)
    code.add_data(url)
    rows = code.get_matrix()
    rows.append(rows[-1])  # A code has an odd number of them.
    blocks, start, end = (" ▀▄█", _BLACK_ON_WHITE, _PLAIN) if colour else ("█▄▀ ", "", "")
    return [
        start + "".join(blocks[high + 2 * low] for high, low in zip(*pair, strict=True)) + end
        for pair in zip(rows[::2], rows[1::2], strict=True)
    ]
