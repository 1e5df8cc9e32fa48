"""The site's currency is a choice until the ledger has an entry, and is fixed from then on."""

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db.transaction import atomic

from core.database import scalar
from core.errors import NotAllowedError
from venue import profile
from venue.models import Venue
from wallet.money import PLAY, currency_code


def of_the_ledger() -> str | None:
    code: str | None = scalar("SELECT currency FROM wallet_transaction ORDER BY id LIMIT 1")
    return code


def why_fixed() -> str:
    """Empty while it can be changed."""
    if settings.CUTCARD_CURRENCY:
        return "The variable CUTCARD_CURRENCY sets this, and wins over any choice here."
    kept_in = of_the_ledger()
    if kept_in == PLAY:
        return "Play money has been given out or paid, so this site keeps to it."
    return f"Money has been paid in {kept_in}, so this site keeps to it." if kept_in else ""


@atomic
def choose(code: str) -> None:
    """The venue must be stored already."""
    if code == _hold_choice():
        return
    if reason := why_fixed():
        raise NotAllowedError(reason)
    venue = Venue.load()
    venue.currency = code
    venue.save(update_fields=["currency"])


def for_posting() -> str:
    """Inside the posting's transaction. Only the ledger's first entry costs a second query."""
    code, kept_in = currency_code(), of_the_ledger()
    if kept_in != code and not settings.CUTCARD_CURRENCY and (chosen := _hold_choice()) != code:
        profile.forget()  # Another process has changed it, and the amount was meant in the old one.
        raise NotAllowedError(f"The currency has just changed to {chosen}. Check, and try again.")
    _check(code, kept_in)
    return code


def check_currency() -> None:
    _check(currency_code(), of_the_ledger())


def _hold_choice() -> str:
    """A change and a first payment take turns, so neither can miss the other."""
    return Venue.objects.select_for_update().values_list("currency", flat=True).first() or PLAY


def _check(code: str, kept_in: str | None) -> None:
    if kept_in not in (None, code):
        raise ImproperlyConfigured(
            f"This ledger has entries in {kept_in}, but CUTCARD_CURRENCY is {code}. "
            f"Set it back to {kept_in}, or start a new site with an empty database."
        )
