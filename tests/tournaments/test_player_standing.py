"""Every page tells the same story about a player."""

import pytest
from django.test import Client
from django.utils.html import strip_tags

from accounts import standing as accounts_standing
from benchmarks import staging
from bracket.in_person.scoring import SeatScore
from bracket.models import Berth
from bracket.rounds import leaving
from tables.models import Table
from tests.support.desk import (
    by_seat,
    desk_url,
    end_break,
    match_of,
    member,
    play_round,
    room_event,
)
from tests.support.people import make_user
from tests.tournaments.spectating.support import staged
from tournaments.running import scorekeeping
from tournaments.running.orders import giving

pytestmark = pytest.mark.django_db

REASON = "Used a <phone> at the table"
SHOWN_REASON = "Used a &lt;phone&gt; at the table"
PUBLIC_PAGES = ("", "bracket/", "embed/", "screen/", "standings/", "standings.csv")


@pytest.fixture
def director(clock):
    return member("Director")


def get(path, user=None):
    client = Client()
    if user:
        client.force_login(user)
    response = client.get(path)
    assert response.status_code == 200, path
    return response


def words(path, user=None):
    return " ".join(strip_tags(get(path, user).text).split())


def page(event, name=""):
    return event.get_absolute_url() + name


def api(event, name, user=None):
    return get(f"/api/v1/tournaments/{event.slug}/{name}", user).json()


def order(name, event, director, user=None, reason=REASON):
    entry = user and event.entries.get(user=user).pk
    giving.give(name, event.pk, director, {"reason": reason}, entry_id=entry)
    event.refresh_from_db()


def rows(event, user=None):
    columns = get(page(event, "bracket/")).context["board"]().columns
    found = [row for column in columns for card in column.cards for row in card.rows]
    return [row for row in found if user is None or row.name == user.name]


def publicly(event, user):
    """Their last row on the bracket, their note in the standings, and their standing by the API."""
    lines = get(page(event, "standings/")).context["lines"]
    answers = api(event, "standings/?page_size=200")["results"]
    return (
        rows(event, user)[-1].out,
        next(line.note for line in lines if line.user_id == user.pk),
        next(one["standing"] for one in answers if one["player"]["id"] == user.pk),
    )


def test_a_winner_disqualified_while_waiting_no_longer_goes_on(clock, director):
    ada = make_user("Ada")
    event = staged(clock, 40, 5, [ada])  # She won her table, and the wildcard games are on.
    assert (rows(event, ada)[0].goes, publicly(event, ada)) == ("on", ("", "goes on", "goes_on"))
    order("disqualify", event, director, ada)

    assert publicly(event, ada) == ("disqualified",) * 3
    assert rows(event, ada)[0].goes == ""
    seats = [seat for table in api(event, "bracket/")["results"] for seat in table["seats"]]
    assert [one["standing"] for one in seats if one["player"]["id"] == ada.pk] == ["disqualified"]
    assert "Ada (disqualified)" in words(page(event, "bracket/?q=ada"))


def test_only_the_player_and_staff_learn_the_reason(clock, director):
    ada, bo = make_user("Ada"), make_user("Bo")
    event = staged(clock, 10, 2, [ada, bo])
    order("disqualify", event, director, ada)
    assert Table.objects.get(seats__user=ada).seats.get(user=ada).reason == REASON
    for _ in ("while it is played", "afterwards"):
        for path in (page(event), page(event, "bracket/"), "/my/"):
            assert f"The director disqualified you: “{SHOWN_REASON}”" in words(path, ada)
        own = api(event, "entry/", ada)
        assert (own["standing"], own["disqualified_for"]) == ("disqualified", REASON)
        assert f"Disqualified Reason: {SHOWN_REASON}" in words(desk_url("players", event), director)
        public = [page(event, name) for name in PUBLIC_PAGES[1:]]
        public += [f"/api/v1/tournaments/{event.slug}/{name}/" for name in ("bracket", "standings")]
        for path in (*public, f"/players/{ada.pk}/"):
            assert "Used a" not in get(path, bo).text
        while not event.has_ended:
            staging.step(event, clock)
    assert "Used a" not in get(page(event), bo).text
    assert "Disqualified" in words(f"/players/{ada.pk}/")
    accounts_standing.close(ada)
    assert event.bracket.entrants.get(user=ada).disqualified_for == ""


