import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal import auth as totp
from django.contrib.auth import get_user
from django.core import mail
from django.core.management import call_command
from django.db import connection
from django.test import Client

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


@pytest.fixture
def mail_is_down(monkeypatch):
    def refuse(message):
        raise ConnectionRefusedError

    monkeypatch.setattr(mail.EmailMessage, "send", refuse)
    return monkeypatch


def test_a_dead_mail_server_is_explained_and_the_next_try_does_not_wait(client, mail_is_down):
    page = client.post("/accounts/signup/", FORM, follow=True).text
    assert "could not send you mail" in page
    assert not re.search("email sent|we sent|Check your mail", page)
    mail_is_down.undo()
    assert "Check your mail" in sign_in(client, FORM["email"]).text
    client.post(mailed_link())
    assert get_user(client).name == "Zoë"


@pytest.mark.parametrize("email", ["ada@example.com", "nobody@example.com"])
def test_a_reset_that_could_not_be_mailed_says_only_that(client, mail_is_down, email):
    make_user()
    page = client.post("/accounts/password/reset/", {"email": email}, follow=True).text
    assert page.count("could not send you mail") == 1
    assert "have sent" not in page
    assert f'value="{email}"' in page


def test_with_mail_down_a_change_says_only_what_happened(client, mail_is_down):
    make_user()
    sign_in(client)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    form = {"email": "new@example.com", "action_add": ""}
    page = client.post("/accounts/email/", form, follow=True).text
    assert ("could not send" in page, "email sent" in page) == (True, False)
    form = {"oldpassword": PASSWORD, "password1": "a new one 7", "password2": "a new one 7"}
    page = client.post("/accounts/password/change/", form, follow=True).text
    assert ("could not send" in page, "successfully changed" in page) == (False, True)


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


def test_guessing_across_accounts_is_throttled_by_address(client):
    make_user()
    for number in range(30):
        assert "not correct" in sign_in(client, f"{number}@example.com").text
    assert "Too many failed" in sign_in(client).text
    assert sign_in(Client(REMOTE_ADDR="192.0.2.7")).wsgi_request.user.is_authenticated


def test_a_hall_signs_in_at_once_however_slow_the_hashing(transactional_db, monkeypatch):
    users = [make_user(f"Player {number}") for number in range(36)]
    arrived, go_on = threading.Semaphore(0), threading.Semaphore(0)
    check_password = User.check_password

    def check_slowly(user, password):
        connection.close()  # PostgreSQL's pool is smaller than the hall.
        arrived.release()
        go_on.acquire()
        return check_password(user, password)

    def come_in(user):
        try:
            form = {"login": user.email, "password": PASSWORD}
            return Client().post("/accounts/login/", form).status_code
        finally:
            connection.close()
            arrived.release()

    monkeypatch.setattr(User, "check_password", check_slowly)
    with ThreadPoolExecutor(len(users)) as hall:
        answers = []
        for user in users:
            answers.append(hall.submit(come_in, user))
            arrived.acquire()
        go_on.release()
        for _ in as_completed(answers):  # One by one, so that none waits for the database.
            go_on.release()
    assert [answer.result() for answer in answers] == [302] * 36


def test_a_recovery_code_is_offered_and_taken_in_place_of_the_app(client):
    user = make_user()
    totp.TOTP.activate(user, totp.generate_totp_secret())
    code = RecoveryCodes.activate(user).get_unused_codes()[0]
    assert "one of your recovery codes" in sign_in(client).text
    client.post("/accounts/2fa/authenticate/", {"code": code})
    assert get_user(client) == user
    assert "one of your recovery codes" in client.get("/accounts/2fa/reauthenticate/").text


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
