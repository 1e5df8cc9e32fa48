import re

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string
from payments.dummy import DummyProvider


def check_providers() -> None:
    """Stop the site from starting with a provider that is broken, or that gives money away."""
    trying_out = settings.CUTCARD_DEMO or getattr(settings, "CUTCARD_TESTING", False)
    if not isinstance(settings.PAYMENT_VARIANTS, dict):
        raise _misshapen()
    for name, variant in settings.PAYMENT_VARIANTS.items():
        match variant:
            case [str(path), dict()] if re.fullmatch("[a-z-]+", name):
                provider = _load(path)
            case _:
                raise _misshapen()
        if issubclass(provider, DummyProvider) and not trying_out:
            raise ImproperlyConfigured(
                f"The payment provider “{name}” is the dummy one, which lets anybody confirm "
                "their own deposit. It is allowed only in tests and the demo."
            )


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
