import pytest
from allauth.mfa.totp.internal import auth as totp
from django.contrib.auth.models import Group, Permission
from django.core import mail
from django.test import Client
from django.urls import reverse

from accounts.models import User
from config.logs import DiscreetFormatter
from tests.support.desk import desk_url, hidden_fields, member, room_event
from tests.support.people import PASSWORD, make_user
from tests.tournaments.staff.conftest import (
    STAFF,
    browser_of,
    invite,
    join,
    link_in,
    manage,
    sign_in,
)
from tournaments.models import StaffLink
from tournaments.staff import jobs, links, roles

NEW_PASSWORD = "split the eights"


@pytest.mark.parametrize(("job", "page"), [("Scorekeeper", "scores"), ("Desk cashier", "sell")])
def test_one_form_takes_a_volunteer_to_their_page_with_no_mail(desk, event, job, page):
    link, phone = invite(desk, job, event), Client()
    assert "Tonight" in phone.get(link).text
    landed = phone.post(link, {"name": "Sam", "password": PASSWORD}, follow=True)
    assert landed.redirect_chain[-1][0] == desk_url(page, event)
    assert "sign in as <bdi>Sam</bdi>" in landed.text
    assert sign_in(Client(), " SAM ").redirect_chain[-1][0] == desk_url(page, event)
    assert mail.outbox == []


def test_the_link_has_the_sites_address_and_only_its_hash_is_stored(desk, root, settings):
    settings.CUTCARD_SITE_URL = "http://192.168.1.20:8000"
    page = desk.post(STAFF, {"job": "Scorekeeper"}, follow=True)
    link, address = link_in(page), page.redirect_chain[-1][0]
    assert f"http://192.168.1.20:8000{link}" in page.text
    assert "--lan" not in page.text
    stored = str(list(StaffLink.objects.values()))
    assert link.split("/")[-2] not in stored
    assert address.split("/")[-2] not in stored
    assert browser_of(root).get(address).status_code == 404
    join(link)
    assert "Sam</bdi> used this link" in desk.get(address).text


def test_a_second_press_makes_no_second_link(desk):
    form = hidden_fields(desk.get(STAFF)) | {"job": "Scorekeeper"}
    first, second = (link_in(desk.post(STAFF, form, follow=True)) for _ in range(2))
    other = link_in(desk.post(STAFF, form | {"job": "Desk cashier"}, follow=True))
    assert first == second != other
    assert StaffLink.objects.count() == 2


def test_a_link_works_once_but_a_double_tap_still_signs_in(desk):
    sam, _ = join(link := invite(desk))
    stranger = Client().post(link, {"name": "Eve", "password": NEW_PASSWORD})
    assert (stranger.status_code, User.objects.filter(name="Eve").exists()) == (410, False)
    assert browser_of(make_user()).post(link, {"accept": ""}).status_code == 410
    again = Client()
    again.post(link, {"name": "Sam", "password": PASSWORD})
    assert again.session["_auth_user_id"] == str(sam.pk)


@pytest.mark.parametrize("ending", ["time", "withdrawn", "maker demoted", "maker removed"])
def test_a_link_stops_working(desk, director, root, clock, ending):
    link = invite(desk)
    clock.advance(48 * 3600 - 1)
    assert Client().get(link).status_code == 200
    if ending == "time":
        clock.advance(1)
    elif ending == "withdrawn":
        desk.post(STAFF, {"withdraw": StaffLink.objects.get().pk})
    elif ending == "maker demoted":
        director.groups.clear()
    else:
        jobs.remove(director, by=root)
    assert Client().post(link, {"name": "Sam", "password": PASSWORD}).status_code == 410
    assert not User.objects.filter(name="Sam").exists()
    assert Client().get("/accounts/join/0123/").status_code == 404


@pytest.mark.parametrize(
    ("name", "password", "error"),
    [("dee", PASSWORD, "name is taken"), ("Sam", "password", "too common"), ("", "", "required")],
)
def test_a_refused_form_leaves_the_link_unused(desk, name, password, error):
    link = invite(desk)
    assert error in Client().post(link, {"name": name, "password": password}).text
    assert join(link)[0].is_staff


def test_nobody_invites_to_more_than_they_have(desk, director, root):
    for job in ("Cashier", "Director", "Superuser"):
        assert "You cannot give that job" in desk.post(STAFF, {"job": job}).text
    cashier, _ = join(invite(desk, "Desk cashier"))
    assert cashier.get_all_permissions() < director.get_all_permissions()
    link = invite(desk)
    Group.objects.get(name="Scorekeeper").permissions.add(
        Permission.objects.get(codename="ban_user")
    )
    assert "You cannot give that job" in desk.post(STAFF, {"job": "Scorekeeper"}).text
    assert Client().get(link).status_code == 410
    boss, _ = join(invite(browser_of(root), "Superuser"), "Boss")
    assert boss.is_superuser
    assert browser_of(cashier).get(STAFF).status_code == 403


def test_open_links_are_limited(desk, monkeypatch):
    monkeypatch.setattr(links, "MAX_OPEN", 1)
    invite(desk)
    assert "links are open already" in desk.post(STAFF, {"job": "Scorekeeper"}).text


