import re
from urllib.parse import urlsplit

import pytest
from django.test import Client

from accounts.models import User
from tests.support.desk import hidden_fields, member, room_event
from tests.support.people import PASSWORD, make_user

STAFF = "/admin/staff/"


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def link_in(page):
    return urlsplit(re.search(r'id="staff-link"[^>]* href="([^"]+)"', page.text)[1]).path


def invite(client, job="Scorekeeper", event=None):
    form = hidden_fields(client.get(STAFF)) | {"job": job, "event": event.pk if event else ""}
    return link_in(client.post(STAFF, form, follow=True))


def join(link, name="Sam"):
    """A new account, and its browser."""
    phone = Client()
    assert phone.post(link, {"name": name, "password": PASSWORD}).status_code == 302
    return User.objects.get(name=name), phone


def manage(client, person, action, **answers):
    address = f"{STAFF}{person.pk}/"
    return client.post(address, {"action": action} | answers, follow=True)


def sign_in(client, login, password=PASSWORD):
    return client.post("/accounts/login/", {"login": login, "password": password}, follow=True)


@pytest.fixture
def director(db, clock):
    return member("Director", "Dee")


@pytest.fixture
def desk(director):
    return browser_of(director)


@pytest.fixture
def root(db, clock):
    return make_user("Root", staff=True, is_superuser=True)


@pytest.fixture
def event(director):
    return room_event(director, 0, start=False, name="Tonight")
