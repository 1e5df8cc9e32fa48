"""The guard on addresses is tested as a function, and with no real socket."""

import socket
import ssl
import threading
from contextlib import suppress
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
import trustme

from core.errors import NotAllowedError
from tournaments.outbox.webhooks import addresses, posting

PUBLIC = ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]
NOT_PUBLIC = [
    *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.7.7"),
    *("100.64.0.1", "192.0.0.192", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
    *("::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1", "2001:db8::1", "::10.0.0.1"),
    *("::ffff:10.0.0.1", "64:ff9b::a00:1", "64:ff9b:1::1", "2002:a00:1::1", "2001::1"),
]


def test_only_public_addresses_are_allowed():
    assert [one for one in PUBLIC + NOT_PUBLIC if addresses.is_allowed(one)] == PUBLIC


def test_the_operator_allows_networks_one_by_one(settings):
    settings.CUTCARD_WEBHOOK_NETWORKS = ["10.0.0.0/8", "::1"]
    allowed = {one for one in NOT_PUBLIC if addresses.is_allowed(one)}
    assert allowed == {"10.1.2.3", "::1", "::ffff:10.0.0.1", "64:ff9b::a00:1"}


@pytest.mark.parametrize(
    ("url", "told"),
    [
        ("ftp://example.com/", "Write it like"),
        ("example.com/hook", "Write it like"),
        ("https://user:secret@example.com/", "password"),
        ("https://example.com/a\r\nX: y", "no spaces"),
        ("https://example.com:99999/", "cannot be read"),
        ("https://a..example.com/", "cannot be read"),
        ("http://[::1]/", "CUTCARD_WEBHOOK_NETWORKS"),
    ],
)
def test_an_address_that_is_wrong_on_its_face(url, told):
    with pytest.raises(NotAllowedError, match=told):
        addresses.target(url)


@pytest.fixture
def network(monkeypatch):
    """In place of the whole socket module."""
    fake = SimpleNamespace(
        getaddrinfo=MagicMock(), socket=MagicMock(), SOCK_STREAM=1, gaierror=socket.gaierror
    )
    monkeypatch.setattr(posting, "socket", fake)
    return fake


def resolves(network, *found):
    network.getaddrinfo.return_value = [(socket.AF_INET, 1, 6, "", (one, 80)) for one in found]


def post(url="http://hooks.example.com/"):
    return posting.post(url, b"{}", {})


def test_a_name_with_any_private_address_is_never_connected_to(network):
    resolves(network, PUBLIC[0], "10.1.2.3")
    assert post().words.startswith("10.1.2.3 is not a public address")
    network.socket.assert_not_called()


def test_the_checked_address_is_the_one_connected_to_and_is_checked_again(network):
    resolves(network, PUBLIC[0])
    plain = network.socket.return_value
    plain.getpeername.return_value = ("10.1.2.3", 80)
    assert post().words.startswith("10.1.2.3 is not a public address")
    network.getaddrinfo.assert_called_once()
    assert [call[0] for call in plain.method_calls] == [
        "settimeout",
        "connect",
        "getpeername",
        "close",
    ]
    plain.connect.assert_called_once_with((PUBLIC[0], 80))


def test_each_address_of_a_name_is_tried(network):
    resolves(network, *PUBLIC[:2])
    network.socket.return_value.connect.side_effect = ConnectionRefusedError(111, "Refused")
    assert post() == (None, "The connection failed: Refused")
    assert network.socket.return_value.connect.call_count == 2


def test_a_resolver_that_fails_or_hangs(network, monkeypatch):
    network.getaddrinfo.side_effect = socket.gaierror
    assert post() == (None, "Its host name was not found.")
    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 0.05)
    over = threading.Event()
    network.getaddrinfo.side_effect = lambda *args, **named: over.wait()
    assert post() == (None, "No answer in 0.05 seconds.")
    over.set()


def test_a_redirect_is_not_followed_and_no_proxy_is_used(receiver, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{receiver.server_port}")
    monkeypatch.setenv("no_proxy", "")
    receiver.answers_with(307, header=b"Location: /elsewhere\r\n")
    assert post(receiver.url) == (307, "A redirect, which is not followed.")
    # A proxy is asked for the whole address.
    assert [one.path for one in receiver.requests] == ["/hook?key=1"]


def test_only_the_start_of_an_endless_answer_is_read(receiver):
    def endless(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n\0\xff")
        while not receiver.over.is_set():
            request.wfile.write(b"a" * 1000)

    receiver.answer = endless
    assert post(receiver.url) == (200, "\ufffd" + "a" * 198)


def test_an_answer_that_trickles_is_cut_off(receiver, monkeypatch):
    def trickle(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\nSlow: ")
        while not receiver.over.wait(0.01):
            request.wfile.write(b"a")

    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 0.2)
    receiver.answer = trickle
    assert post(receiver.url) == (None, "No answer in 0.2 seconds.")


def test_an_answer_that_is_not_http(receiver):
    receiver.answer = lambda request: request.wfile.write(b"220 mail.example.com\r\n")
    assert post(receiver.url) == (None, "What it answered was not HTTP.")


@pytest.mark.parametrize(
    ("name", "is_trusted", "status"),
    [("127.0.0.1", True, 204), ("other.example.com", True, None), ("127.0.0.1", False, None)],
)
def test_a_certificate_and_its_name_are_checked(
    receiver, monkeypatch, tmp_path, name, is_trusted, status
):
    authority, served = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name).configure_cert(served)
    receiver.finish_request = lambda plain, *rest: _over_tls(receiver, served, plain, *rest)
    (authority if is_trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    monkeypatch.setattr(posting, "_tls", posting._tls.__wrapped__)
    answer = post(receiver.url.replace("http:", "https:"))
    assert (answer.status, "certificate" in answer.words) == (status, status is None)


def _over_tls(receiver, context, plain, address):
    with suppress(OSError), context.wrap_socket(plain, server_side=True) as secure:
        receiver.RequestHandlerClass(secure, address, receiver)
