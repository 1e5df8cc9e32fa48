import threading
from contextlib import nullcontext
from functools import partial
from uuid import uuid4

import pytest
from django.db import connection
from django.db.transaction import atomic
from django.test import Client

from accounts.bots import bot_users
from core.errors import NotAllowedError
from tests.support.people import make_staff, make_user
from tests.support.races import at_once, meeting_after, posting
from wallet import audit, cashier, ledger, play_money, spending, withdrawals
from wallet.admin import WithdrawalAdmin
from wallet.ledger import Kind
from wallet.models import Transaction, Withdrawal
from wallet.online import deposits

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def cashiers(settings):
    settings.CUTCARD_CURRENCY = "EUR"
    return [make_staff(f"Cashier {letter}", "wallet.act_as_cashier") for letter in "AB"]


@pytest.fixture
def player(cashiers):
    user = make_user()
    cashier.record(user, 100, paid_in=True, method="cash", note="", token=uuid4(), by=cashiers[0])
    return user


def decide_together(monkeypatch, cashiers, player, decisions):
    """Both cashiers load an open request, then decide it. Gives how many were told "done"."""
    withdrawal = withdrawals.request(player, 30, "Cash", uuid4())
    withdrawals.request(player, 70, "Cash", uuid4())  # So that the hold could pay it twice.
    load = meeting_after(WithdrawalAdmin.get_object)
    monkeypatch.setattr(WithdrawalAdmin, "get_object", load)
    path = f"/admin/wallet/withdrawal/{withdrawal.pk}/change/"
    forms = [{"decision": decision, "note": "Checked"} for decision in decisions]
    answers = at_once(
        *(posting(staff, path, form) for staff, form in zip(cashiers, forms, strict=True))
    )
    return sum(answer.status_code == 302 for answer in answers)


@pytest.mark.parametrize("decisions", [("approve", "approve"), ("approve", "refuse")])
def test_two_cashiers_on_one_withdrawal(monkeypatch, cashiers, player, decisions):
    assert decide_together(monkeypatch, cashiers, player, decisions) == 1
    assert ledger.balance(ledger.held_account(player)) == 70
    assert list(audit.problems()) == []


def test_control_without_the_claim_a_withdrawal_is_both_paid_and_returned(
    monkeypatch, cashiers, player
):
    def check_then_write(withdrawal, status, note, by):
        if withdrawal.status != Withdrawal.Status.OPEN:
            raise NotAllowedError("Already decided.")
        withdrawal.status = status
        withdrawal.save()

    monkeypatch.setattr(withdrawals, "_decide", check_then_write)
    assert decide_together(monkeypatch, cashiers, player, ("approve", "refuse")) == 2
    assert ledger.balance(ledger.held_account(player)) == 40
    assert list(audit.problems()) != []


def spend(user, amount, key):
    legs = [(ledger.player_account(user), -amount), (ledger.pool_account("event:1"), amount)]
    try:
        with atomic():
            spending.check_spending_limit(user, amount)
            return ledger.post(key, Kind.ENTRY, "", legs)
    except NotAllowedError:
        return None


def drop_the_lock(monkeypatch):
    monkeypatch.setattr(ledger, "lock", lambda accounts: None)
    if connection.vendor != "sqlite":
        return
    # SQLite's lock is the transaction itself, so the checks must also move out in front of it.
    check, record, post_new = ledger.check_funds, ledger._record, ledger.post_new

    def check_then_record(draft, legs, note):
        check(ledger._guarded_debits(legs))
        return record(draft, legs, note)

    def check_then_post(like, postings):
        check(ledger._guarded_debits([leg for one in postings for leg in one.legs]))
        return post_new(like, postings)

    monkeypatch.setattr(ledger, "post_new", check_then_post)
    monkeypatch.setattr(ledger, "check_funds", lambda debits: None)
    monkeypatch.setattr(ledger, "_record", check_then_record)
    monkeypatch.setattr(spending, "atomic", nullcontext)
    monkeypatch.setattr(f"{__name__}.atomic", nullcontext)


