import pytest
from django.db import IntegrityError

from tests.support.people import make_user
from wallet import audit, bulk_ledger, ledger
from wallet.ledger import Kind
from wallet.models import Transaction

pytestmark = pytest.mark.django_db


@pytest.fixture
def pool():
    account = ledger.pool_account("event:1")
    ledger.post("in", Kind.GUARANTEE, "In", [(ledger.house_account(), -100), (account, 100)])
    return bulk_ledger.Funds(account)


def pay(pool, *payments):
    return bulk_ledger.pay_all(pool, Transaction(kind=Kind.PRIZE, memo="Prize"), payments)


def test_batches_cannot_overdraw_an_account_whoever_else_takes_from_it(pool):
    ada, ben = make_user("Ada"), make_user("Ben")
    ids = pay(pool, ("a", ada.pk, 30), ("b", ben.pk, 20))
    assert [Transaction.objects.get(pk=pk).key for pk in ids] == ["a", "b"]
    ledger.post("out", Kind.PRIZE, "Out", [(pool.account, -40), (ledger.house_account(), 40)])
    with pytest.raises(ledger.InsufficientFundsError):
        pay(pool, ("c", ada.pk, 6), ("d", ben.pk, 5))
    pay(pool, ("c", ada.pk, 10))
    assert [ledger.wallet_balance(user) for user in (ada, ben)] == [40, 20]
    assert list(audit.problems()) == []


def test_a_key_pays_once_and_an_amount_is_above_zero(pool):
    ada = make_user()
    pay(pool, ("a", ada.pk, 30))
    with pytest.raises(IntegrityError):
        pay(pool, ("b", ada.pk, 1), ("a", ada.pk, 30))
    with pytest.raises(ValueError, match="above zero"):
        pay(pool, ("c", ada.pk, -1))
    assert ledger.wallet_balance(ada) == 30


def test_reversals_are_those_that_the_ledger_makes_one_by_one(pool):
    ada = make_user()
    legs = [(ledger.outside_account(), -7), (pool.account, 5), (ledger.house_account(), 2)]
    paid = [ledger.post(key, Kind.ENTRY, "Cash", legs, reference="event:1") for key in "ab"]
    ledger.reverse(paid[0], "Off", owing=ada)
    mirrors = bulk_ledger.mirrors({one.pk: ada.pk for one in paid})
    for _ in range(2):
        bulk_ledger.reverse_all(mirrors, "Off", by=None, out_of=pool)
    columns = ("account", "amount", "transaction__memo", "transaction__reference")
    one_by_one, together = (
        list(ledger.reverse(one, "Again", owing=ada).lines.order_by("pk").values_list(*columns))
        for one in paid
    )
    assert together == one_by_one
    assert ledger.total(ledger.owed_lines(ada)) == 14


def test_a_reversal_cannot_overdraw_a_wallet(pool):
    ada = make_user()
    (prize,) = pay(pool, ("a", ada.pk, 30))
    ledger.post("spent", Kind.ENTRY, "Spent", [(ledger.player_account(ada), -1), (pool.account, 1)])
    with pytest.raises(ledger.InsufficientFundsError):
        bulk_ledger.reverse_all(bulk_ledger.mirrors({prize: ada.pk}), "Off", by=None)
