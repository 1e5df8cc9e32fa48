import hashlib
import hmac
import json
from random import Random

import pytest
from playwright.sync_api import expect

from bracket.models import Entrant, Lot
from bracket.rounds import proofs
from tables import sweep
from tests.blackjack.proving import (
    cards_proof,
    draw_proof,
    lot_proof,
    seating_proof,
    table_proof,
    tampered,
)
from tests.support.browser import DESKTOP, PHONE, assert_accessible, assert_fits
from tests.support.evenings import Evening
from tests.support.people import make_user
from tests.support.tables import get_ready, make_table

pytestmark = pytest.mark.browser

FIRST_FAILURES = """async (texts) => {
  const { readProof } = await import('/static/js/check/reading.js');
  const { check } = await import('/static/js/check/steps.js');
  const failed = (step) => step.state === 'fails';
  return texts.map((text) => check(readProof(text)).find(failed)?.title ?? null);
}"""
DIGESTS = """async (messages) => {
  const { hmac, sha256, toHex } = await import('/static/js/check/sha256.js');
  return messages.map((bytes) => Uint8Array.from(bytes)).map((bytes) =>
    [toHex(sha256(bytes)), toHex(hmac(bytes.slice(0, 32), bytes))]);
}"""
TITLES = {
    "seed": "The seed matches its hash",
    "key": "The players’ values are mixed in",
    "seats": "The seats and the button",
    "button": "The seats and the button",
    "cards": "Every card",
    "tickets": "The tickets",
    "tables": "The tables",
    "steps": "Every seat card",
    "order": "The order",
    "chosen": "Who was chosen",
}


def choose(page, content):
    text = content if isinstance(content, str) else json.dumps(content)
    file = {"name": "proof.json", "mimeType": "application/json", "buffer": text.encode()}
    page.get_by_label("Proof file").set_input_files(file)
    return page.locator("#verdict")


def test_the_browser_agrees_with_the_command_on_honest_and_changed_proofs(visit):
    page = visit("/check/")
    messages = [Random(size).randbytes(size) for size in [*range(130), 5000]]
    assert page.evaluate(DIGESTS, [list(one) for one in messages]) == [
        [hashlib.sha256(one).hexdigest(), hmac.digest(one[:32], one, "sha256").hex()]
        for one in messages
    ]
    makers = [table_proof, draw_proof, seating_proof, cards_proof]
    cases = [(make(number), None) for make in makers for number in range(30)]
    cases += [(proof, TITLES[step]) for make in makers for proof, step in tampered(make(3))]
    cases += [(lot_proof(number), None) for number in range(30)]
    titles = TITLES | {"key": "The players and their ranks"}
    cases += [(proof, titles[step]) for proof, step in tampered(lot_proof(3))]
    cases += [(seating_proof(number, grouped=12), None) for number in range(9)]
    cases.append((draw_proof(1, most_tickets=1_100), None))
    cases.append((table_proof(3) | {"given_cards": 0}, "Cards that are given, and not drawn"))
    found = page.evaluate(FIRST_FAILURES, [json.dumps(proof) for proof, _ in cases])
    assert found == [title for _, title in cases]


def test_a_visitor_checks_files_and_is_told_what_is_wrong(visit):
    page, proof = visit("/check/", viewport=PHONE, color_scheme="dark"), table_proof(3)
    proof["players"][0]["name"] = "<b>Zoë</b>" + "Ｗ" * 30
    expect(choose(page, proof)).to_contain_text("The proof holds")
    expect(page.locator("main b")).to_have_count(0)
    changed = next(one for one, step in tampered(proof) if step == "cards")
    expect(choose(page, changed)).to_contain_text("The first step that fails: Every card.")
    expect(page.locator(".wrong")).to_have_count(1)
    page.locator("summary").click()
    assert_fits(page)
    assert_accessible(page)

    corrected = seating_proof(1)
    corrected |= {"removed": [corrected["tables"][0].pop()], "added": [{"id": 99, "table": 1}]}
    huge = [{"id": 1, "value": "", "tickets": 10**12}]
    for content, verdict in [
        (corrected, "The director corrected this seating"),
        (draw_proof(1) | {"void_reason": "Miscounted"}, "The director voided this draw"),
        ("{", "it is not JSON"),
        (None, "proof: must be a JSON object"),
        (draw_proof(1) | {"players": huge}, "players: may hold 2000000 tickets"),
    ]:
        expect(choose(page, content)).to_contain_text(verdict)
    expect(page.locator(".step")).to_have_count(0)