def test_the_big_screen_marks_somebody_disqualified_at_a_paused_table(clock, director):
    ada = make_user("Ada")
    event = staged(clock, 10, 2, [ada])
    order("pause", event, director)
    order("disqualify", event, director, ada)
    assert "Ada disqualified" in words(page(event, "screen/"))


def test_somebody_who_gave_up_is_not_told_that_the_director_did_it(clock):
    ada = make_user("Ada")
    event = staged(clock, 10, 2, [ada])
    table = Table.objects.get(seats__user=ada)
    for number, seat in enumerate(table.seats.order_by("entrant"), start=1):
        table.seats.filter(pk=seat.pk).update(number=number)
    seats = [{"chips": 500, "out": out} for out in ("disqualified", None, None, None, None)]
    summary = {"hand": 3, "hands": 25, "tiebreak": [], "seats": seats}
    Table.objects.filter(pk=table.pk).update(status="playing", summary=summary)
    table.seats.filter(user=ada).update(out="disqualified")
    while True:
        assert publicly(event, ada) == ("gave up", "gave up", "gave_up")
        for path in (page(event), "/my/"):
            assert "You gave up your seat." in (told := words(path, ada))
            assert "disqualified" not in told
        if event.has_ended:
            break
        staging.step(event, clock)


def test_a_winner_who_withdraws_no_longer_goes_on(clock):
    ada = make_user("Ada")
    event = staged(clock, 10, 3, [ada])
    leaving.withdraw(event.bracket.entrants.get(user=ada))
    while not event.has_ended:
        assert publicly(event, ada) == ("withdrew",) * 3
        staging.step(event, clock)
    assert "You left the event." in words(page(event), ada)


def test_a_drawn_player_who_is_disqualified_is_marked_in_the_draw(clock, director):
    event = staged(clock, 40, 4)
    clock.advance(6)
    draw = event.bracket.draws.earliest("pk")
    lucky = get(page(event, f"draws/{draw.pk}/")).context["slots"][0].user
    assert publicly(event, lucky) == ("", "goes on", "wildcard_game")
    order("disqualify", event, director, lucky)
    for name in ("screen/", f"draws/{draw.pk}/"):
        assert f"{lucky.name} bot disqualified" in words(page(event, name))
    told = words(page(event, f"draws/{draw.pk}/"), lucky)
    assert "The director disqualified you" in told
    assert "and play in" not in told


def test_the_desk_and_its_sheets_say_how_each_player_left(clock, director):
    event = room_event(director, 10)
    match = match_of(event, 1)
    names = {one.seat: one.entrant.user for one in match.berths.all()}
    order("disqualify", event, director, names[3])
    lines = [
        *by_seat(match)[:3],
        SeatScore(4, 0, "no_show"),
        SeatScore(5, 0, "broke", left_after=4),
    ]
    scorekeeping.enter(event.pk, match.pk, match.version, lines, director, after_hand=5)
    labels = {3: "disqualified", 4: "no-show", 5: "broke"}
    sheets = [desk_url(f"print_{name}", event) for name in ("names", "tables", "cards", "counts")]
    for path in (desk_url("scores", event), desk_url("score", event, match.pk), *sheets):
        text = words(path, director)
        assert [f"{names[seat]} ({label})" in text for seat, label in labels.items()] == [True] * 3
    players = words(desk_url("players", event), director)
    for seat, label in labels.items():
        assert f"{names[seat]} {label.capitalize()}" in players
        assert publicly(event, names[seat])[:2] == (label, label)
    assert f"{names[1]} Playing" in players


def two_draws(clock):
    """A series whose preliminaries feed the wildcard games' draw, and then the next round's."""
    event = staged(clock, 30, 3)
    first, second = event.bracket.draws.all()[:2]
    assert (first.round.number, second.round.number) == (2, 3)
    return event, first, second


