from datetime import timedelta

import pytest

from benchmarks import staging
from blackjack.proofs.verifying import verify
from bracket.models import Winners
from bracket.rounds import chances, draws, proofs, whereabouts
from tests.support.people import make_user
from tests.tournaments.spectating.support import staged, text_of
from tournaments.running import lifecycle
from tournaments.running.orders import giving
from tournaments.views.spectating import draw_display

pytestmark = pytest.mark.django_db


def first_draw(event):
    draw = event.bracket.draws.earliest("pk")
    return draw, f"/events/{event.slug}/draws/{draw.pk}/"


def test_B7_before_the_draw_its_page_lists_tickets_chances_and_the_hash(client, clock):
    draw, path = first_draw(staged(clock, 40, 3))
    response = client.get(path)
    holdings = response.context["holders"]()[1]
    assert {(one.tickets, one.chance) for one in holdings} == {
        (3, "12.40%"),
        (2, "8.37%"),
        (1, "4.23%"),
    }
    assert [n for one in holdings for n in range(one.first, one.last + 1)] == list(range(1, 49))
    assert draw.commitment in response.content.decode()


def test_no_chance_is_given_while_holders_are_still_to_come(client, clock):
    _, path = first_draw(staged(clock, 40, 2))
    assert "0 tickets so far" in text_of(client, path)


def test_a_holder_mixes_in_a_value_until_the_draw_is_held(client, clock):
    event = staged(clock, 40, 3)
    draw, path = first_draw(event)
    entrant = event.bracket.entrants.get(number=draws.holders(draw)[0].id)
    client.force_login(make_user())
    assert "Mix it in" not in text_of(client, path)
    client.force_login(entrant.user)
    assert "Mix it in" in text_of(client, path)
    posted = client.post(f"/events/{event.slug}/value/", {"value": "<dice>", "next": path})
    assert posted.url == path
    assert 'data-seen-value="&lt;dice&gt;"' in text_of(client, path)
    staging.step(event, clock)
    assert "Mix it in" not in text_of(client, path)
    clock.advance(6)
    assert client.get(f"{path}proof.json").json()["players"][0]["value"] == "<dice>"


def test_X5_no_page_tells_a_ticket_before_its_time(client, clock):
    event = staged(clock, 40, 4)
    draw, path = first_draw(event)
    root = f"/events/{event.slug}/"
    others = ["bracket/", "embed/", "screen/", "standings/", "standings.csv"]
    paths = [path, f"{path}check/", f"{path}proof.json", *(root + other for other in others)]
    real, stored = draw.winners.rows, Winners.objects.filter(draw=draw)
    losers = [[99, one.id] for one in draws.holders(draw) if one.id not in {row[1] for row in real}]
    for shown, seconds in [(0, 2.9), (1, 3)]:
        clock.advance(seconds)
        pages = [client.get(one).content for one in paths]
        stored.update(rows=real[:shown] + losers[: 2 - shown])
        assert [client.get(one).content for one in paths] == pages
        stored.update(rows=real)
        assert sum(bool(slot.ticket) for slot in client.get(path).context["slots"]) == shown
    clock.advance(0.1)
    slots = client.get(path).context["slots"]
    names = dict(event.bracket.entrants.values_list("number", "user__name"))
    assert [(one.ticket, one.user.name) for one in slots] == [(n, names[one]) for n, one in real]


def test_no_ticket_comes_up_while_the_event_is_paused(client, clock):
    event, director = staged(clock, 40, 4), make_user("Director")
    draw, path = first_draw(event)
    last = event.bracket.entrants.get(number=draws.winners(draw)[1].id)

    def told():
        by_api = client.get(f"/api/v1/tournaments/{event.slug}/draws/").json()["results"][0]
        shown = client.get(path).context["display"].shown
        assert len(by_api["winners"]) == shown
        return shown, whereabouts.locate(last).state

    for seconds_played, shown in [(1, 0), (3, 1)]:
        clock.advance(seconds_played)
        giving.give("pause", event.pk, director, {})
        clock.advance(600)
        assert told() == (shown, "hoping")
        page = text_of(client, path) + text_of(client, f"/events/{event.slug}/screen/")
        assert "The draw is paused" in page
        assert not any(word in page for word in (' spinning"', draw.seed))
        giving.give("resume", event.pk, director, {})
    clock.advance(1.9)
    assert told() == (1, "hoping")
    clock.advance(0.1)
    assert told() == (2, "waiting")
    draw.refresh_from_db()
    assert draw.held_at + timedelta(seconds=1206) == clock.now
    for seconds, seated in [(4.9, False), (0.1, True)]:
        clock.advance(seconds)
        lifecycle.advance(event.pk)
        assert event.bracket.rounds.get(number=2).is_seated == seated


def test_a_paused_draw_is_told_to_its_end_if_the_event_is_called_off(clock):
    event, director = staged(clock, 40, 4), make_user("Director")
    giving.give("pause", event.pk, director, {})
    giving.give("cancel", event.pk, director, {"reason": "Fire"})
    clock.advance(6)
    assert proofs.draw_is_over(first_draw(event)[0])


def test_a_large_draw_is_paged_and_its_chances_are_about(client, clock, monkeypatch):
    monkeypatch.setattr(draw_display, "TICKETS_A_PAGE", 4)
    monkeypatch.setattr(chances, "MOST_EXACT_STATES", 10)
    draw, path = first_draw(staged(clock, 200, 4))
    clock.advance(5 * draw.seconds_per_ticket)
    context = client.get(path).context
    assert [(one.order, bool(one.ticket)) for one in context["slots"]] == [
        (5, True),
        (6, False),
        (7, False),
        (8, False),
    ]
    assert [one.order for one in client.get(path, {"seats": 3}).context["slots"]] == [9, 10]
    assert len(context["holders"]()[1]) == 100
    assert all(one.chance.startswith("about ") for one in context["holders"]()[1])
    last = client.get(path, {"page": 2}).context["holders"]()[1][-1]
    assert last.last == 240
    assert last in client.get(path, {"q": last.user.name}).context["holders"]()[1]


def test_the_big_screen_goes_round_the_winners_of_a_large_draw(client, clock, monkeypatch):
    monkeypatch.setattr(draw_display, "TICKETS_A_PAGE", 2)
    event, seen = staged(clock, 10, 4), []
    clock.advance(9)
    for _ in range(2):
        context = client.get(f"/events/{event.slug}/screen/").context
        seen += [slot.order for slot in context["slots"] if slot.ticket]
        clock.now = context["changes_at"]
    assert sorted(seen) == [1, 2, 3]


def test_a_voided_draw_stays_public_with_its_reason_and_proof(client, clock):
    event = staged(clock, 40, 4)
    draw, path = first_draw(event)
    again = draws.void(draw, "Table 3 was miscounted.")
    assert "Table 3 was miscounted." in text_of(client, path)
    findings = verify(client.get(f"{path}proof.json").json())
    assert findings[-1] == ("note", True, "the director voided this draw")
    links = client.get(f"/events/{event.slug}/bracket/").context["board"]().columns[1].draws
    assert [(one.id, one.state) for one in links] == [(draw.pk, "void"), (again.pk, "coming")]


def test_a_draw_is_found_only_under_its_own_event(client, clock):
    draw, _ = first_draw(staged(clock, 10, 1))
    other = staged(clock, 10, 1, name="Another")
    for number in (draw.pk, 10**30):
        assert client.get(f"/events/{other.slug}/draws/{number}/").status_code == 404
