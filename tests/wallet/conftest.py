from uuid import uuid4

import pytest

from tests.support.people import make_staff, make_user
from wallet import cashier as cash_desk


@pytest.fixture
def euros(settings, db):
    settings.CUTCARD_CURRENCY = "EUR"


@pytest.fixture
def cashier(euros):
    return make_staff("Cashier", "wallet.act_as_cashier")


@pytest.fixture
def player(cashier):
    """Has paid in €100.00."""
    user = make_user()
    cash_desk.record(user, 100_00, paid_in=True, method="cash", note="", token=uuid4(), by=cashier)
    return user
