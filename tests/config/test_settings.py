import os
import re
import subprocess
import sys

import pytest
from django.conf import settings

from config.apps import check_deployment


def manage(folder, *command, **variables):
    environment = {"DJANGO_SETTINGS_MODULE": "config.settings", "CUTCARD_DATA_DIR": str(folder)}
    return subprocess.run(
        [sys.executable, "manage.py", *command],
        env=os.environ | environment | {"DATABASE_URL": ""} | variables,
        cwd=settings.BASE_DIR,
        capture_output=True,
        text=True,
    )


def test_an_https_address_is_all_that_the_deployment_check_needs(tmp_path):
    command = ("check", "--deploy", "--fail-level=WARNING")
    run = manage(tmp_path, *command, CUTCARD_SITE_URL="https://cards.example")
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


def test_every_setting_is_in_the_manual():
    source = "".join(file.read_text() for file in settings.BASE_DIR.glob("config/settings/*.py"))
    names = set(re.findall(r'(?:env\.\w+|whole_number)\(\s*"(\w+)"', source))
    manual = (settings.BASE_DIR / "docs/settings.md").read_text()
    assert len(names) > 15
    assert {name for name in names if f"`{name}`" not in manual} == set()
