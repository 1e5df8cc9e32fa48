import pytest
from playwright.sync_api import expect

from accounts.models import User
from bracket.models import Berth
from tests.support.browser import assert_accessible
from tests.support.evenings import Evening
from tests.support.people import make_user
from tests.tournaments.spectating.support import staged

NAMES = ["Hannah Fitzgerald-Okonkwo", "Maximiliane Alexandra von Hohenzollern"]
MEASURE = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const boxes = all(".match").map((card) => card.getBoundingClientRect());
  const room = document.querySelector(".matches").getBoundingClientRect();
  const span = (from, to) =>
    Math.max(...boxes.map((box) => box[to])) - Math.min(...boxes.map((box) => box[from]));
  return {
    cut: all(".berth, .name").filter((one) => one.scrollWidth > one.clientWidth + 1).length,
    filled: Math.max(span("left", "right") / room.width, span("top", "bottom") / room.height),
    height: document.documentElement.scrollHeight,
  };
}"""


@pytest.mark.parametrize(("entrants", "steps"), [(40, 3), (40, 5), (10, None)])
def test_the_tables_fill_the_screen_with_every_name_in_full(visit, clock, entrants, steps):
    event = staged(clock, entrants, steps, [make_user(name) for name in NAMES])
    Berth.objects.filter(place=5).update(out="knocked_out")
    page = visit(f"/events/{event.slug}/screen/", viewport={"width": 1920, "height": 1080})
    page.wait_for_function("() => document.body.style.getPropertyValue('--scale')")
    seen = page.evaluate(MEASURE)
    assert (seen["cut"], seen["height"]) == (0, 1080)
    assert seen["filled"] > 0.75


def test_heats_and_a_leaderboard_fit_a_small_projector_and_a_phone_follows_its_seat(visit, clock):
    heats = {"tables_at_once": 2, "reentry": {"attempts": 2}, "sales_minutes": 90}
    room = Evening(clock, 20, **heats, stages=[{"leaders": 5}, {}])
    for guest, name in enumerate(NAMES, start=19):
        User.objects.filter(name=f"Guest {guest}").update(name=name)
    room.order("start")
    screen = visit(f"/events/{room.event.slug}/screen/", viewport={"width": 1280, "height": 720})
    phone = visit(screen.locator(".signpost a").get_attribute("href"))
    phone.get_by_label("Find your seat").fill("guest 13")
    phone.keyboard.press("Enter")
    expect(phone.get_by_text("The session starts when a table is free")).to_be_visible()
    for match in room.open_matches():
        room.post(match)
    expect(phone.get_by_text("Please take your seat now")).to_be_visible()
    expect(screen.locator(".scores tbody tr")).to_have_count(11)
    seen = screen.evaluate(MEASURE)
    assert (seen["cut"], seen["height"]) == (0, 720)
    assert_accessible(screen)
