import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from django.db import IntegrityError, OperationalError

import venue
from tests.support.counting import statements
from venue import profile
from venue.models import Venue

pytestmark = pytest.mark.django_db


def test_a_site_with_no_venue_has_the_products_name():
    profile.forget()
    assert venue.current() == venue.Profile()
    assert venue.current().title == "Cutcard"


def test_a_save_is_seen_at_once_and_then_costs_no_query():
    Venue(name=" The\nLegion ", colour="#7A1F3D", sponsors="One\r\n\r\n Two ").save()
    found = venue.current()
    assert (found.title, found.colour) == ("The Legion", "#7a1f3d")
    assert found.sponsor_lines == ["One", "Two"]
    assert statements(venue.current) == []


def test_another_processs_change_is_seen_in_two_seconds(monkeypatch):
    now = [0]
    monkeypatch.setattr(profile, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(profile, "FRESH_SECONDS", 2)
    Venue(name="Before").save()
    assert venue.current().name == "Before"
    Venue.objects.update(name="After")
    now[0] = 1.9
    assert (venue.current().name, venue.stored().name) == ("Before", "After")
    now[0] = 2
    assert venue.current().name == "After"


def test_an_outage_and_an_event_loop_get_the_last_that_was_read(monkeypatch):
    monkeypatch.delenv("DJANGO_ALLOW_ASYNC_UNSAFE", raising=False)
    Venue(name="Before").save()
    venue.current()
    Venue.objects.update(name="After")
    profile.forget()
    with patch.object(profile, "stored", side_effect=OperationalError):
        assert venue.current().name == "Before"

    async def ask():
        return venue.current().name

    profile.forget()
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, ask()).result() == "Before"
    assert venue.current().name == "After"


def test_there_is_one_row_at_most():
    with pytest.raises(IntegrityError):
        Venue(id=2).save()


def test_nobody_is_given_an_empty_venue_while_it_is_first_being_read():
    Venue(currency="EUR").save()
    meanwhile = []

    def slow_read():
        with patch.object(profile, "stored", venue.stored):
            meanwhile.append(venue.current().currency)
        return venue.stored()

    with patch.object(profile, "stored", slow_read):
        venue.current()
    assert meanwhile == ["EUR"]
