"""What must hold as a real process starts."""

import os
import subprocess
import sys

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command

from tests.support.people import make_user
from wallet import play_money

WITHOUT_THE_EXTRA = """
import sys
sys.modules.update(payments=None, phonenumber_field=None)
import django
django.setup()
from django.core.management import call_command
from django.test import Client
call_command("migrate", verbosity=0)
call_command("makemigrations", "accounts", "wallet", check=True)
print(Client(SERVER_NAME="localhost").get("/wallet/deposit/").status_code)
"""


def start(folder, script="import django; django.setup()", **variables):
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "CUTCARD_DATA_DIR": str(folder),
        "CUTCARD_DEMO": "0",
        "DATABASE_URL": "",
    }
    return subprocess.run(
        [sys.executable, "-c", script],
        env=environment | variables,
        cwd=settings.BASE_DIR,
        capture_output=True,
        text=True,
    )


def test_the_site_migrates_and_serves_without_django_payments(tmp_path):
    process = start(tmp_path, WITHOUT_THE_EXTRA)
    assert process.returncode == 0, process.stderr
    assert process.stdout.endswith("404\n")


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        (
            "CUTCARD_PAYMENT_PROVIDERS",
            '{"card": ["payments.dummy.DummyProvider", {}]}',
            "dummy one",
        ),
        ("CUTCARD_CURRENCY", "euros", "a code such as EUR"),
    ],
)
def test_the_site_does_not_start_with(tmp_path, name, value, reason):
    process = start(tmp_path, **{name: value})
    assert process.returncode == 1
    assert reason in process.stderr


def test_migrating_refuses_a_changed_currency(transactional_db, settings):
    play_money.ensure_starting_balance(make_user())
    settings.CUTCARD_CURRENCY = "EUR"
    with pytest.raises(CommandError, match="Set it back to PLAY"):
        call_command("migrate", verbosity=0)
