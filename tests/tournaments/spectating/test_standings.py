import csv
from decimal import Decimal

import pytest

from benchmarks import staging
from tests.tournaments.spectating.support import odd_people, staged, text_of
from tournaments.views.spectating import downloads

pytestmark = pytest.mark.django_db


def lines(client, event, **query):
    return client.get(f"/events/{event.slug}/standings/", query).context["lines"]


def test_the_csv_has_everybody_with_the_prizes_that_were_paid(client, clock):
    event = staged(clock, 40, None, odd_people())
    content = client.get(f"/events/{event.slug}/standings.csv").content.decode("utf-8-sig")
    rows = list(csv.DictReader(content.splitlines()))
    entries = event.entries.order_by("place", "position")
    assert [(int(row["Place"]), Decimal(row["Prize"]) * 100) for row in rows] == [
        (entry.place, entry.prize) for entry in entries
    ]
    assert (rows[0]["Player"], rows[0]["Last round"], rows[0]["Prize"]) == (
        "<b>Zoë</b>",
        "Final",
        "500.00",
    )
    assert [row["Player"] for row in rows if "1+1" in row["Player"]] == ["'=1+1"]


def test_places_and_prizes_appear_as_they_become_sure(client, clock):
    event = staged(clock, 40, 3, shares=[1000] * 10)
    in_the_break = lines(client, event)
    assert {(line.place, line.prize) for line in in_the_break} == {(None, 0)}
    assert [line.table_place for line in in_the_break[::8]] == [1, 2, 3, 4, 5]
    while not event.bracket.rounds.get(name="Final").is_seated:
        staging.step(event, clock)
    shown = lines(client, event)
    assert [(line.place, line.note, line.prize) for line in shown[:5]] == [(None, "playing", 0)] * 5
    assert [line.prize for line in shown[5:11]] == [100_00] * 5 + [0]
    staging.step(event, clock)
    assert lines(client, event)[5:] == shown[5:]


def test_a_large_field_is_paged_and_can_be_searched(client, clock):
    event = staged(clock, 130, 2)
    assert [len(lines(client, event, page=page)) for page in (1, 2, "x")] == [100, 30, 100]
    assert [line.name for line in lines(client, event, q="bot 129")] == ["Bot 129"]


def test_before_registration_closes_there_are_none(client, clock):
    assert "once registration has closed" in text_of(
        client, f"/events/{staged(clock, 10).slug}/standings/"
    )


def test_downloads_are_limited_in_rate(client, clock, monkeypatch):
    monkeypatch.setattr(downloads, "MOST_A_MINUTE", 2)
    path = f"/events/{staged(clock, 10).slug}/standings.csv"
    assert [client.get(path).status_code for _ in range(3)] == [200, 200, 429]
    clock.advance(60)
    assert client.get(path).status_code == 200
