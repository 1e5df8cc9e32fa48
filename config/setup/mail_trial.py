"""Sending one message now, and saying in plain words what went wrong."""

import smtplib
import socket
import ssl

from django.conf import settings
from django.core.mail import EmailMultiAlternatives

import venue
from accounts.models import User
from core import throttle
from core.errors import NotAllowedError
from venue.mail import in_house_style

TRIALS_PER_HOUR = 20
MAX_QUOTED_LENGTH = 300
_SMTP = "django.core.mail.backends.smtp.EmailBackend"
_SCHEME = "Use smtps://host for port 465, and smtp+tls://host:587 for port 587."
# The first that fits is taken, so each stands before the kinds that include it.
_MEANINGS: dict[type[Exception], str] = {
    smtplib.SMTPAuthenticationError: (
        "The server refused the user name or password in EMAIL_URL. Some providers want an app "
        "password, and characters such as / and @ must be percent-encoded."
    ),
    smtplib.SMTPSenderRefused: (
        "The server refused the sender. Set CUTCARD_MAIL_FROM to an address that this account may "
        "send from, and check that EMAIL_URL has its user name and password."
    ),
    smtplib.SMTPRecipientsRefused: (
        "The server refused that address. Check its spelling, and that EMAIL_URL has a user name "
        "and password."
    ),
    smtplib.SMTPNotSupportedError: (
        f"The server does not offer the encryption or sign-in that EMAIL_URL asks for. {_SCHEME}"
    ),
    smtplib.SMTPServerDisconnected: f"The server hung up, or did not answer in time. {_SCHEME}",
    smtplib.SMTPException: "The server refused the message.",
    ssl.SSLCertVerificationError: (
        "The server’s certificate is not trusted, or is for another name. Check the host in "
        "EMAIL_URL."
    ),
    ssl.SSLError: f"The server does not speak encryption on that port. {_SCHEME}",
    socket.gaierror: (
        "The server’s name was not found. Check the host in EMAIL_URL, and that this computer is "
        "on the internet."
    ),
    ConnectionRefusedError: "Nothing takes mail at that host and port. Check both in EMAIL_URL.",
    TimeoutError: "The server did not answer in time. A firewall may be blocking its port.",
    OSError: "The server could not be reached. Check that this computer is on the internet.",
    ValueError: "A mail setting or the address has a character that mail cannot carry.",
}


def server() -> str:
    """Empty if no mail leaves this computer."""
    if settings.EMAIL_BACKEND != _SMTP:
        return ""
    is_encrypted = settings.EMAIL_USE_SSL or settings.EMAIL_USE_TLS
    how = "encrypted" if is_encrypted else "not encrypted"
    return f"{settings.EMAIL_HOST}, port {settings.EMAIL_PORT}, {how}"


def send(to: str, *, by: User) -> None:
    if not server():
        raise NotAllowedError("This site has no mail server to test. Set EMAIL_URL first.")
    if not throttle.allow(f"mail-trial:{by.pk}", times=TRIALS_PER_HOUR, seconds=3600):
        raise NotAllowedError(f"That is {TRIALS_PER_HOUR} tests in an hour. Try again later.")
    body = f"{by.name} sent this from {settings.CUTCARD_SITE_URL}/ to test its mail. It works.\n"
    try:
        message = EmailMultiAlternatives(f"A test from {venue.current().title}", body, to=[to])
        in_house_style(message, settings.CUTCARD_SITE_URL).send()
    except (OSError, ValueError) as error:
        meaning = next(words for kind, words in _MEANINGS.items() if isinstance(error, kind))
        raise NotAllowedError(f"Not sent. {meaning}{_quoted(error)}") from None


def _quoted(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, answer = next(iter(error.recipients.values()))
        error = smtplib.SMTPResponseException(code, answer)
    if not isinstance(error, smtplib.SMTPResponseException):
        return ""
    said = error.smtp_error
    text = said.decode(errors="replace") if isinstance(said, bytes) else said
    return f" It said: “{error.smtp_code} {' '.join(text.split())[:MAX_QUOTED_LENGTH]}”"
