import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import IntegrityError, connection
from django.db.transaction import atomic

from core import triggers
from core.errors import NotAllowedError
from tests.support.people import make_user
from wallet import audit, ledger, play_money
from wallet.ledger import InsufficientFundsError, KeyReusedError, Kind
from wallet.models import Account, Line, Transaction
from wallet.triggers import GUARDS

pytestmark = pytest.mark.django_db


@pytest.fixture
def wallet():
    user = make_user()
    play_money.grant(user, 100, "start")
    return ledger.player_account(user)


def enter(wallet, buy_in=50, fee=5, key="entry"):
    pool, house = ledger.pool_account("event:1"), ledger.house_account()
    legs = [(wallet, -buy_in - fee), (pool, buy_in), (house, fee)]
    return ledger.post(key, Kind.ENTRY, "Entry", legs, reference="event:1")


def test_a_posting_moves_each_leg(wallet):
    enter(wallet)
    assert {str(account): ledger.balance(account) for account in Account.objects.all()} == {
        "Wallet: Ada": 45,
        "Prize pool: event:1": 50,
        "House": 5,
        "Outside world": -100,
    }
    assert list(audit.problems()) == []


def test_a_repeated_key_moves_nothing_even_once_the_money_is_gone(wallet):
    assert enter(wallet, 95) == enter(wallet, 95)
    assert ledger.balance(wallet) == 0


def test_a_key_with_other_legs_is_an_error(wallet):
    enter(wallet, 10)
    with pytest.raises(KeyReusedError):
        enter(wallet, 11)
    assert ledger.balance(wallet) == 85


def test_zero_legs_are_dropped(wallet):
    assert enter(wallet, 0, 0) is None
    assert enter(wallet, 10, 0).lines.count() == 2


@pytest.mark.parametrize(("out", "back", "error"), [(-1, 2, ValueError), (-1.0, 1.0, TypeError)])
def test_legs_are_integers_that_add_up_to_zero(wallet, out, back, error):
    with pytest.raises(error):
        ledger.post("bad", Kind.ENTRY, "", [(wallet, out), (ledger.house_account(), back)])


def test_a_wallet_cannot_go_negative_and_the_callers_transaction_survives(wallet):
    with atomic():
        with pytest.raises(
            InsufficientFundsError, match=r"needs 1\.01, and the wallet holds 1\.00"
        ):
            enter(wallet, 96)
        enter(wallet, 95)
    assert ledger.balance(wallet) == 0


def test_a_pool_cannot_go_negative_but_the_house_can(wallet):
    enter(wallet)
    pool, house = ledger.pool_account("event:1"), ledger.house_account()
    with pytest.raises(InsufficientFundsError, match="prize pool"):
        ledger.post("prize", Kind.PRIZE, "", [(pool, -51), (wallet, 51)])
    ledger.post("guarantee", Kind.GUARANTEE, "", [(house, -500), (pool, 500)])
    assert ledger.balance(house) == -495


def test_cash_passes_through_a_wallet_and_back(wallet):
    outside, pool = ledger.outside_account(), ledger.pool_account("event:1")
    legs = [(outside, -900), (wallet, 900), (wallet, -900), (pool, 900)]
    entry = ledger.post("cash", Kind.ENTRY, "", legs)
    assert (ledger.balance(wallet), ledger.balance(pool)) == (100, 900)
    ledger.reverse(entry, "Withdrew")
    assert (ledger.balance(wallet), ledger.balance(pool)) == (100, 0)


def test_a_reversal_happens_once_and_keeps_the_reference(wallet):
    entry = enter(wallet)
    reversal = ledger.reverse(entry, "Withdrew")
    assert ledger.reverse(entry, "Asked again") == reversal == entry.reversal
    assert (reversal.reference, reversal.memo) == ("event:1", "Withdrew")
    assert ledger.balance(wallet) == 100
    assert list(audit.problems()) == []


def test_reversals_that_are_refused(wallet):
    entry = enter(wallet)
    with pytest.raises(InsufficientFundsError):
        ledger.reverse(Transaction.objects.get(key="start"), "Already spent")
    with pytest.raises(NotAllowedError, match="needs a reason"):
        ledger.reverse(entry, " ")
    with pytest.raises(NotAllowedError, match="cannot be reversed"):
        ledger.reverse(ledger.reverse(entry, "Withdrew"), "Changed my mind")


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE wallet_line SET amount = amount * 2",
        "UPDATE wallet_transaction SET memo = 'other'",
        "UPDATE wallet_account SET user_id = NULL",
        "DELETE FROM wallet_line",
        "DELETE FROM wallet_transaction",
        "DELETE FROM wallet_account",
        "INSERT INTO wallet_line (transaction_id, account_id, amount) "
        "SELECT transaction_id, account_id, amount FROM wallet_line",
    ],
)
def test_the_database_refuses_to_change_history(wallet, sql):
    with pytest.raises(IntegrityError, match="append-only"), atomic():
        connection.cursor().execute(sql)


@pytest.mark.parametrize("amounts", [[], [5], [5, -4]])
def test_the_database_refuses_an_unbalanced_transaction(wallet, amounts):
    @atomic
    def write():
        for amount in amounts:
            Line.objects.create(transaction_id="x", account=wallet, amount=amount)
        Transaction.objects.create(key="x", kind=Kind.GRANT)

    with pytest.raises(IntegrityError, match="add up to zero"):
        write()


@pytest.mark.django_db(transaction=True)
def test_the_database_refuses_lines_without_a_transaction(wallet):
    with pytest.raises(IntegrityError), atomic():
        Line.objects.create(transaction_id="unsealed", account=wallet, amount=5)
    assert ledger.balance(wallet) == 100


@pytest.mark.django_db(transaction=True)
def test_a_dump_loads_into_a_flushed_database_that_is_still_guarded(wallet, tmp_path):
    ledger.reverse(enter(wallet), "Withdrew")
    dump = str(tmp_path / "dump.json")
    call_command("dumpdata", "accounts", "wallet", output=dump, verbosity=0)
    call_command("flush", interactive=False)
    assert not Line.objects.exists()
    assert triggers.missing(connection, GUARDS) == []
    call_command("loaddata", dump, verbosity=0)
    assert (Transaction.objects.count(), ledger.balance(wallet)) == (3, 100)


def test_a_ledger_with_entries_keeps_its_currency(wallet, settings):
    settings.CUTCARD_CURRENCY = "EUR"
    with pytest.raises(ImproperlyConfigured, match="entries in PLAY, but CUTCARD_CURRENCY is EUR"):
        enter(wallet)
    assert list(audit.problems()) == ["1 transactions are not in the site's currency, EUR."]


def test_the_audit_finds_tampering(wallet):
    reversal = ledger.reverse(enter(wallet), "Withdrew")
    connection.check_constraints()
    triggers.remove(connection, GUARDS)
    reversal.lines.filter(account=wallet).update(amount=-200)
    Line.objects.filter(transaction="start", amount__lt=0).update(
        account=ledger.held_account(wallet.user)
    )
    found = list(audit.problems())
    assert "The database trigger wallet_line_guard_update is missing." in found
    assert f"Transaction {reversal.key} is out of balance by -2.55." in found
    assert "“Wallet: Ada” is negative: -1.55." in found
    assert f"The reversal of transaction {reversal.reverses_id} does not mirror it." in found
    assert "“Held for withdrawal: Ada” holds -1.00, but open requests add up to 0.00." in found
