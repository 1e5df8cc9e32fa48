"""Where mail goes, and whom it is from."""

from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.core.mail.message import sanitize_address
from environ import Env

from config.settings.environment import DATA_DIR
from config.settings.reading import address, text

_TLS_PORT = 465
_STARTTLS_PORTS = (25, 587, 2525, 2587)


def _mail_settings(url: str) -> dict[str, Any]:
    parts = urlsplit(url)
    if parts.scheme.startswith("smtp") and "@" in parts.path + parts.query + parts.fragment:
        raise ValueError("A character of the password has ended the host early.")
    # django-environ takes smtps:// for STARTTLS, which is right only on a port that begins plain.
    if parts.scheme == "smtps" and parts.port not in _STARTTLS_PORTS:
        parts = parts._replace(scheme="smtp+ssl")
        url = parts.geturl()
    found = {name: value for name, value in Env.email_url_config(url).items() if value}
    return ({"EMAIL_PORT": _TLS_PORT} if parts.scheme == "smtp+ssl" else {}) | found


DEFAULT_FROM_EMAIL = SERVER_EMAIL = text("CUTCARD_MAIL_FROM", "Cutcard <cutcard@localhost>")
try:
    sanitize_address(DEFAULT_FROM_EMAIL, "utf-8")
except ValueError:
    raise ImproperlyConfigured(
        f"CUTCARD_MAIL_FROM is {DEFAULT_FROM_EMAIL!r}. Write it like Cutcard <cards@example.com>."
    ) from None

EMAIL_TIMEOUT = 10
EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
EMAIL_FILE_PATH = DATA_DIR / "mail"
globals().update(address("EMAIL_URL", _mail_settings, "smtps://user:password@host") or {})
