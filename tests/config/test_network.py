"""Where `serve` listens and what it says. Nothing here leaves loopback."""

import os
import re
import subprocess
import sys
from ipaddress import IPv4Address
from pathlib import Path

import httpx
import pytest
import qrcode
from django.core.management import call_command

from config import addressing, network
from config.management.commands import start
from config.settings import environment
from core.commands import BadInputError
from tests.config.test_first_start import FORM
from tests.support.desk import desk_url, member
from tests.support.events import make_event

ROOT = Path(__file__).parents[2]


@pytest.fixture
def machine(monkeypatch):
    def has(**addresses):
        found = [network.Interface(name, IPv4Address(one)) for name, one in addresses.items()]
        monkeypatch.setattr(network, "interfaces", lambda: found)

    monkeypatch.setattr(network, "_with_a_router", lambda: {"wlan0"})
    for name in ("CUTCARD_SITE_URL", "CUTCARD_HOSTS"):
        monkeypatch.delenv(name, raising=False)
    return has


def test_the_room_is_the_private_network_with_a_router_or_else_any_private_one(machine):
    others = {"docker0": "172.17.0.1", "eth1": "169.254.3.3", "eth0": "10.0.0.5"}
    machine(**others, wlan0="192.168.1.20")
    assert network.room_addresses() == ["192.168.1.20", "10.0.0.5", "169.254.3.3"]
    machine(**others)
    assert addressing.hosts_to_listen_on(None, lan=True) == ["10.0.0.5", "127.0.0.1"]


def test_lan_never_picks_a_public_address(machine):
    machine(wlan0="93.184.216.34", docker0="172.17.0.1")
    with pytest.raises(BadInputError, match="on no local network"):
        addressing.hosts_to_listen_on(None, lan=True)


def test_lan_is_refused_on_an_https_site(settings):
    settings.CUTCARD_SITE_URL = "https://cards.example"
    with pytest.raises(BadInputError, match="asks for https"):
        addressing.hosts_to_listen_on("127.0.0.2", lan=True)


@pytest.mark.parametrize(
    ("host", "site", "hosts"),
    [
        ("127.0.0.1", None, None),
        ("0.0.0.0", None, "192.168.1.20"),
        ("192.168.1.20", "http://192.168.1.20:8000", "192.168.1.20"),
        ("fd00::7", "http://[fd00::7]:8000", "[fd00::7]"),
        ("::", "http://[::1]:8000", "192.168.1.20"),
    ],
)
def test_a_host_is_answered_and_links_lead_to_an_address_that_works(
    machine, settings, host, site, hosts
):
    machine(wlan0="192.168.1.20")
    settings.PORT = 8000
    implied = addressing.implied_variables(host)
    assert (implied.get("CUTCARD_SITE_URL"), implied.get("CUTCARD_HOSTS")) == (site, hosts)


def test_the_operators_own_address_and_hosts_stay(machine, settings, monkeypatch):
    settings.PORT = 8000
    monkeypatch.setenv("CUTCARD_SITE_URL", "http://cards.example")
    monkeypatch.setenv("CUTCARD_HOSTS", "a.example")
    assert addressing.implied_variables("10.0.0.5") == {"CUTCARD_HOSTS": "a.example,10.0.0.5"}


@pytest.mark.parametrize(("colour", "top", "bottom"), [(True, "▀█", "▄█"), (False, "▄ ", "▀ ")])
def test_the_terminals_code_has_the_addresss_modules(colour, top, bottom):
    url = "http://192.168.1.20:8000/"
    lines = [re.sub(r"\x1b.*?m", "", line) for line in addressing.qr_code(url, colour=colour)]
    dark = [[sign in half for sign in line] for line in lines for half in (top, bottom)]
    code = qrcode.QRCode(error_correction=qrcode.ERROR_CORRECT_L)
    code.add_data(url)
    assert dark[:-1] == code.get_matrix()