def test_tickets_show_only_while_they_are_held(clock):
    event, first, second = two_draws(clock)

    def holding():
        return {row.name: row.tickets for row in rows(event) if row.tickets}

    def in_the_draw(draw):
        listed = get(page(event, f"draws/{draw.pk}/")).context["holders"]()[1]
        return {one.user.name: one.tickets for one in listed}

    before = holding()
    assert before == in_the_draw(first)
    assert len(before) == 18
    staging.step(event, clock)
    assert holding() == before == in_the_draw(second)  # No ticket has come up, so nothing is told.
    clock.advance(first.seats * 3)
    drawn = [slot.user for slot in get(page(event, f"draws/{first.pk}/")).context["slots"]]
    spent = {user.name for user in drawn}
    assert (
        holding() == {name: before[name] for name in before.keys() - spent} == in_the_draw(second)
    )
    assert "You held" in words(page(event, f"draws/{first.pk}/"), drawn[0])
    staging.step(event, clock)
    assert holding() == in_the_draw(second)
    assert not spent & holding().keys()
    while not event.bracket.rounds.get(number=3).is_seated:
        staging.step(event, clock)
    assert holding() == {}


def test_before_a_draw_the_big_screen_shows_the_holders_of_both_rounds(clock):
    event, _, second = two_draws(clock)
    for _ in range(3):
        staging.step(event, clock)
    shown, rounds = {}, set()
    for _ in range(2):
        screen = get(page(event, "screen/")).context
        rounds.add(screen["column"]["number"])
        shown |= {r.name: r.tickets for card in screen["cards"] for r in card.rows if r.tickets}
        clock.advance(12)
    listed = get(page(event, f"draws/{second.pk}/")).context["holders"]()[1]
    assert (rounds, shown) == ({1, 2}, {one.user.name: one.tickets for one in listed})


def test_a_voided_draw_is_explained_and_its_holders_are_not_out_yet(clock, director):
    event = room_event(director, 20, format="series")
    play_round(event, clock, director)
    match = match_of(event, 1)
    sheet = (match.pk, match.version, by_seat(match, 1, 2, 5, 4, 3), director)
    agreed = scorekeeping.preview_correction(event, *sheet)
    scorekeeping.correct(event.pk, *sheet, reason="Seat 5 was miscounted", agreed=agreed)
    for name in ("", "bracket/", "embed/", "screen/", "standings/"):
        text = words(page(event, name))
        assert "was voided, and a new one replaces it" in text
        assert "The director’s reason: Seat 5 was miscounted" in text
    holder = Berth.objects.get(match=match, seat=5).entrant.user
    assert "You hold 3 tickets in the Second Chance draw" in words(page(event), holder)
    assert not event.entries.exclude(place=None).exists()

    end_break(event, clock)
    assert "was voided" not in words(page(event, "screen/"))


@pytest.mark.parametrize("begun", [False, True])
def test_a_cancelled_event_shows_no_pool_open_place_or_check_in(clock, director, begun):
    event = room_event(director, 20, format="series", start=begun)
    assert "Prize pool" in words(page(event, "bracket/"))
    order("cancel", event, director, reason="The hall flooded")
    for name in PUBLIC_PAGES:
        text = words(page(event, name)).replace("Open on Cutcard", "")
        assert not [gone for gone in ("Prize pool", "Open", "playing", "Goes on.") if gone in text]
    staff_pages = [desk_url(name, event) for name in ("control", "players", "plan")]
    for path in (*staff_pages, "/admin/tournaments/entry/"):
        text = words(path, director).lower()
        assert "checked in" not in text
        assert "prize pool" not in text
    assert {one["standing"] for one in api(event, "standings/")["results"]} <= {"cancelled"}


def test_somebody_who_never_checked_in_is_told_so(clock, director):
    event = room_event(director, 6, start=False)
    late = event.entries.first()
    late.entrant.checked_in = False
    late.entrant.save()
    order("start", event, director)
    assert "You were not checked in at the start" in words(page(event), late.user)
    assert f"{late.user} not checked in" in words(page(event, "standings/"))
