"""What the desk and the public pages say about numbers, names and money."""

import re
from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils.html import strip_tags

from bracket.rounds import field, seating
from core import clock as site_clock
from tables import opening
from tables.models import Table
from tests.support.desk import desk_url, match_of, room_event
from tests.support.events import go_to, make_event
from tests.support.people import make_user
from tests.tournaments.spectating.support import staged
from tournaments.entries import registering
from tournaments.imports import matching
from tournaments.imports.reading.people import Person
from tournaments.models import Event
from tournaments.running import lifecycle
from tournaments.running.locking import changing
from tournaments.running.orders import giving


def words(response):
    assert response.status_code == 200
    return " ".join(strip_tags(response.text).split())


def test_one_of_anything_is_singular(client, director):
    ones = {
        "hands": 1,
        "decks": 1,
        "add_on_chips": 1,
        "late_penalty": 1,
        "bet_step": 1,
        "double_step": 1,
        "min_bet": 1,
    }
    event = room_event(director, 10, start=False)
    Event.objects.filter(pk=event.pk).update(rules=ones | {"cut_card": 20}, final_rules=ones)
    giving.give("start", event.pk, director, {"reason": "All are here"})
    lifecycle.advance(event.pk)
    paths = [event.get_absolute_url() + name for name in ("", "bracket/", "rules/")]
    paths += [desk_url(name, event) for name in ("plan", "print_cards", "print_counts")]
    for path in paths:
        text = words(client.get(path))
        assert "1 hand" in text
        assert not re.findall(r"(?<![\d,.])1 (?:extra )?(?:hand|chip|deck|table|player)s", text)


def test_a_bye_in_a_room_is_called_one(client, director):
    event = room_event(director, 10)
    match = match_of(event, 1)
    match.berths.filter(seat__gt=match.round.advance).update(out="no_show")
    for name in ("control", "scores"):
        assert words(client.get(desk_url(name, event))).count("Bye, to be posted") == 1
    assert "Table 1 Bye" in words(client.get(f"/events/{event.slug}/screen/"))


def test_an_online_bye_is_called_one_and_no_table_is_at_hand_0(client, director, clock):
    event = staged(clock, 10, 1, format="cruise")
    first = event.bracket.rounds.first()
    arrivals = field.in_order(field.of_round(first))
    gone = seating.drawn_tables(first.sessions.get(), arrivals)[0][first.advance :]
    event.bracket.entrants.filter(number__in=gone).update(withdrawn=True)
    go_to(event, clock, event.starts_at)
    for table in Table.objects.all():
        opening.begin_play(table.pk)
    for path in (desk_url("control", event), f"/events/{event.slug}/screen/"):
        text = words(client.get(path))
        assert "Table 1 Bye" in text
        assert "Table 2 Hand 1 of" in text


def test_the_control_room_lists_every_prize(client, director, clock):
    event = staged(clock, 40, None, shares=[500] * 20)
    winners = list(event.entries.filter(prize__gt=0).order_by("place", "position"))
    assert len(winners) >= 20
    assert list(client.get(desk_url("control", event)).context["winners"]) == winners


def test_a_step_is_overdue_only_once_it_has_waited(client, director, clock):
    event = make_event(director=director, starts_at=site_clock.now() + timedelta(minutes=10))

    def warned():
        return "overdue" in words(client.get(desk_url("control", event)))

    assert not warned()  # Its reminder's time was twenty minutes ago.
    clock.advance(31)
    with changing(event.pk):  # Another change does not hide that no worker has come.
        pass
    assert warned()


def test_a_walk_in_with_an_account_is_confirmed_under_its_name(client, director):
    event = room_event(director, 2, start=False)
    make_user("Ada Lovelace", email="ada@example.com")
    typed = {"name": "Addy", "email": "Ada@example.com", "token": uuid4()}
    said = words(client.post(desk_url("walk_in", event), typed, follow=True))
    assert "Ada Lovelace is entered." in said
    assert "Addy is entered" not in said
    again = client.post(desk_url("walk_in", event), typed | {"token": uuid4()})
    assert "They are listed as Ada Lovelace" in words(again)


def test_a_preview_names_an_account_only_once_it_is_entered(director):
    event, ada = room_event(director, 2, start=False), make_user("Ada Lovelace")
    listed = [Person("Addy", ada.email, None)]
    assert matching.match(event, matching.listed(listed), director)[0].listed_as == ""
    registering.register_walk_in(event.pk, listed[0], by=director, token=uuid4())
    assert matching.match(event, matching.listed(listed), director)[0].listed_as == "Ada Lovelace"


def test_a_seating_list_sorts_accents_with_their_letters(client, director):
    event = room_event(director, 5)
    for entry, name in zip(
        event.entries.all(), ("Zed", "Émile", "eve", "Ed", "Ängel"), strict=True
    ):
        entry.user.name = name
        entry.user.save()
    berths = client.get(desk_url("print_names", event)).context["berths"]
    assert [one.entrant.user.name for one in berths] == ["Ängel", "Ed", "Émile", "eve", "Zed"]


@pytest.mark.parametrize(
    ("currency", "price", "pool"),
    [("", "10.00 + 1.00 play money", "500.00 play money"), ("USD", "$10.00 + $1.00", "$500.00")],
)
def test_only_play_money_is_called_so(client, db, clock, settings, currency, price, pool):
    settings.CUTCARD_CURRENCY = currency
    event = make_event(guarantee=500_00)
    assert price in words(client.get("/"))
    for name in ("", "bracket/", "screen/", "embed/"):
        text = words(client.get(event.get_absolute_url() + name))
        assert pool in text
        assert ("play money" in text) == (not currency)


def test_a_start_can_be_typed_with_pm(client, director):
    typed = {"name": "Late One", "format": "cruise", "time_zone": "Europe/Paris"}
    typed |= {"starts_at_0": "2030-03-08", "starts_at_1": "7:30 pm"}
    form = client.get("/admin/tournaments/event/add/").context["adminform"].form
    defaults = {field.name: field.value() for field in form if field.value() not in (None, False)}
    client.post("/admin/tournaments/event/add/", defaults | typed)
    assert Event.objects.get().starts_at.isoformat() == "2030-03-08T18:30:00+00:00"
