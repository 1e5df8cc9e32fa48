"""A self-exclusion or a spending limit passes to whoever takes up the address next."""

from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.test import Client

from accounts import standing
from accounts.eligibility import is_excluded
from accounts.models import FormerAddress, User
from core.errors import NotAllowedError
from tests.support.events import enter_all, make_event
from tests.support.people import PASSWORD, make_user
from tournaments.imports import matching
from tournaments.imports.reading.people import Person
from wallet import spending

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]

OLD = "ada@example.com"


def sign_up(email=OLD, name="Ada Again"):
    form = {"name": name, "born": "1990-05-17", "email": email, "password1": PASSWORD}
    Client().post("/accounts/signup/", form)
    EmailAddress.objects.filter(email=email.lower()).update(verified=True)
    return User.objects.get(name=name)


def change_address(user, email):
    """As the link in the confirming mail does."""
    new = EmailAddress.objects.create(user=user, email=email)
    Client().post(f"/accounts/confirm-email/{EmailConfirmationHMAC(new).key}/")
    user.refresh_from_db()
    assert user.email == email


@pytest.mark.parametrize("steps", ["exclude change", "change exclude", "exclude change close"])
def test_an_exclusion_holds_for_a_new_account_with_the_old_address(steps):
    ada = make_user()
    for step in steps.split():
        {
            "exclude": lambda: standing.exclude(ada, 30),
            "change": lambda: change_address(ada, "new@example.com"),
            "close": lambda: standing.close(ada),
        }[step]()
    room = make_event(in_person=True)
    assert matching.match(room, matching.listed([Person("Ada", OLD, None)]), None)[0].objection
    assert sign_up(OLD.upper()).excluded_until == ada.excluded_until


def test_changing_to_an_excluded_address_excludes_and_withdraws():
    ada, other = make_user(), make_user("Other")
    [entry] = enter_all(make_event(), [other])
    standing.exclude(ada, 30)
    standing.close(ada)
    change_address(other, OLD)
    entry.refresh_from_db()
    assert (is_excluded(other), entry.status) == (True, "withdrawn")


def test_an_exclusion_that_has_run_out_passes_to_nobody(clock):
    ada = make_user()
    standing.exclude(ada, 1)
    standing.close(ada)
    clock.now += timedelta(days=1)
    assert sign_up().excluded_until is None


def test_a_limit_and_what_was_spent_outlast_closing_twice(clock):
    ada = make_user()
    spending.set_limit(ada, 15_00, 7)
    [entry] = enter_all(make_event(), [ada])
    entry.event.entries.update(status="lapsed")  # Paid, and no longer in the way of closing.
    standing.close(ada)
    standing.close(sign_up(name="Ada Two"))
    again = sign_up(name="Ada Three")
    with pytest.raises(NotAllowedError, match=r"You have 4.00"):
        spending.check_spending_limit(again, 11_00)
    assert spending.set_limit(again, None, 7).next_at == clock.now + timedelta(days=7)


def test_nothing_is_kept_of_an_address_that_guards_nobody():
    ada, typo = make_user(), make_user("Typo")
    change_address(ada, "new@example.com")
    standing.close(ada)
    EmailAddress.objects.filter(user=typo).update(verified=False)
    typo.email = "right@example.com"
    typo.save()
    assert not FormerAddress.objects.exists()


def test_an_inherited_limit_never_loosens_ones_own():
    ada, other = make_user(), make_user("Other")
    spending.set_limit(ada, 290_00, 30)
    spending.set_limit(other, 10_00, 1)
    standing.close(ada)
    change_address(other, OLD)
    assert spending.current_limit(other).amount == 10_00