def test_a_player_checks_their_table_on_plain_http(clock, visit, site):
    user = make_user()
    table = make_table([user], 2, "series", hands=2)
    get_ready(table, user, "my own dice")
    while not table.finished_at:
        clock.advance(90)
        sweep.sweep()
        table.refresh_from_db()

    # The browser takes this name for an insecure origin; every request is answered from the site.
    page, elsewhere = visit("/check/", viewport=DESKTOP), "http://cutcard.invalid"
    page.route(
        f"{elsewhere}/**",
        lambda route: route.fulfill(
            response=route.fetch(url=route.request.url.replace(elsewhere, site))
        ),
    )
    page.goto(f"{elsewhere}/tables/{table.code}/check/")
    assert page.evaluate("crypto.subtle") is None
    expect(page.locator("#verdict strong")).to_have_text("The proof holds")
    expect(page.get_by_text("no earlier record")).to_be_visible()
    assert_accessible(page)

    for value, verdict in [
        ("my own dice", "same result"),
        ("lost", "your value is not in the proof"),
    ]:
        seen = [f"cutcard:seen:{table.commitment}", json.dumps({"value": value})]
        page.evaluate("([key, value]) => localStorage.setItem(key, value)", seen)
        page.reload()
        expect(page.locator("#verdict")).to_contain_text(verdict)
        expect(page.locator(".step", has_text="saw that hash beforehand")).to_contain_text(value)

    # Another table's proof holds in itself, but is not the one whose hash was published.
    page.route("**/proof.json", lambda route: route.fulfill(json=table_proof(2)))
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("fails: The seed matches its hash")
    # Chromium reports that it ignores this header on an insecure origin.
    page.errors[:] = [one for one in page.errors if "Cross-Origin-Opener-Policy" not in one]


def test_e8_a_visitor_checks_seat_cards_and_a_lot_and_then_forged_ones(visit, clock):
    sessions = [{"minutes": 0}, {"minutes": 60}]
    room = Evening(clock, 8, sessions=sessions, tables_at_once=2, stages=[{"leaders": 3}, {}])
    Entrant.objects.filter(pk=room.entry(8).entrant_id).update(fixed_seat=1)
    room.order("start")
    root = f"/events/{room.event.slug}/"
    page = visit(f"{root}rounds/1/check/", viewport=PHONE)
    page.get_by_role("link", name="Session 1").click()
    expect(page.locator("#verdict")).to_contain_text("The proof holds")
    expect(page.locator(".step.holds", has_text="Every seat card")).to_contain_text("Guest 8")
    assert_fits(page)
    assert_accessible(page)

    room.order("end-sales")
    room.play_tables({1: 900, 2: 800, 3: 700, 4: 700})
    room.post(room.open_matches()[0], out=dict.fromkeys((3, 4), "no_show"))
    lot = Lot.objects.get(label="leaders")
    page.goto(f"{root}lots/{lot.pk}/check/")
    expect(page.locator("#verdict")).to_contain_text("The proof holds")
    expect(page.locator(".step.holds", has_text="Who was chosen")).to_contain_text("Guest 2")

    page.goto("/check/")
    forged = proofs.lot_proof(lot)
    forged["chosen"][2] = forged["order"][3]
    expect(choose(page, forged)).to_contain_text("The first step that fails: Who was chosen.")
    cards = proofs.seating_proof(room.session(1))
    late = {"id": 99, "table": 1, "seat": 6, "name": "<b>Zoë</b>", "why": "late"}
    cards["added"].append(late)
    expect(choose(page, cards)).to_contain_text("not given by lot")
    expect(page.get_by_role("row", name="<b>Zoë</b>")).to_contain_text("Took an empty seat")
    cards["steps"][0]["seat"] += 1
    expect(choose(page, cards)).to_contain_text("The first step that fails: Every seat card.")
    cards["steps"] = [cards["steps"][0] | {"tables": 100_000}] * 100
    expect(choose(page, cards)).to_contain_text("steps: times the seats in the hat")
