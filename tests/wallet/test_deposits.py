import sys
from decimal import Decimal
from itertools import permutations
from types import ModuleType
from uuid import uuid4

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string

from accounts import standing
from core.errors import NotAllowedError
from tests.support.people import make_staff, make_user
from wallet import audit, ledger
from wallet.money import as_decimal
from wallet.online import deposits
from wallet.online.models import Deposit
from wallet.online.providers import check_providers


@pytest.fixture
def ada(euros, settings, client):
    settings.PAYMENT_VARIANTS = {"card": ["payments.dummy.DummyProvider", {}]}
    user = make_user()
    client.force_login(user)
    yield user
    assert list(audit.problems()) == []


@pytest.fixture
def deposit(ada):
    return deposits.start(ada, 25_00, "card", uuid4())


def call_back(client, deposit, *statuses):
    for status in statuses:
        answer = client.get(deposit.get_process_url(), {"verification_result": status})
        assert answer.status_code == 302


def test_a_player_deposits_through_the_providers_form(ada, client):
    form = {"amount": "25", "variant": "card", "token": uuid4()}
    pay = client.post("/wallet/deposit/", form).url
    assert client.post("/wallet/deposit/", form).url == pay
    assert "Pay €25.00" in client.get(pay).text
    assert "once the processor confirms" in client.get(f"{pay}outcome/", follow=True).text
    assert ledger.wallet_balance(ada) == 0
    card = {"status": "confirmed", "fraud_status": "accept", "gateway_response": "3ds-disabled"}
    for _ in range(2):
        assert client.post(pay, card).url.endswith(f"{pay}outcome/")
    assert "has arrived" in client.get(f"{pay}outcome/", follow=True).text
    assert ledger.wallet_balance(ada) == 25_00


def test_callbacks_in_any_order_and_repeated_credit_once(ada, client):
    orders = list(permutations(["preauth", "confirmed", "rejected"]))
    for done, order in enumerate(orders, start=1):
        deposit = deposits.start(ada, 25_00, "card", uuid4())
        call_back(client, deposit, *order, *order, "nonsense")
        assert ledger.wallet_balance(ada) == done * 25_00
    assert set(Deposit.objects.values_list("status", flat=True)) == {"confirmed"}


@pytest.mark.parametrize("order", [("confirmed", "refunded"), ("refunded", "confirmed")])
def test_a_refund_wins_in_either_order(ada, client, deposit, order):
    call_back(client, deposit, *order, *order)
    assert ledger.wallet_balance(ada) == 0
    assert Deposit.objects.get().status == "refunded"


def test_saving_a_stale_copy_does_not_undo_a_confirmation(ada, client, deposit):
    call_back(client, deposit, "confirmed")
    deposit.save()
    assert (Deposit.objects.get().status, ledger.wallet_balance(ada)) == ("confirmed", 25_00)


def test_only_what_was_captured_is_credited(ada, deposit):
    deposit.captured_amount = Decimal("20.00")
    deposit.change_status("confirmed")
    assert ledger.wallet_balance(ada) == 20_00


def test_a_refund_of_spent_money_is_shown_to_the_cashier(ada, client, deposit, cashier):
    call_back(client, deposit, "confirmed")
    legs = [(ledger.player_account(ada), -1), (ledger.house_account(), 1)]
    ledger.post("entry", ledger.Kind.ENTRY, "", legs)
    call_back(client, deposit, "refunded")
    assert ledger.wallet_balance(ada) == 24_99
    client.force_login(cashier)
    for path in ("", f"{deposit.pk}/change/"):
        assert "the player owes it" in client.get(f"/admin/deposits/deposit/{path}").text


def record_refund(client, staff, deposit):
    client.force_login(staff)
    address = f"/admin/deposits/deposit/{deposit.pk}/change/"
    return client.post(address, {"reason": "Charged back"}, follow=True)


def test_a_cashier_records_a_refund_that_the_processor_does_not_report(
    ada, client, deposit, cashier
):
    assert (
        "Nothing was booked: this deposit is waiting"
        in record_refund(client, cashier, deposit).text
    )
    call_back(client, deposit, "confirmed")
    assert "Record the refund" in client.get(f"/admin/deposits/deposit/{deposit.pk}/change/").text
    assert "Credited, then reversed" in record_refund(client, cashier, deposit).text
    assert (
        "Nothing was booked: this deposit is refunded"
        in record_refund(client, cashier, deposit).text
    )
    call_back(client, deposit, "refunded", "confirmed")
    reversal = deposits.credit_of(deposit).reversal
    assert (reversal.by, reversal.memo, ledger.wallet_balance(ada)) == (cashier, "Charged back", 0)


