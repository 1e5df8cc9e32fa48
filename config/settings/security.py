"""The site's address, its secrets and its limits. An https address turns on every safeguard."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from config.settings.environment import PORT, env, stored_secret, whole_number

DEBUG = env.bool("CUTCARD_DEBUG", default=False)
SECRET_KEY = env.str("CUTCARD_SECRET_KEY", default="") or stored_secret("secret-key")
CUTCARD_METRICS_TOKEN = env.str("CUTCARD_METRICS_TOKEN", default="")

# The address that links in mail and calendar files start with.
CUTCARD_SITE_URL = env.str("CUTCARD_SITE_URL", default="").rstrip("/") or f"http://127.0.0.1:{PORT}"
_site = urlsplit(CUTCARD_SITE_URL)
if _site.scheme not in ("http", "https") or not _site.hostname or _site.path:
    raise ImproperlyConfigured(
        f"CUTCARD_SITE_URL is {CUTCARD_SITE_URL!r}. Write it like https://cards.example.com."
    )
ALLOWED_HOSTS = [_site.hostname, "127.0.0.1", "localhost", "[::1]"]
ALLOWED_HOSTS += env.list("CUTCARD_HOSTS", default=[])
# Only these may say who the client is (X-Forwarded-For), and that it used https.
CUTCARD_PROXIES = env.list("CUTCARD_PROXIES", default=["127.0.0.1", "::1"])
# Where a payment processor's own scripts and frames come from.
CUTCARD_PAYMENT_ORIGINS = env.list("CUTCARD_PAYMENT_ORIGINS", default=[])

if _site.scheme == "https":
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]  # Monitors ask from behind the proxy.
    SECURE_HSTS_SECONDS = whole_number("CUTCARD_HSTS_SECONDS", 30 * 24 * 3600)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# In each web process. A hall of players shares one address.
CUTCARD_SOCKETS_PER_ADDRESS = whole_number("CUTCARD_SOCKETS_PER_ADDRESS", 2_500, least=1)
CUTCARD_SOCKETS_PER_USER = whole_number("CUTCARD_SOCKETS_PER_USER", 30, least=1)