def test_a_wrong_host_is_told_the_setting(db, client, caplog):
    page = client.get("/", headers={"host": "laptop.example:8000"})
    assert page.status_code == 400
    assert all(word in page.text for word in ("laptop.example", "CUTCARD_HOSTS", "--lan"))
    assert "CUTCARD_HOSTS" in caplog.text
    api = client.get("/api/v1/tournaments/", headers={"host": "laptop.example"})
    assert "CUTCARD_HOSTS" in api.json()["detail"]
    assert "phone us" not in client.get("/", headers={"host": "<b>phone us</b>"}).text


def test_the_opener_policy_is_sent_wherever_browsers_heed_it(db, client):
    asked = [{}, {"secure": True}, {"headers": {"host": "localhost:8000"}}]
    sent = [client.get("/", **how).get("Cross-Origin-Opener-Policy") for how in asked]
    assert sent == [None, "same-origin", "same-origin"]


def test_a_site_of_your_own_never_shares_the_demos_folder(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    (tmp_path / environment.DEMO_PASSWORD).touch()
    with pytest.raises(BadInputError, match="this folder holds the demo"):
        call_command("start")
    monkeypatch.delenv("CUTCARD_DATA_DIR")
    own = Path(start.Command().variables()["CUTCARD_DATA_DIR"])
    assert not own.is_relative_to(environment._data_dir())


def test_the_demo_says_how_to_start_a_site_of_your_own(db, client, settings):
    assert "make start" not in client.get("/").text
    settings.CUTCARD_DEMO = True
    assert "<code>make start</code>" in client.get("/").text


def test_only_these_scripts_use_what_plain_http_lacks_and_each_does_without_it():
    lacking = r"navigator\.(clipboard|wakeLock|share|locks|storage|serviceWorker|mediaDevices)"
    lacking += r"|crypto\.(subtle\.|randomUUID)|new Notification|\bcaches\."
    users = {
        one.name for one in ROOT.glob("static/js/**/*.js") if re.search(lacking, one.read_text())
    }
    assert users == {"awake.js", "page.js"}


@pytest.mark.sqlite
def test_a_new_site_for_a_room_is_claimed_at_the_address_that_it_prints(tmp_path):
    variables = {"DJANGO_SETTINGS_MODULE": "config.settings", "DATABASE_URL": "", "PORT": "0"}
    variables |= {"CUTCARD_DATA_DIR": str(tmp_path), "PYTHONIOENCODING": "utf-8"}
    host = "127.0.0.2" if sys.platform == "linux" else "localhost"
    command = [sys.executable, "manage.py", "start", "--lan", "--host", host]
    options = {"cwd": ROOT, "env": os.environ | variables, "encoding": "utf-8"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as site:
        try:
            said = ""
            for line in site.stdout:
                said += line
                if "/setup/" in line:
                    break
            address, link = re.findall(r"http://\S+", said)
            assert re.fullmatch(rf"http://{host}:[1-9]\d+/", address)
            assert link.startswith(address)
            assert "NOT ENCRYPTED" in said
            assert "█" in said
            with httpx.Client(trust_env=False, follow_redirects=True, timeout=60) as browser:
                token = {"csrfmiddlewaretoken": browser.get(link).cookies["csrftoken"]}
                assert "Your site is ready" in browser.post(link, data=FORM | token).text
                assert "Your day" in browser.get(f"{address}admin/").text
                assert browser.get(address.replace(host, "127.0.0.1")).status_code == 200
        finally:
            site.terminate()


def test_an_invitation_leads_to_the_rooms_address_whichever_the_director_came_by(
    db, client, settings
):
    client.force_login(director := member("Director"))
    page = desk_url("control", make_event(director=director, private=True))
    assert client.get(page).context["invitation"].startswith("http://testserver/")
    settings.CUTCARD_SITE_URL = "http://192.168.1.20:8000"
    assert client.get(page).context["invitation"].startswith("http://192.168.1.20:8000/")
