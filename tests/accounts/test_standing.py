"""Settings, bans, self-exclusion, the data download and closing."""

from datetime import date

import pytest
from asgiref.sync import async_to_sync
from django.contrib.auth import get_user
from django.test import AsyncClient, Client

from accounts import hooks, standing
from accounts.eligibility import check_may_play
from accounts.models import User
from core.errors import NotAllowedError
from tests.support.people import PASSWORD, make_staff, make_user
from wallet import ledger, play_money

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada(client, clock):
    user = make_user()
    play_money.ensure_starting_balance(user)
    client.force_login(user)
    return user


@pytest.fixture
def barred():
    users = []

    def note(user, **signal):
        users.append(user)

    hooks.barred.connect(note)
    yield users
    hooks.barred.disconnect(note)


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


def refusal(user):
    try:
        check_may_play(User.objects.get(pk=user.pk), day=date(2030, 3, 1), min_age=18)
    except NotAllowedError as error:
        return str(error)
    return None


def test_name_and_zone_change_but_the_date_of_birth_does_not(ada, client):
    make_user("Taken")
    assert "name is taken" in client.post("/settings/", {"name": "taken"}).text
    client.post("/settings/", {"name": "<i>Ada", "time_zone": "Asia/Tokyo", "born": "1970-01-01"})
    ada.refresh_from_db()
    assert (ada.name, ada.name_key, ada.born.year) == ("<i>Ada", "<i>ada", 1990)
    assert "<i>Ada" not in client.get("/settings/").text


def test_a_missing_date_of_birth_can_be_added(client):
    user = make_user(born=None)
    client.force_login(user)
    client.post("/settings/", {"name": "Ada", "born": "1970-01-01"})
    assert refusal(user) is None


def test_times_are_shown_in_the_users_zone_by_both_handlers(ada, client):
    User.objects.update(time_zone="Asia/Tokyo")
    other = AsyncClient()
    other.cookies = client.cookies
    for page in (client.get("/wallet/"), async_to_sync(other.get)("/wallet/")):
        assert "2 Mar 2030, 03:00 JST" in page.text
    User.objects.update(time_zone="Gone/Away")
    assert "1 Mar 2030, 18:00 UTC" in client.get("/wallet/").text


def test_self_exclusion_runs_its_full_time(ada, client, clock, barred):
    client.post("/settings/break/", {"days": 7})
    assert refusal(ada) is None
    for days in (7, 1):
        client.post("/settings/break/", {"days": days, "understood": "on"})
    assert barred == [ada, ada]
    clock.advance(7 * 24 * 3600 - 1)
    assert "self-excluded until 8 March 2030" in refusal(ada)
    clock.advance(1)
    assert refusal(ada) is None


def test_self_exclusion_outlives_closing(ada, client):
    standing.exclude(ada, 30)
    client.post("/settings/close/", {"password": PASSWORD})
    form = {"name": "New", "born": "1990-05-17", "email": "ADA@example.com", "password1": PASSWORD}
    client.post("/accounts/signup/", form)
    assert "self-excluded until 31 March" in refusal(User.objects.get(name="New"))


def test_the_download_has_every_section_and_no_secret(ada, client, monkeypatch):
    monkeypatch.setitem(hooks.data_sections, "extra", lambda user: [user.pk])
    answer = client.get("/settings/data/")
    data = answer.json()
    assert (data["account"]["date_of_birth"], data["extra"]) == ("1990-05-17", [ada.pk])
    assert data["wallet"]["statement"][0]["amount"] == "1000.00"
    assert ada.password not in answer.text
    assert [client.get("/settings/data/").status_code for _ in range(10)] == [200] * 9 + [302]


def test_closing_keeps_the_ledger_under_an_anonymous_name(ada, client):
    assert "not your password" in client.post("/settings/close/", {"password": "wrong"}).text
    client.post("/settings/close/", {"password": PASSWORD})
    ada.refresh_from_db()
    assert (ada.email, ada.born, ada.is_active) == (None, None, False)
    assert not ada.former_addresses.exists()
    assert not ada.emailaddress_set.exists()
    assert get_user(client).is_anonymous
    assert refusal(ada) == "This account is closed."
    assert str(ledger.player_account(ada)) == f"Wallet: Former player {ada.pk}"
    assert ledger.wallet_balance(ada) == 1000_00
    assert make_user().email == "ada@example.com"


def test_another_app_can_block_closing(ada, client, monkeypatch):
    def still_playing(user):
        raise NotAllowedError("You are still in an event.")

    monkeypatch.setattr(hooks, "closing_checks", [still_playing])
    assert "still in an event" in client.post("/settings/close/", {"password": PASSWORD}).text
    assert get_user(client).name == "Ada"


def test_a_ban_signs_the_player_out_until_it_is_lifted(ada, client, barred):
    moderator = client_of(make_staff("Moderator", "accounts.ban_user", "accounts.view_user"))
    page = f"/admin/accounts/user/{ada.pk}"
    assert f"{page}/ban/" in moderator.get(f"{page}/change/").text
    assert "is required" in moderator.post(f"{page}/ban/").text
    moderator.post(f"{page}/ban/", {"reason": "Collusion"})
    assert (barred, "banned" in refusal(ada)) == ([ada], True)
    assert client.get("/wallet/").status_code == 302
    form = {"login": ada.email, "password": PASSWORD}
    assert "account is banned" in client.post("/accounts/login/", form, follow=True).text
    moderator.post(f"{page}/lift-ban/", {"reason": "Cleared"})
    assert refusal(ada) is None
    assert "Banned: Collusion" in moderator.get(f"{page}/history/").text


def test_who_cannot_be_banned(ada):
    moderator = make_staff("Moderator")
    standing.close(ada)
    for user in (moderator, make_staff("Other"), ada):
        with pytest.raises(NotAllowedError):
            standing.ban(user, "Because", by=moderator)
        with pytest.raises(NotAllowedError):
            standing.lift_ban(user, by=moderator)


def test_staff_who_edit_users_cannot_ban_promote_or_take_over(ada):
    editor = client_of(make_staff("Editor", "accounts.change_user"))
    page = f"/admin/accounts/user/{ada.pk}"
    assert editor.post(f"{page}/ban/", {"reason": "x"}).status_code == 403
    editor.post(
        f"{page}/change/", {"name": "Fixed", "is_superuser": "on", "email": "me@example.com"}
    )
    ada.refresh_from_db()
    assert (ada.name, ada.is_superuser, ada.email) == ("Fixed", False, "ada@example.com")


def test_a_superuser_gives_rights_but_deletes_nobody(ada):
    root = client_of(make_user("Root", staff=True, is_superuser=True))
    page = f"/admin/accounts/user/{ada.pk}"
    root.post(f"{page}/change/", {"name": "Ada", "born": "1990-05-17", "is_staff": "on"})
    assert User.objects.get(pk=ada.pk).is_staff
    assert root.post(f"{page}/delete/", {"post": "yes"}).status_code == 403
    assert "In good standing" in root.get("/admin/accounts/user/?q=ada").text
