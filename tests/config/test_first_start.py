"""A site with no staff, and the one link that can claim it."""

import io
from functools import partial
from urllib.parse import urlsplit

import pytest
from django.contrib.auth import get_user
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from PIL import Image

import venue
from accounts.eligibility import who_must_confirm
from accounts.models import User
from config.setup import claiming, first_start
from tests.accounts.test_signing_in import FORM as SIGN_UP
from tests.support.people import PASSWORD, make_user
from tests.support.races import at_once, meeting_after
from wallet import currency, play_money
from wallet.money import currency_code

FORM = {
    "venue_name": "The Anchor",
    "time_zone": "Europe/Dublin",
    "currency": "EUR",
    "name": "Maeve",
    "email": "Maeve@example.com",
    "password": PASSWORD,
}


@pytest.fixture
def link(db):
    return urlsplit(claiming.link()).path


def logo():
    Image.new("RGB", (40, 20), "navy").save(png := io.BytesIO(), "PNG")
    return SimpleUploadedFile("logo.png", png.getvalue())


def test_the_link_sets_the_site_up_signs_in_and_leads_to_a_new_event(client, link):
    page = client.post(link, FORM | {"logo": logo()}, follow=True)
    assert page.redirect_chain == [(reverse(first_start.NEW_EVENT), 302)]
    user, chosen = get_user(client), venue.stored()
    assert (user.email, user.is_staff, user.is_superuser) == ("maeve@example.com", True, True)
    assert not who_must_confirm([user])
    assert (chosen.name, chosen.time_zone) == ("The Anchor", "Europe/Dublin")
    assert chosen.logo_digest
    assert currency_code() == "EUR"


def test_every_start_prints_the_same_link_until_it_is_used(client, link):
    assert claiming.invitation()[3].endswith(link)
    client.post(link, FORM)
    assert claiming.invitation() == []


def test_it_works_once_even_if_the_site_loses_its_staff(client, link):
    client.post(link, FORM)
    assert client.get(link).url == "/admin/"
    other = FORM | {"name": "Other", "email": "other@example.com"}
    assert "works only once" in Client().post(link, other).text
    User.objects.update(is_staff=False)
    assert not claiming.link().endswith(link)
    assert Client().post(link, other).status_code == 404
    assert User.objects.count() == 1


def test_no_other_link_claims_it(client, link):
    for wrong in (link[:-2] + "/", "/setup/" + "0" * 32 + "/"):
        answer = client.post(wrong, FORM)
        assert answer.status_code == 404
        assert "Copy the whole link" in answer.text
    assert not User.objects.exists()


def test_staff_made_in_another_way_end_the_link(client, link):
    make_user(staff=True)
    assert client.post(link, FORM).status_code == 404
    assert claiming.link() is None


def test_of_two_claims_at_once_one_wins(transactional_db, monkeypatch):
    link = urlsplit(claiming.link()).path
    monkeypatch.setattr(claiming, "is_valid", meeting_after(claiming.is_valid))
    forms = [FORM | {"name": one, "email": f"{one}@example.com", "venue_name": one} for one in "AB"]
    answers = at_once(*(partial(Client().post, link, form) for form in forms))
    assert sorted(answer.status_code for answer in answers) == [302, 404]
    assert User.objects.get().name == venue.stored().name


@pytest.mark.parametrize(
    ("field", "value", "reason"),
    [
        ("password", "password", "too common"),
        ("currency", "XXX", "valid choice"),
        ("time_zone", "Mars/Olympus", "valid choice"),
        ("name", "Bot 7", "name is taken"),
        ("email", "maeve", "valid email"),
    ],
)
def test_a_mistake_is_named_and_costs_neither_the_link_nor_what_was_typed(
    client, link, field, value, reason
):
    page = client.post(link, FORM | {field: value, "logo": logo()})
    assert reason in page.context["form"].errors[field][0]
    assert 'value="The Anchor"' in page.text
    assert "Choose your logo again" in page.text
    assert client.post(link, FORM).status_code == 302


def test_variables_win_and_the_form_says_so(client, link, settings):
    settings.CUTCARD_CURRENCY = "GBP"
    settings.CUTCARD_TIME_ZONE = settings.TIME_ZONE = "Europe/London"
    assert client.get(link).text.count("wins over any choice here") == 2
    client.post(link, {name: FORM[name] for name in FORM.keys() - {"currency", "time_zone"}})
    assert (venue.stored().currency, venue.stored().time_zone) == ("GBP", "Europe/London")


def test_a_site_that_has_used_play_money_keeps_it(client, link):
    play_money.ensure_starting_balance(make_user())
    assert "Play money has been given out" in client.get(link).text
    assert "can no longer be changed" in client.post(link, FORM).text
    assert not claiming.has_staff()


def test_choosing_play_money_and_signing_in_fixes_nothing(client, link):
    client.post(link, FORM | {"currency": "PLAY"})
    assert get_user(client).is_staff
    assert currency.why_fixed() == ""


def test_signing_up_first_by_mistake_spoils_nothing(client, link):
    for path in ("/", "/accounts/signup/", "/accounts/login/"):
        assert "not set up yet" in client.get(path).text
    client.post("/accounts/signup/", SIGN_UP)
    assert User.objects.count() == 1
    client.post(link, FORM | {"name": SIGN_UP["name"], "email": SIGN_UP["email"]})
    assert (get_user(client).email, currency_code()) == ("zoe@example.com", "EUR")
    assert "not set up yet" not in Client().get("/accounts/login/").text


def test_an_account_in_use_becomes_the_first_only_with_its_password(client, link):
    maeve = make_user("Maeve")
    assert "Give its password" in client.post(link, FORM | {"password": "another one"}).text
    client.post(link, FORM)
    assert (get_user(client), get_user(client).is_superuser) == (maeve, True)
