import re
import time

import pytest
from allauth.mfa.totp.internal import auth as totp
from django.contrib.auth import get_user
from django.core import mail
from django.core.management import call_command

from accounts.models import User
from tests.support.people import PASSWORD, make_user
from wallet import ledger

pytestmark = pytest.mark.django_db

FORM = {"name": "Zoë", "born": "1990-05-17", "email": "Zoe@Example.com", "password1": PASSWORD}


def mailed_link():
    return re.search(r"http://testserver(/\S+)", mail.outbox[-1].body)[1]


def sign_in(client, email="ada@example.com", password=PASSWORD):
    return client.post("/accounts/login/", {"login": email, "password": password}, follow=True)


def reset_password(client, email):
    client.post("/accounts/password/reset/", {"email": email})
    new = "a brand new passphrase"
    client.post(client.get(mailed_link()).url, {"password1": new, "password2": new})
    return new


def test_signing_up_needs_a_confirmed_address(client):
    page = client.post("/accounts/signup/", FORM | {"time_zone": "Asia/Tokyo"}, follow=True)
    assert "Check your mail" in page.text
    assert get_user(client).is_anonymous
    client.post(mailed_link())
    user = get_user(client)
    assert (user.name, user.email, user.time_zone) == ("Zoë", "zoe@example.com", "Asia/Tokyo")
    assert ledger.wallet_balance(user) == 1000_00


def test_without_confirmation_a_new_player_is_in_at_once(client, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "none"
    answer = client.post("/accounts/signup/", FORM | {"time_zone": "../etc", "next": "/wallet/"})
    assert (answer.url, get_user(client).time_zone, mail.outbox) == ("/wallet/", "", [])


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"born": "2012-03-02"}, "must be 18 or older to play"),
        ({"born": "2031-01-01"}, "Check the year"),
        ({"born": "0090-01-01"}, "Check the year"),
        ({"born": "03/04/1990"}, "year-month-day"),
        ({"name": "ADA"}, "name is taken"),
        ({"name": "\u202eZoë"}, "U+202E"),
        ({"password1": "password123"}, "too common"),
    ],
)
def test_sign_ups_that_are_refused(client, clock, change, reason):
    make_user()
    page = client.post("/accounts/signup/", FORM | change).text
    assert reason in page
    assert "Zoe@Example.com" in page
    assert User.objects.count() == 1


def test_a_name_taken_at_the_last_moment_is_explained(client, monkeypatch, transactional_db):
    make_user("Zoë", email="other@example.com")
    monkeypatch.setattr("accounts.profiles.is_name_free", lambda *args: True)
    assert "taken a moment ago" in client.post("/accounts/signup/", FORM).text


def test_signing_up_does_not_tell_whose_address_is_known(client):
    make_user(email="zoe@example.com")
    assert "Check your mail" in client.post("/accounts/signup/", FORM, follow=True).text
    assert User.objects.count() == 1


def test_a_dead_mail_server_is_explained(client, monkeypatch):
    def refuse(message):
        raise ConnectionRefusedError

    monkeypatch.setattr(mail.EmailMessage, "send", refuse)
    page = client.post("/accounts/signup/", FORM, follow=True).text
    assert "could not send you mail" in page
    assert "Confirmation email sent" not in page


def test_a_password_is_reset_by_mail(client):
    user = make_user()
    sign_in(client, password=reset_password(client, user.email))
    assert get_user(client) == user


def test_an_address_changes_only_once_the_new_one_is_confirmed(client):
    make_user()
    sign_in(client)
    form = {"email": "new@example.com", "action_add": ""}
    ask_for_password = client.post("/accounts/email/", form).url
    page = client.post(ask_for_password, {"password": PASSWORD}, follow=True)
    assert "is not confirmed yet" in page.text
    assert get_user(client).email == "ada@example.com"
    client.post(mailed_link())
    assert get_user(client).email == "new@example.com"


def test_a_walk_in_who_signs_in_becomes_a_player(client, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "none"
    make_user()
    User.objects.create_user("walk@example.com", "ada", None, kind="walk_in")
    sign_in(client, "walk@example.com", reset_password(client, "walk@example.com"))
    assert (get_user(client).kind, get_user(client).name) == ("player", "ada (2)")


def test_guessing_passwords_is_throttled(client):
    make_user()
    for _ in range(5):
        assert "not correct" in sign_in(client, password="wrong").text
    assert "Too many failed" in sign_in(client).text
    assert get_user(client).is_anonymous


def test_the_second_factor_is_asked_for_even_by_admin(client):
    user, secret = make_user(staff=True), totp.generate_totp_secret()
    totp.TOTP.activate(user, secret)
    answer = client.post("/admin/login/", {"username": user.email, "password": PASSWORD})
    assert answer.url == "/accounts/login/?next=/admin/"
    sign_in(client)
    client.post("/accounts/2fa/authenticate/", {"code": "not it"})
    assert get_user(client).is_anonymous
    code = totp.format_hotp_value(totp.hotp_value(secret, int(time.time()) // 30))
    client.post("/accounts/2fa/authenticate/", {"code": code})
    assert client.get("/admin/").status_code == 200


@pytest.mark.parametrize(("staff", "status"), [(True, 302), (False, 403)])
def test_admins_form_does_not_switch_accounts(client, staff, status):
    user, root = make_user(staff=staff), make_user("Root", staff=True)
    client.force_login(user)
    answer = client.post("/admin/login/", {"username": root.email, "password": PASSWORD})
    assert (answer.status_code, get_user(client)) == (status, user)


def test_a_superuser_made_on_the_command_line_needs_no_mail(client, monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", interactive=False, email="Root@Example.com", name="Root")
    sign_in(client, "root@example.com")
    assert get_user(client).is_superuser


def test_the_header_brings_a_visitor_back_after_signing_in(client):
    assert '/accounts/login/?next=%2Fnowhere%2F%3Fkey%3D1"' in client.get("/nowhere/?key=1").text
