"""The statement, play money and spending limits."""

import csv

import pytest

from accounts import standing
from core.errors import NotAllowedError
from tests.support.people import make_user
from wallet import ledger, play_money, spending
from wallet.ledger import Kind
from wallet.models import Transaction

pytestmark = pytest.mark.django_db
DAY = 24 * 3600


@pytest.fixture
def ada(client, clock):
    user = make_user()
    play_money.ensure_starting_balance(user)
    client.force_login(user)
    return user


def spend(user, amount, kind=Kind.ENTRY, memo="Entry"):
    spending.check_spending_limit(user, amount)
    legs = [(ledger.player_account(user), -amount), (ledger.house_account(), amount)]
    return ledger.post(f"spend:{Transaction.objects.count()}", kind, memo, legs)


def test_the_starting_balance_is_given_once(ada):
    play_money.ensure_starting_balance(ada)
    assert ledger.wallet_balance(ada) == 1000_00


def test_real_money_is_never_given_away(euros):
    user = make_user()
    play_money.ensure_starting_balance(user)
    with pytest.raises(NotAllowedError, match="real money"):
        play_money.top_up(user)
    assert ledger.wallet_balance(user) == 0


def test_a_top_up_needs_a_broke_player_and_comes_once_an_hour(ada, client, clock):
    def top_up():
        return client.post("/wallet/top-up/", follow=True).text

    spend(ada, 900_00)
    assert "once you have under 100.00" in top_up()
    spend(ada, 1)
    assert "topped up" in top_up()
    spend(ada, 1000_00)
    assert "You can top up once an hour" in top_up()
    clock.advance(3600)
    top_up()
    assert ledger.wallet_balance(ada) == 1000_00


def test_an_excluded_player_cannot_top_up(ada):
    spend(ada, 1000_00)
    standing.exclude(ada, 1)
    with pytest.raises(NotAllowedError, match="self-excluded"):
        play_money.top_up(ada)


def test_the_statement_is_paged_with_running_balances(ada, client):
    play_money.grant(make_user("Other"), 7, "other")
    for _ in range(51):
        spend(ada, 1_00)
    first, last = (client.get(f"/wallet/?page={page}").context["page"] for page in ("x", 99))
    assert [line.balance for line in first] == list(range(949_00, 999_00, 1_00))
    assert [line.balance for line in last] == [999_00, 1000_00]


def test_a_memo_stays_text_on_the_page_and_in_the_csv(ada, client):
    spend(ada, 10_50, memo="=1+1 <b>Zoë</b>")
    assert "&lt;b&gt;Zoë" in client.get("/wallet/").text
    rows = list(csv.reader(client.get("/wallet/statement.csv").text.splitlines()))
    assert rows[2][2:] == ["Entry", "'=1+1 <b>Zoë</b>", "-10.50", "989.50", "PLAY"]


@pytest.mark.parametrize("path", ["", "statement.csv", "limit/", "withdraw/", "deposit/"])
def test_wallet_pages_need_a_sign_in(client, path):
    assert client.get(f"/wallet/{path}").url.startswith("/accounts/login/")


def test_play_money_cannot_be_bought_or_withdrawn(ada, client):
    assert client.get("/wallet/withdraw/").status_code == 404
    assert client.get("/wallet/deposit/").status_code == 404


def test_the_limit_counts_entries_and_add_ons_that_stand(ada, clock):
    spending.set_limit(ada, 50_00, 1)
    entry = spend(ada, 30_00)
    spend(ada, 15_00, Kind.ADD_ON)
    with pytest.raises(NotAllowedError, match=r"50\.00 in any 24 hours\. You have 5\.00 left"):
        spend(ada, 5_01)
    ledger.reverse(entry, "Withdrew")
    spend(ada, 35_00)
    spend(ada, 0)
    clock.advance(DAY)
    assert spending.spent(ada, 1) == 0


def test_cash_paid_at_the_desk_counts_toward_the_limit(ada):
    wallet, outside = ledger.player_account(ada), ledger.outside_account()
    legs = [(outside, -20), (wallet, 20), (wallet, -20), (ledger.house_account(), 20)]
    ledger.post("cash", Kind.ENTRY, "", legs)
    assert spending.spent(ada, 1) == 20


@pytest.mark.parametrize(("amount", "days"), [(49_00, 7), (50_00, 30)])
def test_a_tighter_limit_holds_at_once(ada, amount, days):
    spending.set_limit(ada, 50_00, 7)
    spending.set_limit(ada, amount, days)
    limit = spending.current_limit(ada)
    assert (limit.amount, limit.days, limit.next_at) == (amount, days, None)


@pytest.mark.parametrize(
    ("amount", "days", "later"),
    [("51", 7, "51.00 in any 7 days"), ("40", 1, "40.00 in any 24 hours"), ("", 7, "None")],
)
def test_a_looser_limit_waits(ada, client, clock, amount, days, later):
    client.post("/wallet/limit/", {"amount": "50", "days": 7})
    page = client.post("/wallet/limit/", {"amount": amount, "days": days}, follow=True)
    assert "To call that off" in page.text
    clock.advance(7 * DAY - 1)
    assert str(spending.current_limit(ada)) == "50.00 in any 7 days"
    clock.advance(1)
    assert str(spending.current_limit(ada)) == later


def test_a_looser_limit_can_be_called_off(ada, clock):
    for amount in (50_00, None, 50_00):
        spending.set_limit(ada, amount, 7)
    clock.advance(8 * DAY)
    assert spending.current_limit(ada).amount == 50_00


@pytest.mark.parametrize(
    ("amount", "days", "at_once"),
    [(0, 1, True), (5_49, 1, True), (5_50, 1, False), (38_49, 30, True), (38_50, 30, False)],
)
def test_a_limit_is_tighter_if_it_allows_nothing_new(ada, amount, days, at_once):
    spending.set_limit(ada, 38_49, 7)
    assert (spending.set_limit(ada, amount, days).next_at is None) == at_once


def test_what_is_tighter_in_a_waiting_limit_holds_at_once(ada):
    spending.set_limit(ada, 38_49, 7)
    spending.set_limit(ada, 10_00, 1)
    with pytest.raises(NotAllowedError, match="in any 24 hours"):
        spending.check_spending_limit(ada, 10_01)


def test_a_shorter_period_does_not_forget_what_was_spent(ada):
    spending.set_limit(ada, 77_00, 7)
    spend(ada, 77_00)
    assert spending.set_limit(ada, 11_00, 1).next_at is not None
    assert spending.set_limit(ada, 0, 1).next_at is None
