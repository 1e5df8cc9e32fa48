import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, assert_accessible, assert_fits
from tests.support.events import enter_bots, make_event
from tests.tournaments.spectating.support import odd_people, staged

pytestmark = pytest.mark.browser

# The furthest that either end of any line lies from the edge of a row of its own player.
WORST_MISS = """() => Math.max(...[...document.querySelectorAll('.lines path')].flatMap((path) => {
  const origin = path.ownerSVGElement.getBoundingClientRect();
  const rows = document.querySelectorAll(`.berth[data-entrant="${path.dataset.entrant}"]`);
  return [[0, 'right'], [path.getTotalLength(), 'left']].map(([length, side]) => {
    const { x, y } = path.getPointAtLength(length);
    return Math.min(...[...rows].map((row) => row.getBoundingClientRect()).map((box) =>
      Math.hypot(origin.left + x - box[side], origin.top + y - box.top - box.height / 2)));
  });
}))"""


def test_a_series_of_40_is_followed_through_the_draw_to_the_final_without_a_reload(clock, visit):
    event = make_event(format="series", rules={"hands": 2})
    enter_bots(event, 40)

    def skip_the_wait():
        event.refresh_from_db()
        clock.now = event.due_at

    bracket = visit(f"/events/{event.slug}/bracket/")
    bracket.evaluate("window.neverReloaded = true")
    headline = bracket.locator(".banner-title")
    expect(bracket.locator(".match.planned")).to_have_count(13)
    clock.now = event.starts_at
    expect(headline).to_contain_text("Second Chance draw in")
    expect(bracket.locator("#round-1 .match.finished")).to_have_count(8)
    expect(bracket.locator("#round-1 .stub")).to_have_count(24)

    draw = bracket.context.new_page()
    draw.on("pageerror", lambda error: bracket.errors.append(str(error)))
    draw.goto(bracket.locator("#round-2 .draw-link").get_attribute("href"))
    expect(draw.locator(".holders tbody tr")).to_have_count(24)
    skip_the_wait()
    expect(draw.locator(".slot.spinning")).to_have_count(1)
    for tickets in (1, 2):
        expect(draw.locator(".slot.won")).to_have_count(tickets - 1)
        clock.advance(3)
        expect(draw.locator(".slot.won")).to_have_count(tickets)
    winners = draw.locator(".slot.won .name").all_inner_texts()
    numbers = [text.split()[-1] for text in draw.locator(".slot-ticket").all_text_contents()]
    draw.get_by_role("link", name="Check this draw").click()
    expect(draw.locator("#verdict strong")).to_have_text("The proof holds")
    expect(draw.get_by_text("This browser saw that hash beforehand")).to_be_visible()
    expect(draw.locator(".drawn-ticket")).to_have_text(numbers)
    draw.close()

    for coming in ["Semi-final starts in", "Second Chance draw in"]:
        skip_the_wait()
        expect(headline).to_contain_text(coming)
    drawn = bracket.locator("#round-2 .berth:has(.mark.drawn) .name").all_inner_texts()
    assert sorted(drawn) == sorted(winners)
    skip_the_wait()
    expect(bracket.locator("#round-4 .draw-link")).to_contain_text("live now")
    skip_the_wait()
    expect(headline).to_have_text("Final result")

    champion = event.entries.get(place=1).user.name
    expect(bracket.locator(".podium .place-1 .name")).to_have_text(champion)
    expect(bracket.locator(".final .goes-on .name")).to_have_text(champion)
    expect(bracket.locator(".lines path")).to_have_count(25)
    expect(bracket.locator(".lines path.drawn")).to_have_count(3)
    assert bracket.evaluate(WORST_MISS) < 2
    bracket.locator(".final .goes-on a").click()
    expect(bracket.locator(".path")).to_contain_text("finished 1st")
    stops = bracket.locator(".path li").count()
    expect(bracket.locator(".followed .name")).to_have_text([champion] * stops)
    expect(bracket.locator(".lines .lit")).to_have_count(stops - 1)
    assert bracket.evaluate("window.neverReloaded")


@pytest.mark.parametrize(
    ("viewport", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")], ids=["phone", "desktop"]
)
def test_every_page_fits_and_is_accessible_with_odd_names(clock, visit, viewport, scheme):
    people = odd_people()
    event = staged(clock, 10, 5 if viewport is PHONE else None, people, name="Ｍ" * 60)
    draw = f"draws/{event.bracket.draws.earliest('pk').pk}/"
    page = visit(f"/events/{event.slug}/bracket/?player=2", viewport=viewport, color_scheme=scheme)
    expect(page.locator(".berth", has_text="<b>Zoë</b>").first).to_be_attached()
    assert page.evaluate(
        "[...document.querySelectorAll('.berth')].every((li) => li.scrollWidth <= li.clientWidth)"
    )
    for path in [None, "standings/", "screen/", "embed/", draw]:
        if path:
            page.goto(f"/events/{event.slug}/{path}")
        expect(page.locator("main b")).to_have_count(0)
        assert_fits(page)
        assert_accessible(page)


def test_on_a_phone_a_large_round_is_paged_searched_and_its_draw_replayed(clock, visit):
    event = staged(clock, 70, 5)
    page = visit(f"/events/{event.slug}/bracket/", viewport=PHONE)
    assert page.locator("#round-2").bounding_box()["x"] == pytest.approx(36, abs=20)
    page.get_by_role("navigation", name="Rounds").get_by_text("Preliminary").click()
    expect(page.locator(".round-links .in-view")).to_have_text("Preliminary")
    page.get_by_role("link", name="Later tables").click()
    expect(page.locator("#round-1 h3")).to_contain_text(["Table 13", "Table 14"])
    page.go_back()
    expect(page.locator("#round-1 h3")).to_have_count(12)

    far = event.bracket.rounds.first().berths.filter(match__number=14).first().entrant.user.name
    page.get_by_label("Find a player").fill(far)
    page.keyboard.press("Enter")
    expect(page.locator("#table-1-14 .followed .name")).to_have_text(far)

    page.goto(page.locator("#round-2 .draw-link").get_attribute("href"))
    tickets = page.locator(".slot.won .slot-ticket").all_text_contents()
    page.locator(".slots").evaluate("(slots) => { slots.dataset.seconds = 0.5; }")
    seen = page.evaluate("""() => {
      document.querySelector('[data-replay]').click();
      const results = [...document.querySelectorAll('.slot-name, .spoiler')];
      return results.some((one) => one.checkVisibility());
    }""")
    assert not seen
    expect(page.locator(".slot.won .slot-ticket")).to_have_text(tickets)
    expect(page.locator("#draw")).not_to_have_class(re.compile("replaying"))


def test_the_pasted_code_shows_a_private_bracket_live_without_cookies(clock, visit):
    event = staged(clock, 10, 3, private=True)
    page = visit(f"/events/{event.slug}/bracket/?invite={event.invitation}")
    page.get_by_text("Put this bracket on your own site").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#copied")).not_to_be_empty()
    code = page.get_by_label("Code to paste").input_value()
    page.goto("/check/")
    page.context.clear_cookies()
    page.set_content(code)
    frame = page.frame_locator("iframe")
    frame.get_by_role("link", name="Bot 1 bot").click()
    expect(frame.locator(".followed .name")).to_have_text("Bot 1")
    clock.now = event.due_at
    expect(frame.locator("#round-2 .draw-link")).to_contain_text("live now")
