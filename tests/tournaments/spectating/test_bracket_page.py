import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks import staging
from bracket.in_person import sheets
from bracket.in_person.scoring import SeatScore
from tables.models import Table
from tests.support.people import make_staff, make_user
from tests.tournaments.spectating.support import odd_people, seated_in_person, staged, text_of
from tournaments.models import Event
from tournaments.running import endings
from tournaments.running.locking import changing

pytestmark = pytest.mark.django_db


def board(client, event, **query):
    return client.get(f"/events/{event.slug}/bracket/", query).context["board"]()


def page(client, event, name="bracket", **query):
    return text_of(client, f"/events/{event.slug}/{name}/", **query)


def test_B1_before_the_plan_is_fixed_its_rounds_are_shown_empty(client, clock):
    event = staged(clock, 40)
    columns = board(client, event).columns
    assert [(one.title, len(one.cards)) for one in columns] == [
        ("Preliminary", 8),
        ("Wildcard", 2),
        ("Semi-final", 2),
        ("Final", 1),
    ]
    assert columns[1].cards[1].open_seats == ("Runner-up, Preliminary",) * 4 + (
        "Second Chance draw",
    )
    assert columns[2].cards[0].open_seats == ("From Preliminary",) * 4 + ("From a wildcard game",)
    assert "data-countdown>10:00" in page(client, event, "screen")


def test_each_seat_says_where_it_came_from_and_wildcards_are_marked(client, clock):
    event = staged(clock, 40, None)
    columns = board(client, event).columns
    rows = [[row for card in column.cards for row in card.rows] for column in columns]
    assert [sorted(row.mark for row in own if row.mark) for own in rows] == [
        [],
        ["drawn", "drawn"],
        ["wildcard", "wildcard"],
        ["drawn"],
    ]
    by_berth = {row.berth: row for own in rows for row in own}
    assert all(by_berth[row.came_from].name == row.name for own in rows[1:] for row in own)
    html = page(client, event)
    assert all(f"/tables/{table.code}/replay/" in html for table in Table.objects.all())


def test_a_running_table_shows_its_hand_stacks_and_places(client, clock):
    event = staged(clock, 10, 2)
    table = Table.objects.earliest("pk")
    for number, seat in enumerate(reversed(table.seats.all()), start=1):
        table.seats.filter(pk=seat.pk).update(number=number)
    stacks = [(90_000, None), (7.5, "broke"), (120_000.5, None), (90_000, None), (500, None)]
    seats = [{"chips": chips, "out": out} for chips, out in stacks]
    summary = {"hand": 6, "hands": 25, "tiebreak": [], "seats": seats}
    Table.objects.filter(pk=table.pk).update(status="playing", summary=summary)
    playing, gathering = board(client, event).columns[0].cards
    assert (playing.progress, gathering.progress) == ("Hand 7 of 25", "Taking seats")
    assert [(row.seat, row.place, row.chips, row.out) for row in playing.rows] == [
        (3, 1, "120,000.5", ""),
        (1, 2, "90,000", ""),
        (4, 2, "90,000", ""),
        (5, 4, "500", ""),
        (2, None, "7.5", "broke"),
    ]
    assert playing.rows[0].name == table.seats.get(number=3).user.name
    assert f'href="/tables/{table.code}/"' in page(client, event)


def test_an_in_person_table_shows_seats_then_counts_then_places(client, clock):
    event = seated_in_person(clock, 4)

    def shown():
        (card,) = board(client, event).columns[0].cards
        return card.progress, [(row.seat, row.place, row.chips) for row in card.rows]

    assert shown() == ("Taking seats", [(seat, None, "500") for seat in (1, 2, 3, 4)])
    assert "Please take your seats" in page(client, event, "screen")
    match = event.bracket.rounds.get().matches.get()
    lines = [SeatScore(1, 200), SeatScore(2, 1215), SeatScore(3, 0), SeatScore(4, 900)]
    sheets.record_count(match, 0, lines, 15)
    counted = [(2, 1, "607.5"), (4, 2, "450"), (1, 3, "100")]
    assert shown() == ("After hand 15 of 20", [*counted, (3, None, "0")])
    sheets.record_result(match, 1, lines)
    assert shown() == ("Finished", [*counted, (3, 4, "0")])
    assert "/tables/" not in page(client, event)


