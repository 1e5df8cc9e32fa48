"""Uploading an event file in admin, and downloading one."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.support.desk import desk_url, give_order
from tests.support.evenings import FILES
from tests.support.events import enter_bots, make_event
from tests.support.forms import inputs_of, resend
from tournaments.events import editing, files
from tournaments.models import Event

UPLOAD = "/admin/tournaments/event/upload/"
START = {"starts_at_0": "2031-07-01", "starts_at_1": "8 pm"}


def upload(client, content, **typed):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return client.post(UPLOAD, {"file": SimpleUploadedFile("event.json", content)} | typed)


def settings_of(event):
    event.refresh_from_db()
    return {name: getattr(event, name) for name in (*editing.SETTINGS, *editing.TIMES)}


@pytest.mark.parametrize("path", sorted(FILES.glob("*.json")), ids=lambda path: path.stem)
def test_a_file_survives_the_forms_a_copy_and_a_download(client, director, path):
    plan = client.get(upload(client, path.read_bytes(), **START).url)
    event = Event.objects.get()
    assert (event.status, event.director) == ("draft", director)
    uploaded = settings_of(event)
    assert files.parse(path.read_bytes()).items() <= uploaded.items()

    form = client.get(reverse("admin:tournaments_event_change", args=[event.pk]))
    assert resend(client, form).status_code == 302
    assert resend(client, plan, step="save").status_code == 302
    uploaded["stages"] = uploaded["stages"] or settings_of(event)["stages"]
    assert settings_of(event) == uploaded

    upload(client, client.get(desk_url("file", event)).content)
    again, copy = Event.objects.latest("pk"), editing.copy(event)
    assert again != event
    assert files.write(again) == files.write(event)
    next_week = {"starts_at": event.starts_at + timedelta(weeks=1)}
    assert settings_of(copy) == uploaded | next_week


def test_a_file_with_no_start_is_kept_while_one_is_chosen(client, director):
    asked = upload(client, {"name": "Late", "format": "cruise", "time_zone": "Asia/Tokyo"})
    assert ("The file has no start time" in asked.text, Event.objects.count()) == (True, 0)
    client.post(UPLOAD, inputs_of(asked) | START)
    assert Event.objects.get().starts_at == datetime(2031, 7, 1, 11, tzinfo=UTC)


def test_a_new_start_moves_the_files_other_times(client, director):
    times = {"starts_at": "2020-01-01T20:00", "closes_at": "2020-01-01T19:00"}
    old = {"name": "Old", "time_zone": "Europe/Berlin"} | times
    assert "already be closed" in upload(client, old).text
    upload(client, old, **START)
    assert Event.objects.get().closes_at == datetime(2031, 7, 1, 17, tzinfo=UTC)


def test_a_time_with_no_offset_is_in_the_files_zone(client, director):
    upload(client, {"name": "A", "time_zone": "Asia/Tokyo", "starts_at": "2031-07-01 20:00"})
    assert Event.objects.get().starts_at == datetime(2031, 7, 1, 11, tzinfo=UTC)


@pytest.mark.parametrize(("chosen", "hour"), [("Asia/Tokyo", 11), ("", 18)])
def test_a_file_with_no_zone_is_read_in_the_one_that_the_event_gets(client, director, chosen, hour):
    director.time_zone = "Europe/Berlin"
    director.save()
    upload(client, {"name": "A", "starts_at": "2031-07-01 20:00"}, time_zone=chosen)
    assert Event.objects.get().starts_at == datetime(2031, 7, 1, hour, tzinfo=UTC)


def test_a_sit_and_go_that_has_begun_downloads_without_its_start(client, director):
    event = make_event(sit_and_go=True, capacity=6, bots=6)
    Event.objects.update(starts_at=datetime(2030, 1, 1, tzinfo=UTC))
    assert upload(client, client.get(desk_url("file", event)).content).status_code == 302
    again = Event.objects.latest("pk")
    assert (again.sit_and_go, again.bots, again.starts_at) == (True, 6, None)


def test_an_event_that_was_started_early_uploads_again(client, director):
    event = make_event(director=director)
    enter_bots(event, 2)
    give_order(client, event, "start")
    assert upload(client, client.get(desk_url("file", event)).content, **START).status_code == 302


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b'{"name": "A",\n}', "This is not JSON"),
        (b" " * (files.MAX_BYTES + 1), "256 KB at most"),
        (b"", "file is empty"),
        (b'{"name": "Caf\xe9"}', "Save it again as UTF-8"),
        (b'{"name": "A", "fee": 1, "fee": 2}', "This field is given twice"),
        ({"name": "A", "<b>": 1}, "&lt;b&gt;: There is no such field"),
        ({"name": "A", "time_zone": "Mars"}, "time_zone: This is not a time zone"),
        ({"name": "A", "stages": [{}, {"seats": 9}]}, "stages: Round 2 (Final): it has 9 seats"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(client, director, content, complaint):
    assert complaint in upload(client, content, **START).text
    assert not Event.objects.exists()
