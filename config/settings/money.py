"""The site's currency, and online deposits."""

from importlib.util import find_spec
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from config.settings.environment import env

# PLAY, or an ISO 4217 code such as EUR.
CUTCARD_CURRENCY = env.str("CUTCARD_CURRENCY", default="").strip().upper() or "PLAY"

# Online deposits are an app of their own, so no other app's tables depend on the extra.
MONEY_APPS: list[str] = ["payments", "wallet.online"] if find_spec("payments") else []

try:
    PAYMENT_VARIANTS = env.json("CUTCARD_PAYMENT_PROVIDERS", default={})
except ValueError as error:
    raise ImproperlyConfigured(f"CUTCARD_PAYMENT_PROVIDERS is not JSON: {error}") from None
if PAYMENT_VARIANTS and not MONEY_APPS:
    raise ImproperlyConfigured(
        "CUTCARD_PAYMENT_PROVIDERS needs django-payments. Install the extra: cutcard[payments]."
    )

_site = urlsplit(env.str("CUTCARD_SITE_URL", default=""))
PAYMENT_HOST = _site.netloc or f"127.0.0.1:{env.int('PORT', default=8000)}"
PAYMENT_USES_SSL = _site.scheme == "https"
PAYMENT_MODEL = "deposits.Deposit"