@pytest.mark.parametrize("guarded", [True, False], ids=["guarded", "control"])
@pytest.mark.parametrize(("limit", "amount"), [(None, 60), (50, 40)], ids=["balance", "limit"])
def test_two_payments_with_room_for_one(monkeypatch, player, guarded, limit, amount):
    ledger.pool_account("event:1")
    spending.set_limit(player, limit, 7)
    if not guarded:
        drop_the_lock(monkeypatch)
    for read in ("total", "balances"):
        monkeypatch.setattr(ledger, read, meeting_after(getattr(ledger, read)))
    paid = at_once(*(partial(spend, player, amount, key) for key in "ab"))
    assert sum(payment is not None for payment in paid) == (1 if guarded else 2)


def test_one_key_from_many_threads_moves_money_once():
    user = make_user()
    assert len(set(at_once(*[partial(play_money.grant, user, 100, "gift")] * 6))) == 1
    assert len(set(at_once(*[partial(spend, user, 100, "entry")] * 6))) == 1
    assert (ledger.wallet_balance(user), Transaction.objects.count()) == (0, 2)


def test_entries_and_refunds_in_opposite_directions_do_not_deadlock():
    users = [make_user(f"Player {number}") for number in range(4)]

    def churn(user):
        play_money.grant(user, 10, f"gift:{user.pk}")
        for turn in range(10):
            ledger.reverse(spend(user, 10, f"{user.pk}:{turn}"), "Withdrew")

    at_once(*(partial(churn, user) for user in users))
    assert [ledger.wallet_balance(user) for user in users] == [10] * 4
    assert list(audit.problems()) == []


@pytest.mark.postgresql  # SQLite has one writer at a time.
def test_entries_do_not_wait_for_the_pool_or_the_house():
    pool, house = ledger.pool_account("event:1"), ledger.house_account()
    wallets = [ledger.player_account(make_user(name)) for name in "AB"]
    both_posted = threading.Barrier(2, timeout=30)

    @atomic
    def enter(wallet):
        ledger.post(str(wallet), Kind.ENTRY, "", [(wallet, -11), (pool, 10), (house, 1)])
        both_posted.wait()

    for wallet in wallets:
        play_money.grant(wallet.user, 11, f"gift:{wallet.pk}")
    at_once(*(partial(enter, wallet) for wallet in wallets))
    assert ledger.balance(pool) == 20


def test_double_clicks_count_once(cashiers, player):
    cash = {"paid_in": "in", "amount": "1", "method": "cash", "token": uuid4()}
    request = {"amount": "0.30", "instructions": "Cash", "token": uuid4()}
    desk = f"/admin/wallet/customer/{player.pk}/change/"
    clicks = [(cashiers[0], desk, cash), (player, "/wallet/withdraw/", request)] * 2
    answers = at_once(*(posting(*click) for click in clicks))
    assert sorted(answer.status_code for answer in answers) == [200, 302, 302, 302]
    assert sum("Already recorded" in answer.text for answer in answers) == 1
    assert ledger.wallet_balance(player) == 170


def test_callbacks_that_arrive_together_credit_once(settings, player):
    settings.PAYMENT_VARIANTS = {"card": ["payments.dummy.DummyProvider", {}]}
    deposit = deposits.start(player, 25, "card", uuid4())
    statuses = ["confirmed", "waiting", "confirmed", "rejected", "confirmed"]
    urls = [f"{deposit.get_process_url()}?verification_result={status}" for status in statuses]
    at_once(*(partial(Client().get, url) for url in urls))
    deposit.refresh_from_db()
    assert (deposit.status, ledger.wallet_balance(player)) == ("confirmed", 125)


def test_bots_made_together_are_the_same_bots():
    first, second = at_once(*[partial(bot_users, 20)] * 2)
    assert first == second