def test_a_recorded_refund_of_spent_money_is_owed(ada, client, deposit, cashier):
    call_back(client, deposit, "confirmed")
    legs = [(ledger.player_account(ada), -1), (ledger.house_account(), 1)]
    ledger.post("entry", ledger.Kind.ENTRY, "", legs)
    assert "the player owes it" in record_refund(client, cashier, deposit).text
    assert (Deposit.objects.get().status, ledger.wallet_balance(ada)) == ("refunded", 24_99)


def test_only_another_cashier_records_a_refund(ada, client, cashier):
    own = deposits.start(cashier, 25_00, "card", uuid4())
    call_back(client, own, "confirmed")
    assert "Another cashier" in record_refund(client, cashier, own).text
    reader = make_staff("Reader", "deposits.view_deposit")
    assert record_refund(client, reader, own).status_code == 403
    assert ledger.wallet_balance(cashier) == 25_00


def test_a_failing_processor_is_explained(client, deposit):
    card = {"status": "error", "fraud_status": "unknown", "gateway_response": "failure"}
    page = client.post(f"/wallet/deposit/{deposit.pk}/", card, follow=True)
    assert "The payment processor failed" in page.text


def test_an_excluded_player_cannot_pay_but_a_late_confirmation_counts(ada, client, deposit):
    standing.exclude(ada, 7)
    with pytest.raises(NotAllowedError, match="self-excluded"):
        deposits.start(ada, 1, "card", uuid4())
    assert "self-excluded" in client.get(f"/wallet/deposit/{deposit.pk}/", follow=True).text
    call_back(client, deposit, "confirmed")
    assert ledger.wallet_balance(ada) == 25_00


def test_unknown_and_other_peoples_deposits_are_not_found(client, deposit):
    client.force_login(make_user("Other"))
    for path in (deposit.pk, f"{deposit.pk}/outcome", f"process/{uuid4()}", "process/card"):
        assert client.get(f"/wallet/deposit/{path}/").status_code == 404


def test_the_dummy_provider_is_only_for_tests_and_the_demo(ada, settings):
    settings.CUTCARD_TESTING, settings.CUTCARD_DEMO = False, True
    check_providers()
    settings.CUTCARD_DEMO = False
    with pytest.raises(ImproperlyConfigured, match="dummy"):
        check_providers()


@pytest.mark.parametrize("variants", [["card"], {"card": "x"}, {"card": ["no.Such", {}]}])
def test_broken_provider_settings_are_explained(settings, variants):
    settings.PAYMENT_VARIANTS = variants
    with pytest.raises(ImproperlyConfigured, match=r"must look like|Cannot load"):
        check_providers()


STRIPE, KEYS = "payments.stripe.StripeProviderV3", {"api_key": "k", "endpoint_secret": "s"}


@pytest.fixture
def live_site(settings, monkeypatch):
    """Stripe's own package is not installed, and its provider needs it only to make calls."""
    monkeypatch.setitem(sys.modules, "stripe", ModuleType("stripe"))
    settings.CUTCARD_TESTING = False
    return settings


@pytest.mark.parametrize(
    ("currency", "path", "options", "reason"),
    [
        ("EUR", "payments.core.BasicProvider", {"capture": False}, "only reserve the money"),
        ("EUR", "payments.core.BasicProvider", {"kee": 1}, "wrong options.*kee"),
        ("EUR", STRIPE, {}, "wrong options.*api_key"),
        ("KWD", STRIPE, KEYS, "wrong amount in KWD"),
        ("UGX", STRIPE, KEYS, "wrong amount in UGX"),
        ("EUR", STRIPE, KEYS | {"use_token": False}, "use_token"),
        ("EUR", STRIPE, {"api_key": "k"}, "endpoint_secret"),
        ("EUR", STRIPE, KEYS | {"secure_endpoint": False}, "anybody confirm"),
    ],
)
def test_a_provider_that_would_lose_money_is_refused(live_site, currency, path, options, reason):
    live_site.CUTCARD_CURRENCY, live_site.PAYMENT_VARIANTS = currency, {"card": [path, options]}
    with pytest.raises(ImproperlyConfigured, match=reason):
        check_providers()


@pytest.mark.parametrize(("currency", "sent"), [("EUR", 1999), ("JPY", 1999), ("ISK", 1999_00)])
def test_stripe_is_allowed_where_it_is_sent_the_whole_amount(live_site, currency, sent):
    live_site.CUTCARD_CURRENCY, live_site.PAYMENT_VARIANTS = currency, {"card": [STRIPE, KEYS]}
    check_providers()
    assert import_string(STRIPE)(**KEYS).convert_amount(currency, as_decimal(1999)) == sent
