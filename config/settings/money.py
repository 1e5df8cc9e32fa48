"""The site's currency, and online deposits."""

import json
from importlib.util import find_spec
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from config.settings.reading import text
from config.settings.security import CUTCARD_SITE_URL

# PLAY, or an ISO 4217 code such as EUR. Empty: the venue's choice.
CUTCARD_CURRENCY = text("CUTCARD_CURRENCY").upper()

# Online deposits are an app of their own, so no other app's tables depend on the extra.
MONEY_APPS: list[str] = ["payments", "wallet.online"] if find_spec("payments") else []

try:
    PAYMENT_VARIANTS = json.loads(text("CUTCARD_PAYMENT_PROVIDERS", "{}"))
except ValueError as error:
    raise ImproperlyConfigured(f"CUTCARD_PAYMENT_PROVIDERS is not JSON: {error}") from None
if PAYMENT_VARIANTS and not MONEY_APPS:
    raise ImproperlyConfigured(
        "CUTCARD_PAYMENT_PROVIDERS needs django-payments. Install the extra: cutcard[payments]."
    )

_site = urlsplit(CUTCARD_SITE_URL)
PAYMENT_HOST = _site.netloc
PAYMENT_USES_SSL = _site.scheme == "https"
PAYMENT_MODEL = "deposits.Deposit"
