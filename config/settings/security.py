"""The site's address, its secrets and its limits. An https address turns on every safeguard."""

import re
from ipaddress import ip_network
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from config.settings.environment import PORT, stored_secret
from config.settings.reading import flag, listed, secret, text, whole_number

_HOST = r"([\w.-]+|\[[0-9a-fA-F:.]+\])"


def _is_network(item: str) -> bool:
    try:
        return bool(ip_network(item))
    except ValueError:
        return False


def _is_proxy(item: str) -> bool:
    return item == "*" or _is_network(item)


DEBUG = flag("CUTCARD_DEBUG")
SECRET_KEY = secret("CUTCARD_SECRET_KEY") or stored_secret("secret-key")
CUTCARD_METRICS_TOKEN = text("CUTCARD_METRICS_TOKEN")

# The address that links in mail and calendar files start with.
CUTCARD_SITE_URL = text("CUTCARD_SITE_URL", f"http://127.0.0.1:{PORT}").rstrip("/")
try:
    _site = urlsplit(CUTCARD_SITE_URL)
except ValueError:
    _site = urlsplit("")
if not re.fullmatch(rf"(?i)https?://{_HOST}(:\d+)?", CUTCARD_SITE_URL) or not _site.hostname:
    raise ImproperlyConfigured(
        f"CUTCARD_SITE_URL is {CUTCARD_SITE_URL!r}. Write it like https://cards.example.com."
    )
_own_host = f"[{_site.hostname}]" if ":" in _site.hostname else _site.hostname
ALLOWED_HOSTS = [_own_host, "127.0.0.1", "localhost", "[::1]"]
ALLOWED_HOSTS += listed("CUTCARD_HOSTS", re.compile(rf"\*|{_HOST}").fullmatch, "cards.example.com")
# Only these may say who the client is (X-Forwarded-For), and that it used https.
CUTCARD_PROXIES = listed("CUTCARD_PROXIES", _is_proxy, "10.0.0.7 or 10.0.0.0/8", "127.0.0.1,::1")
# Webhooks reach only public addresses, and these.
CUTCARD_WEBHOOK_NETWORKS = listed("CUTCARD_WEBHOOK_NETWORKS", _is_network, "10.0.0.7 or 10.0.0.0/8")
# Where a payment processor's own scripts and frames come from.
CUTCARD_PAYMENT_ORIGINS = listed(
    "CUTCARD_PAYMENT_ORIGINS", re.compile(r"[^\s;]+").fullmatch, "https://pay.example.com"
)

if _site.scheme == "https":
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]  # Monitors ask from behind the proxy.
    SECURE_HSTS_SECONDS = whole_number("CUTCARD_HSTS_SECONDS", 30 * 24 * 3600)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = flag("CUTCARD_HSTS_SUBDOMAINS", default=True)
    # Browsers' preload lists take only a site that includes its subdomains.
    SECURE_HSTS_PRELOAD = flag("CUTCARD_HSTS_PRELOAD", default=SECURE_HSTS_INCLUDE_SUBDOMAINS)
    # Django warns when either is off, which here is always somebody's choice.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SECURE_CROSS_ORIGIN_OPENER_POLICY = None  # config.policy sends it where browsers heed it.

# In each web process. A hall of players shares one address.
CUTCARD_SOCKETS_PER_ADDRESS = whole_number("CUTCARD_SOCKETS_PER_ADDRESS", 2_500, least=1)
CUTCARD_SOCKETS_PER_USER = whole_number("CUTCARD_SOCKETS_PER_USER", 30, least=1)

# An event's settings page sends each cell of its longest prize list.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 4_000
