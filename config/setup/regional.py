"""Choosing the site's currency and time zone."""

from functools import cache

from babel import core as babel_core
from babel import numbers
from django.conf import settings
from django.db.transaction import atomic

from accounts.zones import known_zones
from core.errors import NotAllowedError
from core.realtime.pages import LOBBY, refresh_pages
from tournaments.models import Event
from venue.models import Venue
from wallet import currency as site_currency
from wallet.money import PLAY, decimal_places_of


@cache
def _by_territory() -> dict[str, list[str]]:
    territories = babel_core.get_global("territory_currencies")
    return {one: numbers.get_territory_currencies(one) for one in territories}


def currency_name(code: str) -> str:
    if code == PLAY:
        return "Play money"
    return f"{numbers.get_currency_name(code, locale='en')} ({code})"


def currencies(present: str) -> list[tuple[str, str]]:
    """Play money, and then all that are in use somewhere."""
    codes = {code for used in _by_territory().values() for code in used} | {present}
    return [(code, currency_name(code)) for code in (PLAY, *sorted(codes - {PLAY}, key=_listed))]


def _listed(code: str) -> str:
    return currency_name(code).casefold()


def currency_by_zone() -> dict[str, str]:
    """A browser's zone says better than its language where it is."""
    aliases = babel_core.get_global("zone_aliases")
    places = babel_core.get_global("zone_territories")
    used = {
        zone: _by_territory().get(places.get(zone) or places.get(aliases.get(zone, ""), ""))
        for zone in sorted(known_zones())
    }
    return {zone: codes[0] for zone, codes in used.items() if codes}


@atomic
def choose(*, currency: str, time_zone: str) -> None:
    """What a variable sets is stored too, so the site stays as it is if the variable goes."""
    venue = Venue.objects.select_for_update().first() or Venue()
    present = settings.CUTCARD_CURRENCY or venue.currency or PLAY
    venue.time_zone = time_zone
    venue.currency = settings.CUTCARD_CURRENCY or venue.currency
    venue.save()
    if currency != present:
        site_currency.choose(currency)
        _check_nothing_is_misread(present, currency)
    refresh_pages(LOBBY)


def _check_nothing_is_misread(old: str, new: str) -> None:
    if settings.PAYMENT_VARIANTS:
        from wallet.online import providers  # It needs the extra.

        if reason := providers.misfit(new):
            raise NotAllowedError(reason)
    if decimal_places_of(old) == decimal_places_of(new):
        return
    if names := Event.objects.filter(ended_at=None).values_list("name", flat=True)[:5]:
        raise NotAllowedError(
            f"{currency_name(new)} has another number of decimals, so every price would change. "
            f"First cancel or delete the events that have not ended: {', '.join(names)}."
        )
