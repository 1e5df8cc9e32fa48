"""The currency and the time zone that a venue chooses."""

from datetime import UTC, datetime
from functools import partial

import pytest
from django.urls import reverse
from django.utils import timezone

from config import celery_app
from config.setup import regional
from core.errors import NotAllowedError
from tests.support.counting import statements
from tests.support.events import make_event
from tests.support.people import make_user
from tests.support.races import at_once, meeting_after
from tournaments.members import winnings
from tournaments.models import Event
from venue import profile
from venue.models import Venue
from wallet import audit, currency, ledger, personal
from wallet.models import Transaction
from wallet.money import currency_code, format_money

PAGE = "/admin/regional/"
STRIPE = {"card": ["tests.config.test_regional.Stripe", {}]}


class Stripe:
    __module__ = "payments.stripe"


@pytest.fixture
def save(db, client):
    client.force_login(make_user("Root", staff=True, is_superuser=True))
    return lambda code, zone="UTC": client.post(PAGE, {"currency": code, "time_zone": zone})


def pay(key="first"):
    legs = [(ledger.outside_account(), -500), (ledger.house_account(), 500)]
    return ledger.post(key, ledger.Kind.DEPOSIT, "Paid", legs)


def test_a_choice_takes_effect_at_once_and_costs_no_statement(save, client, clock):
    save("EUR", "Asia/Tokyo")
    assert (format_money(1050), Event().time_zone) == ("€10.50", "Asia/Tokyo")
    assert statements(lambda: (format_money(1050), Event())) == []
    event = make_event()
    assert "3 Mar 2030, 03:00 JST" in client.get(reverse("admin:index")).text
    client.logout()
    assert "3 Mar 2030, 03:00 JST" in client.get(event.get_absolute_url()).text


def test_tasks_run_in_the_chosen_zone(transactional_db, monkeypatch):
    regional.choose(currency="PLAY", time_zone="Asia/Tokyo")
    zones = []
    monkeypatch.setattr(
        "tables.sweep.sweep", lambda: zones.append(timezone.get_current_timezone_name())
    )
    celery_app.loader.import_default_modules()
    celery_app.tasks["tables.tasks.sweep_tables"].work()
    assert zones == ["Asia/Tokyo"]


def test_variables_win(save, settings):
    save("EUR", "Asia/Tokyo")
    settings.CUTCARD_CURRENCY, settings.CUTCARD_TIME_ZONE = "GBP", "UTC"
    assert (currency_code(), Event().time_zone) == ("GBP", "UTC")


def test_the_currency_can_change_until_the_first_payment_and_the_zone_always(save, client):
    for code in ("EUR", "PLAY", "USD"):
        assert save(code).status_code == 302
    assert pay().currency == "USD"
    assert "can no longer be changed" in save("EUR", "Asia/Tokyo").text
    assert "Money has been paid in USD" in client.get(PAGE).text
    client.post(PAGE, {"time_zone": "Europe/Oslo"})
    assert (currency_code(), Event().time_zone) == ("USD", "Europe/Oslo")


def test_a_change_of_decimals_would_change_prices_and_is_refused(save, clock):
    make_event()
    assert "not ended: Friday Night" in save("JPY", "Asia/Tokyo").text
    assert (currency_code(), Event().time_zone) == ("PLAY", "UTC")
    assert save("EUR").status_code == 302


def test_a_currency_that_the_provider_would_miscount_is_refused(save, settings):
    settings.PAYMENT_VARIANTS = STRIPE
    assert "would charge the wrong amount in KWD" in save("KWD").text


@pytest.mark.parametrize("is_first", [True, False])
def test_a_process_that_has_not_heard_of_a_change_posts_nothing_in_the_old_currency(save, is_first):
    save("EUR")
    if not is_first:
        pay("elsewhere")
    profile.remember(profile.Profile())
    with pytest.raises(NotAllowedError, match="just changed to EUR"):
        pay()
    assert pay().currency == "EUR"


def test_nor_does_it_give_out_play_money(save):
    save("EUR")
    profile.remember(profile.Profile())
    personal.welcome(make_user())
    assert not Transaction.objects.exists()


def test_a_change_and_a_first_payment_at_once_agree(transactional_db, monkeypatch):
    Venue(currency="EUR").save()
    monkeypatch.setattr(currency, "of_the_ledger", meeting_after(currency.of_the_ledger))

    def succeeds(call):
        try:
            call()
        except NotAllowedError:
            return False
        return True

    change = partial(regional.choose, currency="USD", time_zone="UTC")
    assert any(at_once(partial(succeeds, change), partial(succeeds, pay)))
    profile.forget()
    assert list(audit.problems()) == []


def test_a_zone_suggests_its_currency_under_its_old_name_too():
    suggested = regional.currency_by_zone()
    zones = ("Europe/Dublin", "America/Toronto", "Asia/Calcutta", "Asia/Kolkata", "UTC")
    assert list(map(suggested.get, zones)) == ["EUR", "CAD", "INR", "INR", None]
    assert set(suggested.values()) <= dict(regional.currencies("PLAY")).keys()


def test_a_year_of_winnings_ends_at_the_venues_midnight(save, clock):
    save("EUR", "Asia/Tokyo")
    new_years_eve = datetime(2030, 12, 31, 20, tzinfo=UTC)
    Event.objects.filter(pk=make_event().pk).update(status="finished", ended_at=new_years_eve)
    assert winnings.years() == [2031]
