"""This machine's own addresses, read from its interfaces, so that no packet is sent."""

import socket
import struct
import sys
from contextlib import suppress
from ipaddress import IPv4Address, ip_address
from pathlib import Path
from typing import NamedTuple

_UP, _LOOPBACK, _TUNNEL, _RUNNING = 0x1, 0x8, 0x10, 0x40
# SIOCGIFFLAGS and SIOCGIFADDR: on Linux, and on macOS and the BSDs.
_GET_FLAGS, _GET_ADDRESS = (0x8913, 0x8915) if sys.platform == "linux" else (0xC0206911, 0xC0206921)
# Containers and virtual machines are on these, and no phone is.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "lxc", "lxd", "cni", "podman")


class Interface(NamedTuple):
    name: str
    address: IPv4Address


def interfaces() -> list[Interface]:
    """Those that are connected, without loopback and tunnels."""
    if sys.platform == "win32":
        return []
    import fcntl

    found = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for _, name in socket.if_nameindex():
            request = struct.pack("256s", name.encode())
            with suppress(OSError):  # It has no IPv4 address.
                (flags,) = struct.unpack_from("H", fcntl.ioctl(handle, _GET_FLAGS, request), 16)
                address = IPv4Address(fcntl.ioctl(handle, _GET_ADDRESS, request)[20:24])
                if flags & (_UP | _RUNNING | _LOOPBACK | _TUNNEL) == _UP | _RUNNING:
                    found.append(Interface(name, address))
    return found


def _with_a_router() -> set[str]:
    with suppress(OSError):
        routes = map(str.split, Path("/proc/net/route").read_text().splitlines())
        return {route[0] for route in routes if route[1] == "00000000"}
    return set()


def room_addresses() -> list[str]:
    """The likeliest first. Never a public one: nobody means "the room" by that."""
    routed = _with_a_router()
    local = [
        one for one in interfaces() if not (one.address.is_global or one.name.startswith(_VIRTUAL))
    ]
    local.sort(key=lambda one: (one.address.is_link_local, one.name not in routed))
    return [str(one.address) for one in local]


def is_every_address(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_unspecified
    return not host


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
