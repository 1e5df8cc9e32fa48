import re
from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse

from tests.support.desk import desk_url, hidden_fields, room_event
from tests.support.events import make_event
from tournaments.events import editing, files, structure, terms
from tournaments.events.templates import gallery
from tournaments.models import Event, SavedTemplate
from wallet.money import format_money, to_minor

GALLERY = "/admin/tournaments/event/new/"
SHIPPED = [one.key for shelf in ("formats", "evenings") for one in gallery.shipped(shelf)]

pytestmark = pytest.mark.usefixtures("director", "clock")


def as_opened(client, key):
    """What the form sends if nothing is touched."""
    page = client.get(f"{GALLERY}{key}/").text
    sent = {}
    for tag in re.findall(r"<input [^>]*>", page):
        if 'type="radio"' not in tag or " checked" in tag:
            value = re.search(r'value="([^"]*)"', tag)
            sent[re.search(r'name="([^"]+)"', tag)[1]] = value[1] if value else ""
    return sent


def press(client, key, **typed):
    return client.post(f"{GALLERY}{key}/", as_opened(client, key) | typed, follow=True)


def save(client, event, **typed):
    form = {"name": "Ours", "summary": "As we play it."} | typed
    return client.post(desk_url("save_template", event), form, follow=True)


def test_add_event_leads_to_the_gallery_and_that_to_the_other_ways(client):
    assert f'href="{GALLERY}" class="addlink"' in client.get("/admin/tournaments/event/").text
    page = client.get(GALLERY).text
    assert len(set(SHIPPED)) == 11
    assert all(f"{GALLERY}{key}/" in page for key in SHIPPED)
    assert all(reverse(f"admin:tournaments_event_{way}") in page for way in ("add", "upload"))


