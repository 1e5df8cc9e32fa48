import re

import pytest
from django.contrib.auth import get_user
from django.test import Client

from accounts import standing
from accounts.models import User
from tests.accounts.test_signing_in import FORM, mailed_link, sign_in
from tests.support.people import make_staff, make_user
from wallet import ledger

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]

MISTYPED = FORM | {"email": "zoe@exmaple.com"}
STRANGER = FORM | {"password1": "somebody else entirely"}


def sign_up(client, form):
    return client.post("/accounts/signup/", form, follow=True).text


def people():
    return list(User.objects.order_by("pk").values_list("name", "email"))


def test_the_address_is_shown_and_can_be_corrected_under_the_same_name(client):
    page = sign_up(client, MISTYPED | {"next": "/wallet/"})
    assert "zoe@exmaple.com" in page
    stray_link, first = mailed_link(), User.objects.get()
    again = re.search(r'href="(\S+)">Correct the address', page)[1].replace("&amp;", "&")
    form = client.get(again).text
    assert all(f'value="{kept}"' in form for kept in ("Zoë", "zoe@exmaple.com", "/wallet/"))
    assert "exmaple" not in client.get("/accounts/signup/").text

    assert "Zoe@Example.com" in sign_up(client, FORM)
    assert Client().post(stray_link).status_code == 404
    client.post(mailed_link())
    assert people() == [(f"Former player {first.pk}", None), ("Zoë", "zoe@example.com")]
    assert ledger.wallet_balance(get_user(client)) == 1000_00


def test_it_can_be_corrected_from_another_device(client):
    sign_up(Client(), MISTYPED)
    sign_up(client, FORM)
    client.post(mailed_link())
    assert get_user(client).name == "Zoë"


def test_the_same_form_sent_twice_keeps_its_account_and_its_link(client):
    sign_up(client, FORM)
    link = mailed_link()
    assert "Check your mail" in sign_up(client, FORM)
    client.post(link)
    assert people() == [("Zoë", get_user(client).email)]


def test_the_page_is_the_same_for_an_address_that_has_an_account():
    def shown():
        return sign_up(Client(), FORM).partition("<main")[2]

    new = shown()
    standing.close(User.objects.get())
    make_user(email="zoe@example.com")
    assert "Zoe@Example.com" in new
    assert shown() == new


def test_somebody_else_gets_the_name_only_once_the_link_has_lapsed(client, clock):
    sign_up(Client(), MISTYPED)
    clock.advance(3 * 24 * 3600 - 1)
    assert "name is taken" in sign_up(client, STRANGER)
    clock.advance(1)
    sign_up(client, STRANGER)
    assert people() == [("Zoë (2)", "zoe@exmaple.com"), ("Zoë", "zoe@example.com")]


def test_the_form_is_no_place_to_guess_a_password(client):
    sign_up(Client(), MISTYPED)
    for form in [STRANGER] * 5 + [FORM]:
        assert "name is taken" in sign_up(client, form)


@pytest.mark.parametrize("since", ["confirmed", "signed in", "banned"])
def test_any_other_account_keeps_its_name(client, clock, settings, since):
    sign_up(Client(), MISTYPED)
    if since == "confirmed":
        Client().post(mailed_link())
    elif since == "signed in":
        settings.ACCOUNT_EMAIL_VERIFICATION = "none"
        sign_in(Client(), MISTYPED["email"])
    else:
        standing.ban(User.objects.get(), "Spam", by=make_staff("Judge"))
    clock.advance(30 * 24 * 3600)
    assert "name is taken" in sign_up(client, FORM)
    assert people()[0] == ("Zoë", "zoe@exmaple.com")


def test_a_sign_up_that_holds_real_money_is_not_replaced(client, settings):
    settings.CUTCARD_CURRENCY = "EUR"
    sign_up(client, MISTYPED)
    legs = [(ledger.outside_account(), -5_00), (ledger.player_account(User.objects.get()), 5_00)]
    ledger.post("cash", ledger.Kind.DEPOSIT, "Cash", legs)
    assert "cannot be replaced" in sign_up(client, FORM)
    assert people() == [("Zoë", "zoe@exmaple.com")]