def test_somebody_with_an_account_signs_in_and_accepts(desk, event):
    ada, link, phone = make_user(), invite(desk, event=event), Client()
    form = {"login": ada.email, "password": PASSWORD, "next": link}
    assert "Accept" in phone.post("/accounts/login/", form, follow=True).text
    landed = phone.post(link, {"accept": ""}, follow=True)
    assert landed.redirect_chain[-1][0] == desk_url("scores", event)
    assert "do not match" in sign_in(Client(), "Ada").text  # An address is the only way in.


def test_a_link_is_not_spent_on_its_maker_or_on_a_player_of_the_event(desk, director):
    event = room_event(director, 1, start=False)
    link = invite(desk, event=event)
    assert "already" in desk.post(link, {"accept": ""}).text
    assert "You play in" in browser_of(event.entries.get().user).post(link, {"accept": ""}).text
    assert roles.limit_of(director) is None
    join(link)


def test_two_invitations_never_add_up_to_more_than_each_gives(desk, director, event):
    other = room_event(director, 0, start=False)
    sam, phone = join(invite(desk, event=event))
    phone.post(invite(desk, event=other), {"accept": ""})
    assert jobs.post_of(sam) == ({"Scorekeeper"}, {event.pk, other.pk})
    link = invite(desk, "Desk cashier", other)
    assert "replaces your present job as scorekeeper" in phone.get(link).text
    phone.post(link, {"accept": ""})
    assert jobs.post_of(sam) == ({"Desk cashier"}, {other.pk})
    cashier = browser_of(member("Cashier"))
    assert "only a superuser" in cashier.post(invite(desk, event=event), {"accept": ""}).text


def test_a_name_has_the_limit_on_wrong_passwords(desk):
    join(invite(desk))
    for name in ("Sam", "sam", "SAM", "Ｓam", "sAm"):
        assert "do not match" in sign_in(Client(), name, "wrong").text
    assert "Too many" in sign_in(Client(), "Sam").text


def test_a_name_that_looks_like_an_address_signs_in_and_shadows_nobody(desk, director):
    join(invite(desk), "sam@club.example")
    join(invite(desk), director.email)
    for login, name in (("sam@club.example",) * 2, (director.email, "Dee")):
        assert sign_in(Client(), login).context["user"].name == name


def test_a_forgotten_password_is_replaced_by_a_link(desk, event, clock):
    sam, old_phone = join(invite(desk, event=event))
    assert "ask the director for a new link" in Client().get("/accounts/password/reset/").text
    first, link = (link_in(manage(desk, sam, "password")) for _ in range(2))
    assert Client().get(first).status_code == 410
    landed = Client().post(link, {"name": "Other", "password": NEW_PASSWORD}, follow=True)
    assert landed.redirect_chain[-1][0] == desk_url("scores", event)
    assert old_phone.get("/admin/").status_code == 302
    assert sign_in(Client(), "Sam", NEW_PASSWORD).context["user"] == sam
    assert Client().post(link, {"password": PASSWORD}).status_code == 410
    late = link_in(manage(desk, sam, "password"))
    clock.advance(3600)
    assert Client().get(late).status_code == 410


def test_such_a_link_opens_no_account_with_an_address_or_more_rights(desk, root):
    assert (
        "only for other staff who have no" in manage(desk, member("Scorekeeper"), "password").text
    )
    sam, _ = join(invite(desk))
    link = link_in(manage(desk, sam, "password"))
    sam.groups.add(Group.objects.get(name="Cashier"))
    assert Client().post(link, {"password": NEW_PASSWORD}).status_code == 410
    assert manage(desk, sam, "password").status_code == 403


def test_staff_with_no_address_can_have_a_second_factor_which_no_link_gets_round(desk, settings):
    settings.CUTCARD_CURRENCY = "USD"
    sam, phone = join(invite(desk, "Desk cashier"))
    assert "two-factor sign-in" in phone.get("/admin/").text
    phone.post("/accounts/reauthenticate/", {"password": PASSWORD})
    assert phone.get("/accounts/2fa/totp/activate/").status_code == 200
    totp.TOTP.activate(sam, totp.generate_totp_secret())
    link, phone = link_in(manage(desk, sam, "password")), Client()
    assert sign_in(phone, "Sam").redirect_chain[-1][0] == "/accounts/2fa/authenticate/"
    assert phone.post(link, {"password": NEW_PASSWORD}).url == "/accounts/2fa/authenticate/"
    assert phone.get("/admin/").status_code == 302


def test_add_user_leads_to_an_invitation(root):
    client = browser_of(root)
    assert "/admin/accounts/user/add/" in client.get("/admin/accounts/user/").text
    assert client.get("/admin/accounts/user/add/").url == STAFF


def test_a_link_that_is_refused_for_want_of_cookies_stays_out_of_the_log(desk, caplog):
    caplog.handler.setFormatter(DiscreetFormatter())
    token = (link := invite(desk)).split("/")[-2]
    others = ("setup:claim", "account_confirm_email")
    paths = [link, *(reverse(name, args=[token]) for name in others)]
    paths.append(reverse("account_reset_password_from_key", args=["1", token]))
    for path in paths:
        assert Client(enforce_csrf_checks=True).post(path).status_code == 403
    assert caplog.text.count("CSRF cookie not set") == len(paths)
    assert token not in caplog.text