def test_a_search_turns_every_round_to_the_players_page(client, clock):
    event = staged(clock, 150, 5)
    berth = event.bracket.rounds.get(number=2).berths.filter(came_from__match__number__gt=12)[0]
    name = berth.entrant.user.name
    assert str(berth.came_from_id) not in re.findall(r'data-berth="(\d+)"', page(client, event))
    html = page(client, event, q=f"  {name.upper()} ")
    followed = re.findall(r'followed" data-berth="(\d+)"', html)
    assert followed == [str(berth.came_from_id), str(berth.pk)]
    assert f"Preliminary 1, table {berth.came_from.match.number}</a>" in html

    first = board(client, event, q=name, r1=25).columns[0]
    assert [card.number for card in first.cards] == list(range(25, 31))
    assert first.pager.later == f"?r1=1&player={berth.entrant.number}"
    assert first.pager.earlier.startswith("?r1=13&")
    assert board(client, event, q=name).columns[0].cards[0].number == berth.came_from.match.number
    assert "Which player?" in page(client, event, q="ot 1")
    assert "No player here has" in page(client, event, q="nobody")
    for odd in ["-1", "²", "9" * 5000, "\0", "%"]:
        assert "followed" not in page(client, event, q=odd, player=odd, r1=odd)


def test_the_number_of_queries_does_not_grow_with_the_field(client, clock):
    def counts(entrants):
        event, found = staged(clock, entrants, 3), []
        draw = f"draws/{event.bracket.draws.earliest('pk').pk}/"
        for _ in range(3):
            for path in ["bracket/", "bracket/?q=Bot+9", "embed/", "screen/", "standings/", draw]:
                with CaptureQueriesContext(connection) as queries:
                    assert client.get(f"/events/{event.slug}/{path}").status_code == 200
                found.append(len(queries))
            staging.step(event, clock)
            clock.advance(3)
        return found

    small = counts(40)
    assert counts(300) == small
    assert max(small) <= 12


def test_the_big_screen_turns_its_own_pages(client, clock):
    event, seen = staged(clock, 90, 2), []
    for _ in range(3):
        context = client.get(f"/events/{event.slug}/screen/").context
        seen += [card.number for card in context["cards"]]
        clock.now = context["changes_at"]
    assert sorted(seen) == list(range(1, 19))


@pytest.mark.parametrize("name", ["bracket", "screen", "embed"])
def test_announcements_pauses_and_cancellations_are_shown(client, clock, name):
    event = staged(clock, 10, 3)
    assert "data-countdown" in page(client, event, name)
    Event.objects.filter(pk=event.pk).update(announcement="<i>Tea</i> is up", paused_at=clock.now)
    html = page(client, event, name)
    assert "&lt;i&gt;Tea&lt;/i&gt; is up" in html
    assert "stopped the clocks" in html
    assert "data-countdown" not in html
    with changing(event.pk) as event:
        endings.cancel(event, "The ship is in port.")
    assert "The ship is in port." in page(client, event, name)


def test_only_the_embed_may_be_framed(client, clock):
    event = staged(clock, 10, 2)
    framing = {
        name: client.get(f"/events/{event.slug}/{name}/").headers.get("X-Frame-Options")
        for name in ["bracket", "screen", "standings", "embed"]
    }
    assert framing == {"bracket": "DENY", "screen": "DENY", "standings": "DENY", "embed": None}
    assert "<form" not in page(client, event, "embed")


def test_a_private_event_needs_its_invitation_and_its_embed_needs_it_in_the_address(client, clock):
    player = make_user()
    event = staged(clock, 10, 5, [player], private=True)
    root, draw = f"/events/{event.slug}/", f"draws/{event.bracket.draws.earliest('pk').pk}/"
    paths = ["bracket/", "screen/", "standings/", "standings.csv", draw, f"{draw}check/"]
    paths += [f"{draw}proof.json", "rounds/1/check/", "rounds/1/proof.json"]
    assert {client.get(root + path).status_code for path in [*paths, "embed/"]} == {404}
    assert client.get(f"{root}embed/?invite=wrong").status_code == 404
    embedded = client.get(f"{root}embed/?invite={event.invitation}")
    assert f"?invite={event.invitation}&amp;player=1" in embedded.content.decode()
    assert not embedded.cookies

    client.force_login(player)
    assert {client.get(root + path).status_code for path in paths} == {200}
    assert client.get(f"{root}embed/").status_code == 404
    assert event.invitation not in page(client, event)
    client.force_login(make_staff("Director", "tournaments.view_event"))
    assert f"embed/?invite={event.invitation}" in page(client, event)


def test_no_page_or_file_shows_an_email_or_a_birth_date_and_names_stay_text(client, clock):
    people = odd_people()
    event = staged(clock, 10, None, people)
    draws = [f"draws/{draw.pk}/" for draw in event.bracket.draws.all()]
    pages = ["bracket/", "bracket/?q=ZOË", "screen/", "embed/", "standings/", *draws]
    files = ["standings.csv", "rounds/1/proof.json", *(f"{draw}proof.json" for draw in draws)]
    for path in pages + files:
        content = client.get(f"/events/{event.slug}/{path}").content.decode()
        assert not re.search(r"example\.com|private\d|\b1971\b", content)
        assert path in files or "<b>" not in content
    assert 'followed" data-berth' in page(client, event, q="ZOË")
    assert "&lt;b&gt;Zoë&lt;/b&gt;" in page(client, event, "standings")