@pytest.mark.parametrize("key", SHIPPED)
def test_one_press_publishes_a_template_and_its_first_seat_sells(client, settings, key):
    settings.CUTCARD_CURRENCY = "USD"
    landed, event = press(client, key), Event.objects.get()
    assert landed.redirect_chain == [(desk_url("sell", event), 302)]
    assert (event.status, event.starts_at) == ("open", datetime(2030, 3, 1, 19, tzinfo=UTC))
    sale = desk_url("walk_in", event)
    form = hidden_fields(client.get(sale, {"name": "Ada Lane"})) | {"name": "Ada Lane"}
    client.post(sale, form | {"adult": "on"})
    assert terms.attempts(event).get().price == event.cost
    usual = event.expected_entries or 24
    for field in (terms.least_field(event), usual // 2, min(usual * 2, terms.capacity(event))):
        assert terms.plan(event, field)[-1].is_final
    assert "How it is played" in client.get(f"{GALLERY}{key}/").text


@pytest.mark.parametrize(
    ("currency", "typed", "amounts"),
    [
        ("USD", None, ("$20.00", "$10.00", "$5.00")),
        ("JPY", None, ("¥2,000", "¥1,000", "¥500")),
        ("KWD", None, ("KWD2.000", "KWD1.000", "KWD0.500")),
        ("HUF", None, ("HUF10,000", "HUF5,000", "HUF2,000")),
        ("VND", None, ("₫400,000", "₫200,000", "₫100,000")),
        ("TND", None, ("TND20.000", "TND10.000", "TND5.000")),
        ("KWD", "7.5", ("KWD7.500", "KWD3.750", "KWD1.000")),
        ("VND", "500000", ("₫500,000", "₫250,000", "₫100,000")),
        ("USD", "0", ("$0.00",) * 3),
    ],
)
def test_amounts_follow_the_price_in_any_currency(client, settings, currency, typed, amounts):
    settings.CUTCARD_CURRENCY = currency
    press(client, "top-stacks", **({"buy_in": typed} if typed else {}))
    event = Event.objects.get()
    found = event.buy_in, structure.price(event, 2).total, event.round_prizes_to
    assert tuple(map(format_money, found)) == amounts


@pytest.mark.parametrize(
    ("currency", "whole_units"), [("USD", 5), ("JPY", 500), ("KWD", 1), ("IRR", 500_000)]
)
def test_so_does_the_add_on_fee_which_is_in_whole_units(client, settings, currency, whole_units):
    settings.CUTCARD_CURRENCY = currency
    press(client, "cruise")
    assert structure.rules(Event.objects.get()).add_on_fee == whole_units


def test_the_largest_prizes_fit_in_the_smallest_currency(client, settings):
    settings.CUTCARD_CURRENCY = "IRR"
    press(client, "championship")
    assert Event.objects.get().prizes[0]["places"][0]["amount"] == to_minor(125_000_000)


def test_no_template_has_an_amount_that_it_does_not_ask_for():
    for key in SHIPPED:
        file = gallery.find(key).file
        rules = structure.rules(Event(**files.read(file)))
        assert rules.add_on_fee == file.get("rules", {}).get("add_on_fee", 0), key


def test_what_is_typed_wins_over_the_proportion(client):
    first = "prizes-0-places-0-amount"
    press(client, "championship", buy_in="10", **{first: "300"})
    places = Event.objects.get().prizes[0]["places"]
    assert [place["amount"] for place in places] == [300_00, 150_00, 80_00, 40_00]


def test_a_format_can_be_online_or_a_draft(client):
    online = press(client, "series", where="online", tables_at_once="3")
    event = Event.objects.get()
    assert (event.in_person, event.tables_at_once) == (False, None)
    assert online.redirect_chain == [(desk_url("control", event), 302)]
    draft = press(client, "elimination", draft="")
    assert draft.redirect_chain == [(desk_url("plan", Event.objects.get(status="draft")), 302)]


def test_a_qualifier_asks_where_its_seats_are(client):
    final = make_event(starts_at=datetime(2030, 4, 1, tzinfo=UTC))
    for name, slug in (("One", final.slug), ("Two", None)):
        press(client, "qualifier", name=name, seat_in=slug or "")
        assert Event.objects.get(name=name).prizes[0]["places"][0].get("seat_in") == slug


@pytest.mark.parametrize(
    ("key", "typed", "field", "error"),
    [
        ("cruise", {"starts_at_1": "17:00"}, "starts_at", "already be closed"),
        ("cruise", {"starts_at_0": "9999-12-31"}, "starts_at", "The year must be"),
        ("cruise", {"buy_in": "-5"}, "buy_in", "negative"),
        ("cruise", {"rules-add_on_fee": "2.50"}, "rules-add_on_fee", "whole amount"),
        ("fundraiser", {"tables_at_once": "2"}, "expected_entries", "48 seats in all"),
        ("championship", {"buy_in": "0"}, "prizes-0-places-0-amount", "more than nothing"),
    ],
)
def test_a_refusal_names_its_field_and_keeps_what_was_typed(client, key, typed, field, error):
    page = press(client, key, name="Spring <Open>", **typed)
    assert error in page.context["form"].errors[field][0]
    assert "Spring &lt;Open&gt;" in page.text
    assert not Event.objects.exists()


@pytest.mark.parametrize("key", ["cruise", "rebuys", "fundraiser", "home-game"])
def test_a_second_press_makes_no_second_event(client, key):
    assert press(client, key).redirect_chain == press(client, key).redirect_chain != []
    assert "other settings" in press(client, key, buy_in="7").text
    assert Event.objects.count() == 1


@pytest.mark.parametrize(
    ("hours", "start"), [(-9, "01 19:00"), (1.5, "01 21:00"), (4, "02 19:00"), (5.5, "02 19:00")]
)
def test_the_start_that_is_offered_is_the_coming_evening(client, clock, hours, start):
    clock.advance(hours * 3600 + 24 * 3600)
    form = as_opened(client, "cruise")
    day = datetime.fromisoformat(form["starts_at_0"]) - timedelta(days=1)
    assert f"{day:%d} {form['starts_at_1']}" == start


def test_a_saved_template_makes_the_same_event_on_its_next_weekday(client, clock):
    press(client, "home-game", buy_in="15")
    first = Event.objects.get()
    Event.objects.update(time_zone="Europe/Paris", opens_at=first.starts_at - timedelta(days=2))
    first.refresh_from_db()
    assert "As we play it." in save(client, first).text
    clock.advance(31 * 24 * 3600)  # The clocks go forward meanwhile.
    press(client, SavedTemplate.objects.get().pk)
    times = {"starts_at": "2030-04-05T20:00:00+02:00", "opens_at": "2030-04-03T20:00:00+02:00"}
    assert files.write(Event.objects.latest("pk")) == files.write(first) | times


def test_a_sit_and_go_is_saved_and_asks_for_no_time(client):
    event = editing.create(name="Quick", format="cruise", sit_and_go=True, capacity=6)
    save(client, event)
    key = SavedTemplate.objects.get().pk
    assert as_opened(client, key).keys() == {"csrfmiddlewaretoken", "name", "buy_in"}
    press(client, key, name="Quicker", buy_in="3")
    assert Event.objects.get(name="Quicker", sit_and_go=True, status="open").buy_in == 3_00


def test_a_name_is_replaced_only_on_request_and_a_template_removed(client, director, monkeypatch):
    one, other = (room_event(director, 0, start=False, name=name) for name in ("One", "Other"))
    assert all(save(client, one).redirect_chain for _ in range(2))
    assert "has this name already" in save(client, other, name="OURS").text
    save(client, other, replace="")
    kept = SavedTemplate.objects.get()
    assert kept.file["name"] == "Other"
    monkeypatch.setattr(gallery, "MAX_SAVED", 1)
    assert "Remove one first" in save(client, one, name="More").text
    for key in (kept.pk, kept.pk, "cruise"):
        assert client.post(f"{GALLERY}{key}/remove/").url == GALLERY
    assert not SavedTemplate.objects.exists()
    assert "not in the gallery" in client.post(f"{GALLERY}{kept.pk}/", follow=True).text
