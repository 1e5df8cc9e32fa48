"""Mail through a real SMTP server on loopback, set up from EMAIL_URL as a site's is."""

import email
import email.policy
import re
import runpy
import ssl
from contextlib import ExitStack
from urllib.parse import quote

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.contrib.auth import get_user

from config.local_services import free_port
from tests.accounts.test_signing_in import FORM
from tests.support import certificates
from tests.support.events import enter_all, make_event
from tests.support.people import make_user
from tournaments import tasks
from tournaments.outbox.letters import LEASE_SECONDS

pytestmark = [
    pytest.mark.django_db,
    # The server does not count TLS from the first byte as TLS.
    pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS"),
]

USER, PASSWORD = "cards@example.com", "$p/ss:w+rd#1"


class Mailbox:
    def __init__(self):
        self.received, self.logins, self.refusals = [], [], []

    def log_in(self, server, session, envelope, mechanism, given):
        self.logins.append((given.login.decode(), given.password.decode()))
        return AuthResult(success=self.logins[-1] == (USER, PASSWORD), handled=False)

    async def handle_DATA(self, server, session, envelope):
        if self.refusals:
            return self.refusals.pop()
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        message.encrypted = server.transport.get_extra_info("ssl_object") is not None
        message.envelope = (envelope.mail_from, *envelope.rcpt_tos)
        self.received.append(message)
        return "250 OK"


@pytest.fixture
def smtp(tmp_path, settings, monkeypatch):
    """`smtp(scheme)` starts a server that speaks it, and points the site there."""

    def start(scheme, *, speaks=None, certificate=certificates.GOOD, password=PASSWORD):
        authority, own = certificates.issue(tmp_path, certificate)
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(own)
        starttls = {"tls_context": tls, "require_starttls": True}
        security = {"smtp": {}, "smtp+tls": starttls}.get(speaks or scheme, {"ssl_context": tls})
        mailbox, port = Mailbox(), free_port()
        login = {"authenticator": mailbox.log_in, "auth_required": True, "auth_require_tls": False}
        server = Controller(mailbox, "127.0.0.1", port, ready_timeout=60, **login, **security)
        server.start()
        servers.callback(server.stop)
        url = f"{scheme}://{quote(USER)}:{quote(password, safe='')}@127.0.0.1:{port}"
        monkeypatch.setenv("EMAIL_URL", url)
        monkeypatch.setenv("CUTCARD_MAIL_FROM", "Café Cards <cards@example.com>")
        monkeypatch.setenv("SSL_CERT_FILE", authority)
        for name, value in runpy.run_path(settings.BASE_DIR / "config/settings/mail.py").items():
            if "EMAIL" in name:
                setattr(settings, name, value)
        return mailbox

    with ExitStack() as servers:
        yield start


@pytest.mark.parametrize("scheme", ["smtp", "smtp+tls", "smtps", "smtp+ssl"])
def test_a_sign_up_is_confirmed_from_the_mail_that_arrives(smtp, client, scheme):
    mailbox = smtp(scheme)
    client.post("/accounts/signup/", FORM)
    (message,) = mailbox.received
    assert message.encrypted == (scheme != "smtp")
    assert message.envelope == ("cards@example.com", "zoe@example.com")
    assert message["From"] == "Café Cards <cards@example.com>"
    client.post(re.search(r"http://testserver(/\S+)", message.get_content())[1])
    assert get_user(client).name == "Zoë"


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtps"])
@pytest.mark.parametrize(
    "fault",
    [
        {"certificate": certificates.UNKNOWN_AUTHORITY},
        {"certificate": certificates.OTHER_HOST},
        {"speaks": "smtp"},
    ],
)
def test_a_server_that_is_not_proved_gets_no_password_and_no_mail(smtp, client, scheme, fault):
    mailbox = smtp(scheme, **fault)
    assert "No mail was sent" in client.post("/accounts/signup/", FORM, follow=True).text
    assert (mailbox.logins, mailbox.received) == ([], [])


def test_a_wrong_password_is_explained_to_the_player_and_in_the_log(smtp, client, caplog):
    mailbox = smtp("smtps", password="wrong")
    page = client.post("/accounts/password/reset/", {"email": "ada@example.com"}, follow=True)
    assert "could not send you mail" in page.text
    assert "SMTPAuthenticationError" in caplog.text
    assert mailbox.received == []


def test_an_events_letter_is_sent_once_after_the_server_has_put_it_off(smtp, clock):
    mailbox = smtp("smtps")
    mailbox.refusals.append("451 Try again later")
    enter_all(make_event(name="Soirée à 21"), [make_user()])
    for expected in (0, 1, 1):
        tasks.sweep_mail()
        assert len(mailbox.received) == expected
        clock.advance(LEASE_SECONDS)
    (message,) = mailbox.received
    assert (message["To"], message["Subject"]) == (
        "ada@example.com",
        "You are entered in Soirée à 21",
    )
    assert "Soirée à 21" in message.get_content()
