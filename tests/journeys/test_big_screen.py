import pytest

from bracket.models import Berth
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
