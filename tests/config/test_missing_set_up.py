"""What admin's home says is not set up, and the test of mail."""

from datetime import timedelta

import pytest
from allauth.mfa.models import Authenticator
from django.urls import reverse

from config import backups
from config.local_services import free_port
from config.setup import mail_trial, missing, regional
from tests.services.test_smtp import smtp  # noqa: F401
from tests.support import certificates
from tests.support.desk import member
from tests.support.events import enter_all, make_event
from tests.support.people import PASSWORD, make_user
from tournaments.models import Letter
from tournaments.outbox import mail
from venue.models import Venue

SMTP = "django.core.mail.backends.smtp.EmailBackend"
pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS")


@pytest.fixture
def root(db, client, clock, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    client.force_login(user := make_user("Root", staff=True, is_superuser=True))
    return user


@pytest.fixture
def try_mail(root, client):
    return lambda: client.post("/admin/mail/", {"to": "me@example.com"}, follow=True).text


def named(user):
    return [one.what for one in missing.for_user(user)]


def test_each_thing_is_named_until_it_is_set_up(root, client, settings, clock):
    assert named(root) == [
        "Phones cannot open this site",
        "No mail is sent",
        "There is no backup",
        "Your venue has no name",
        "No time zone is chosen",
        "Prices are in play money",
        "Two-factor sign-in is off",
    ]
    for one in missing.for_user(root):
        assert one.command or client.get(one.url, follow=True).status_code == 200
    settings.CUTCARD_SITE_URL, settings.EMAIL_BACKEND = "http://192.168.1.20:8000", SMTP
    Venue(name="The Anchor").save()
    regional.choose(currency="EUR", time_zone="UTC")
    Authenticator.objects.create(user=root, type="totp", data={})
    backups.folder().mkdir()
    (backups.folder() / "cutcard-20300301-120000-daily.sqlite3").touch()
    assert named(root) == ["Mail has no sender"]
    settings.DEFAULT_FROM_EMAIL = "cards@example.com"
    assert named(root) == []
    assert "Not encrypted" in client.get("/admin/").text
    clock.advance(8 * 24 * 3600)
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    enter_all(make_event(buy_in=0, fee=0), [make_user()])
    Letter.objects.update(due_at=clock.now + timedelta(seconds=15))  # As a message's later batches.
    assert named(root) == ["There is no recent backup"]
    clock.advance(15)
    mail.send_due()
    assert named(root) == ["Mail is held up", "There is no recent backup"]


def test_other_staff_are_told_only_of_their_own_sign_in_and_cannot_set_up(db, client, settings):
    client.force_login(director := member("Director"))
    assert named(director) == []
    settings.CUTCARD_CURRENCY = "EUR"
    assert named(director) == ["Two-factor sign-in is off"]
    for page in ("/admin/mail/", "/admin/regional/"):
        assert (client.get(page).status_code, client.post(page).status_code) == (403, 403)
    client.force_login(make_user())
    for page in ("/admin/", "/admin/mail/", "/admin/regional/"):
        assert client.get(page).url.startswith("/admin/login/")


def test_a_test_arrives_or_the_servers_refusal_is_quoted_as_text(smtp, try_mail):  # noqa: F811
    mailbox = smtp("smtps")
    assert "took a message for me@example.com" in try_mail()
    assert [one.envelope[1] for one in mailbox.received] == ["me@example.com"]
    mailbox.refusals.append("554 <b>Over quota</b>")
    assert "It said: “554 &lt;b&gt;Over quota" in try_mail()


@pytest.mark.parametrize(
    ("scheme", "fault", "words"),
    [
        ("smtp", {"password": "wrong-sesame"}, "refused the user name or password"),
        ("smtps", {"speaks": "smtp"}, "does not speak encryption on that port"),
        ("smtp+tls", {"speaks": "smtp"}, "does not offer the encryption"),
        ("smtps", {"certificate": certificates.UNKNOWN_AUTHORITY}, "certificate is not trusted"),
    ],
)
def test_a_failure_is_put_in_plain_words(smtp, try_mail, scheme, fault, words):  # noqa: F811
    smtp(scheme, **fault)
    page = try_mail()
    assert words in page
    assert "sesame" not in page


def test_no_server_a_closed_port_and_too_many_tests(try_mail, settings, monkeypatch):
    assert "No mail is sent" in try_mail()
    settings.EMAIL_BACKEND, settings.EMAIL_HOST, settings.EMAIL_PORT = (
        SMTP,
        "127.0.0.1",
        free_port(),
    )
    monkeypatch.setattr(mail_trial, "TRIALS_PER_HOUR", 1)
    assert "Nothing takes mail at that host and port" in try_mail()
    assert "Try again later" in try_mail()


def test_a_newcomer_is_told_that_no_mail_will_come(db, client, settings):
    assert "cannot send mail" not in client.get("/accounts/signup/").text
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    assert "cannot send mail" in client.get("/accounts/signup/").text
    settings.CUTCARD_DEMO = True  # It confirms no address.
    assert "cannot send mail" not in client.get("/accounts/signup/").text


def test_staff_with_no_address_can_take_the_remedy_too(db, client, settings):
    settings.CUTCARD_CURRENCY = "EUR"
    make_user("Sam", staff=True, email=None)
    client.post("/accounts/login/", {"login": "Sam", "password": PASSWORD})
    assert "Two-factor sign-in is off" in client.get("/admin/").text
    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    assert client.get(reverse("mfa_activate_totp")).status_code == 200
