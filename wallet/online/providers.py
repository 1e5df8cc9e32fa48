import re
from inspect import signature
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string
from payments.dummy import DummyProvider

from wallet.money import PLAY, decimal_places_of


def check_providers() -> None:
    """Stop the site from starting with a provider that is broken, or that gives money away."""
    trying_out = settings.CUTCARD_DEMO or getattr(settings, "CUTCARD_TESTING", False)
    if not isinstance(settings.PAYMENT_VARIANTS, dict):
        raise _misshapen()
    for name, variant in settings.PAYMENT_VARIANTS.items():
        match variant:
            case [str(path), dict(options)] if re.fullmatch("[a-z-]+", name):
                provider = _load(path)
            case _:
                raise _misshapen()
        fault = _fault(provider, options) or (not trying_out and _giveaway(provider, options))
        if fault:
            raise ImproperlyConfigured(f"The payment provider “{name}” {fault}")
    # The venue's own choice is in the database, so that is checked as it is made and used.
    if reason := misfit(settings.CUTCARD_CURRENCY or PLAY):
        raise ImproperlyConfigured(reason)


def misfit(code: str) -> str:
    """Why the providers cannot take this currency, if they cannot."""
    # It multiplies by 100 or by 1. Stripe counts thousandths of a dinar, and hundredths of UGX.
    if decimal_places_of(code) > 2 or code == "UGX":
        for name, (path, _) in settings.PAYMENT_VARIANTS.items():
            if _is_stripe(_load(path)):
                return (
                    f"The payment provider “{name}” would charge the wrong amount in {code}. "
                    "Use another provider."
                )
    return ""


def _fault(provider: type, options: dict[str, Any]) -> str | None:
    """Why a player's payment would not arrive, or not at its true amount."""
    try:
        signature(provider).bind(**options)
    except TypeError as error:
        return f"has the wrong options: {error}."
    if not options.get("capture", True):
        return "would only reserve the money, and no deposit would arrive. Remove capture: false."
    if not _is_stripe(provider):
        return None
    if not options.get("use_token", True):
        return "could not match a payment to its deposit. Remove use_token: false."
    if options.get("secure_endpoint", True) and not options.get("endpoint_secret"):
        return "could not check Stripe's callbacks. Give it an endpoint_secret."
    return None


def _giveaway(provider: type, options: dict[str, Any]) -> str | None:
    if issubclass(provider, DummyProvider):
        cause = "is the dummy one"
    elif _is_stripe(provider) and not options.get("secure_endpoint", True):
        cause = "has secure_endpoint: false"
    else:
        return None
    return (
        f"{cause}, which lets anybody confirm their own deposit. "
        "It is allowed only in tests and the demo."
    )


def _is_stripe(provider: type) -> bool:
    # By name, since importing it needs Stripe's own package.
    return any(base.__module__.startswith("payments.stripe") for base in provider.__mro__)


def _load(path: str) -> type:
    try:
        provider: type = import_string(path)
    except ImportError as error:
        raise ImproperlyConfigured(f"Cannot load the payment provider {path}: {error}") from None
    return provider


def _misshapen() -> ImproperlyConfigured:
    return ImproperlyConfigured(
        'CUTCARD_PAYMENT_PROVIDERS must look like {"card": ["package.Provider", {"key": "…"}]}, '
        "with names of lower-case letters and hyphens."
    )
