"""One POST to an address that is not trusted.

It uses `http.client` over a socket of its own. That follows no redirect and reads no proxy from the
environment, and the name is looked up once, so it cannot change between the check and the call.
"""

import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from functools import cache
from http.client import HTTPConnection, HTTPException
from typing import Any, NamedTuple

from core.errors import NotAllowedError
from tournaments.outbox.webhooks import addresses

TIMEOUT_SECONDS: float = 10  # in all, from looking up the name to the end of the answer
MOST_ANSWER_BYTES = 200


class Answer(NamedTuple):
    status: int | None  # none if there was no answer
    words: str

    @property
    def is_success(self) -> bool:
        return self.status is not None and 200 <= self.status < 300


def post(url: str, body: bytes, headers: Mapping[str, str]) -> Answer:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    try:
        target = addresses.target(url)
        with closing(_connect(target, deadline)) as plain, _cut_off_at(deadline, plain):
            return _exchange(plain, target, body, headers)
    except NotAllowedError as error:
        return Answer(None, str(error))
    except TimeoutError:
        return Answer(None, f"No answer in {TIMEOUT_SECONDS:g} seconds.")
    except socket.gaierror:
        return Answer(None, "Its host name was not found.")
    except ssl.SSLCertVerificationError as error:
        return Answer(None, f"Its certificate was refused: {error.verify_message}")
    except OSError as error:
        return Answer(None, f"The connection failed: {error.strerror or error}")
    except (HTTPException, ValueError):
        return Answer(None, "What it answered was not HTTP.")


def _left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


def _look_up(target: addresses.Target, deadline: float) -> list[Any]:
    """In a thread, since the system's resolver takes no timeout."""
    found: Future[list[Any]] = Future()

    def ask() -> None:
        try:
            found.set_result(socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM))
        except (OSError, ValueError) as error:
            found.set_exception(error)

    threading.Thread(target=ask, name="webhook-resolver", daemon=True).start()
    return found.result(_left(deadline))


def _connect(target: addresses.Target, deadline: float) -> socket.socket:
    found = _look_up(target, deadline)
    for *_, address in found:
        addresses.check(address[0])
    for tried, (family, *_, address) in enumerate(found[:-1]):
        with suppress(OSError):  # One that is silent leaves the others their share of the time.
            return _open(family, address, _left(deadline) / (len(found) - tried))
    return _open(found[-1][0], found[-1][-1], _left(deadline))


def _open(family: int, address: Any, seconds: float) -> socket.socket:
    plain = socket.socket(family, socket.SOCK_STREAM)
    try:
        plain.settimeout(seconds)
        plain.connect(address)
        addresses.check(plain.getpeername()[0])
    except BaseException:
        plain.close()
        raise
    return plain


@contextmanager
def _cut_off_at(deadline: float, plain: socket.socket) -> Iterator[None]:
    """A socket's own timeout starts again with each byte, so a trickle would never meet it."""
    plain.settimeout(_left(deadline))
    with plain.dup() as handle:  # TLS takes the original over.

        def cut() -> None:
            with suppress(OSError):
                handle.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(_left(deadline), cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
            _left(deadline)  # What was read up to the cut may look like a whole answer.


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _exchange(
    plain: socket.socket, target: addresses.Target, body: bytes, headers: Mapping[str, str]
) -> Answer:
    with closing(HTTPConnection(target.host, target.port)) as connection:
        connection.sock = plain
        if target.is_secure:
            connection.default_port = 443  # The Host header leaves it out.
            connection.sock = _tls().wrap_socket(plain, server_hostname=target.host)
        connection.request("POST", target.path, body, {**headers, "Connection": "close"})
        with connection.getresponse() as response:
            if 300 <= response.status < 400:
                return Answer(response.status, "A redirect, which is not followed.")
            said = response.read(MOST_ANSWER_BYTES).decode(errors="replace")
    return Answer(response.status, "".join(filter(str.isprintable, " ".join(said.split()))))
