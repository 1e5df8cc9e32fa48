import os
import re
import runpy
import subprocess
import sys

import pytest
from allauth.account import app_settings as account_settings
from allauth.mfa import app_settings as mfa_settings
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from config.apps import check_deployment, check_mail

HTTPS = {"CUTCARD_SITE_URL": "https://cards.example"}
MAIL = {"EMAIL_URL": "smtps://mail.example", "CUTCARD_MAIL_FROM": "cards@cards.example"}


def manage(folder, *command, **variables):
    environment = {"DJANGO_SETTINGS_MODULE": "config.settings", "CUTCARD_DATA_DIR": str(folder)}
    return subprocess.run(
        [sys.executable, "manage.py", *command],
        env=os.environ | environment | {"DATABASE_URL": ""} | variables,
        cwd=settings.BASE_DIR,
        capture_output=True,
        text=True,
    )


@pytest.fixture
def read(monkeypatch):
    """One module of the settings, as these variables would make it."""

    def read(module, **variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(settings.BASE_DIR / f"config/settings/{module}.py")

    return read


@pytest.mark.parametrize("choice", [{}, {"CUTCARD_HSTS_SUBDOMAINS": "no"}])
def test_an_https_address_and_mail_are_all_that_the_deployment_check_needs(tmp_path, choice):
    command = ("check", "--deploy", "--fail-level=WARNING")
    run = manage(tmp_path, *command, **HTTPS, **MAIL, **choice)
    assert (run.returncode, run.stderr) == (0, "")
    key = tmp_path / "secret-key"
    assert key.stat().st_mode & 0o077 == 0
    assert key.read_text() != settings.SECRET_KEY


def test_the_deployment_check_names_a_demo_an_unshared_key_and_plain_http(settings, monkeypatch):
    monkeypatch.delenv("CUTCARD_SECRET_KEY", raising=False)
    settings.CUTCARD_DEMO, settings.REDIS_URL = True, "redis://localhost"
    assert [problem.id[-1] for problem in check_deployment()] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "eighty"),
        ("CUTCARD_SITE_URL", "cards.example"),
        ("DATABASE_URL", "mysql://user:sesame@localhost/cards"),
        ("REDIS_URL", "localhost"),
        ("CUTCARD_LOG_LEVEL", "loud"),
        ("CUTCARD_PACE", "-1"),
        ("CUTCARD_TIME_ZONE", "Mars/Olympus"),
        ("DATABASE_URL", ""),
    ],
)
def test_a_bad_setting_gets_one_line_that_names_it(tmp_path, name, value):
    run = manage(tmp_path, "worker", **{name: value})
    assert run.returncode == 2
    (line,) = run.stderr.splitlines()
    assert name in line
    assert "sesame" not in line


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [
        ("environment", "CUTCARD_DEMO", "ture"),
        ("security", "CUTCARD_SITE_URL", "https://[cards"),
        ("security", "CUTCARD_SITE_URL", "https://cards.example:https"),
        ("security", "CUTCARD_SITE_URL", "https://cards.example?x"),
        ("security", "CUTCARD_HOSTS", "a.example b.example"),
        ("security", "CUTCARD_HOSTS", "https://a.example"),
        ("security", "CUTCARD_PROXIES", "nginx"),
        ("security", "CUTCARD_PAYMENT_ORIGINS", "https://a.example;https://b.example"),
        ("services", "DATABASE_URL", "postgres://user:sesame/1@localhost/cards"),
        ("services", "REDIS_URL", "redis://:sesame#1@localhost"),
        ("services", "REDIS_URL", "rediss://:sesame@localhost?ssl_cert_reqs=yes"),
        ("mail", "EMAIL_URL", "mail.example"),
        ("mail", "EMAIL_URL", "smtps://user:sesame/1@mail.example"),
        ("mail", "EMAIL_URL", "smtps://user:12#sesame@mail.example"),
        ("mail", "CUTCARD_MAIL_FROM", "Cards, Inc. <cards@cards.example>"),
    ],
)
def test_a_value_that_could_not_work_is_refused_by_name(read, module, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        read(module, **{name: value})
    assert "sesame" not in str(refusal.value)


def test_the_deployment_check_fails_a_site_that_sends_no_mail(tmp_path):
    run = manage(tmp_path, "check", "--deploy", **HTTPS, EMAIL_URL="")
    assert run.returncode == 1
    assert "nobody can finish signing up. Set EMAIL_URL" in run.stderr


def test_the_deployment_check_names_the_default_sender(settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    assert [problem.id for problem in check_mail()] == ["cutcard.W004"]


@pytest.mark.parametrize("key", ["$PATH", "$$unset", " spaced "])
def test_a_secret_key_is_taken_as_it_is_written(read, key):
    assert read("security", CUTCARD_SECRET_KEY=key)["SECRET_KEY"] == key


def test_lists_may_have_spaces(read):
    found = read("security", CUTCARD_HOSTS="a.example, .b.example,", CUTCARD_PROXIES=" ::1 , *")
    assert found["ALLOWED_HOSTS"][-2:] == ["a.example", ".b.example"]
    assert found["CUTCARD_PROXIES"] == ["::1", "*"]
    assert read("security", CUTCARD_PROXIES="")["CUTCARD_PROXIES"] == []


def test_an_empty_setting_is_its_default(tmp_path):
    script = "from django.conf import settings as s; print(s.PAYMENT_HOST, s.DEFAULT_FROM_EMAIL)"
    empty = dict.fromkeys(setting_names() - {"CUTCARD_DATA_DIR"}, "")
    run = manage(tmp_path, "shell", "--verbosity=0", "--command", script, **empty)
    assert (run.stdout, run.stderr) == ("127.0.0.1:8000 Cutcard <cutcard@localhost>\n", "")


@pytest.mark.parametrize(
    ("choice", "header"),
    [
        ({}, "max-age=2592000; includeSubDomains; preload"),
        ({"CUTCARD_HSTS_PRELOAD": "false"}, "max-age=2592000; includeSubDomains"),
        ({"CUTCARD_HSTS_SUBDOMAINS": "false"}, "max-age=2592000"),
    ],
)
def test_each_part_of_hsts_can_be_turned_off(read, settings, client, db, choice, header):
    for name, value in read("security", **HTTPS, **choice).items():
        if name.startswith("SECURE_"):
            setattr(settings, name, value)
    assert client.get("/", secure=True)["Strict-Transport-Security"] == header


@pytest.mark.parametrize(
    ("url", "port", "kind"),
    [
        ("smtps://mail.example", 465, "SSL"),
        ("smtp+ssl://mail.example", 465, "SSL"),
        ("smtps://mail.example:2465", 2465, "SSL"),
        ("smtps://mail.example:587", 587, "TLS"),
        ("smtp+tls://mail.example:587", 587, "TLS"),
    ],
)
def test_smtps_begins_with_tls_except_on_a_port_for_starttls(read, url, port, kind):
    found = read("mail", EMAIL_URL=url)
    assert found["EMAIL_PORT"] == port
    assert [name for name in found if name.startswith("EMAIL_USE_")] == [f"EMAIL_USE_{kind}"]


@pytest.mark.parametrize(
    ("prefix", "known"), [("ACCOUNT_", account_settings), ("MFA_", mfa_settings)]
)
def test_allauth_knows_every_setting_that_it_is_given(prefix, known):
    given = [name.removeprefix(prefix) for name in dir(settings) if name.startswith(prefix)]
    assert given
    assert [name for name in given if not hasattr(known, name)] == []


def setting_names():
    source = "".join(file.read_text() for file in settings.BASE_DIR.glob("config/settings/*.py"))
    return set(
        re.findall(r'\b(?:text|secret|flag|whole_number|listed|address)\(\s*"(\w+)"', source)
    )


def test_every_setting_is_in_the_manual():
    manual = (settings.BASE_DIR / "docs/settings.md").read_text()
    assert len(setting_names()) > 20
    assert {name for name in setting_names() if f"`{name}`" not in manual} == set()
