import json
from datetime import timedelta

import pytest
from django.urls import reverse

from accounts import standing
from accounts.models import User
from blackjack.proofs.verifying import verify
from core.errors import NotAllowedError
from tests.support.counting import statements
from tests.support.desk import hidden_fields, member
from tests.support.events import audit_problems
from tests.support.forms import resend
from tests.support.people import make_user
from tests.support.qualifiers import correct_night, make_final, make_night, play_night, sweep
from tournaments.entries import entering
from tournaments.events import editing, files, terms
from tournaments.members import merging, previews
from tournaments.models import Event, Season
from tournaments.running.orders import giving
from tournaments.seasons import finals, scoring, table
from tournaments.seasons.scoring import Scoring
from wallet import ledger


@pytest.fixture
def people(db):
    return [make_user(name) for name in ("Ada", "Bob", "Cy", "=Dee")]


@pytest.fixture
def season(db):
    return Season.objects.create(name="League", slug="league", points="10, 6, 3, 1")


def change(season, **settings):
    Season.objects.filter(pk=season.pk).update(**settings)
    season.refresh_from_db()


@pytest.fixture
def night(director, season):
    return lambda *order, **more: play_night(make_night(director, season=season, **more), *order)


def standings(season):
    return [(row.rank, row.user_id, float(row.points)) for row in table.rows(season)]


def in_final(final):
    return sorted(terms.entered(final).values_list("user__name", flat=True))


@pytest.mark.parametrize(
    ("terms_", "place", "field", "sharing", "hundredths"),
    [
        (Scoring("10, 7.5"), 2, 9, 1, 750),
        (Scoring("10, 7.5", for_playing=1), 3, 9, 1, 100),
        (Scoring("10, 6, 4"), 2, 9, 3, 333),
        (Scoring(formula="Field − place + 1"), 2, 12, 2, 1050),
        (Scoring(formula="10 × sqrt(field / place)"), 2, 4, 1, 1414),
        (Scoring(formula="round(ln(field)) + max(0, 3 - place)"), 1, 20, 1, 500),
        (Scoring(formula="5 - place"), 9, 9, 1, 0),
        (Scoring(formula="1 / (field - 9)"), 1, 9, 1, 0),
    ],
)
def test_e17_points_for_a_place(terms_, place, field, sharing, hundredths):
    assert scoring.points(terms_, place, field, sharing) == hundredths


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("__import__('os')", "is not understood"),
        ("field.real", "is not understood"),
        ("9 ** 9 ** 9", "is not understood"),
        ("players - place", "“players” is not understood"),
        ("'a' * field", "is not understood"),
        ("10 +", "cannot be read"),
        ("(" * 199, "cannot be read"),
        ("sqrt(field, place)", "takes one number"),
        ("10 / (place - 1)", "no value for place 1 in a field of 2"),
        ("sqrt(1 - place)", "no value for place 2"),
        ("1e999 * field", "more than 1,000,000"),
        ("place", "more for place 2 in a field of 2"),
    ],
)
def test_a_bad_formula_is_refused_with_its_cause(formula, words):
    with pytest.raises(ValueError, match=words):
        scoring.check_formula(formula)


def test_e17_the_best_results_count_and_the_table_follows_corrections(season, people, night):
    ada, bob, cy, dee = people
    change(season, best=2)
    night(ada, bob, (cy, dee), stages=[{"leaders": 1}])
    night(bob, cy, ada)
    last = night(cy, bob, ada, dee)
    assert standings(season) == [(1, bob.pk, 16), (2, cy.pk, 16), (3, ada.pk, 13), (4, dee.pk, 3)]
    correct_night(last, ada, bob, cy, dee)
    assert standings(season) == [(1, ada.pk, 20), (2, bob.pk, 16), (3, cy.pk, 9), (4, dee.pk, 3)]
    entry = last.entries.get(user=ada)
    giving.give("disqualify", last.pk, last.director, {"reason": "Help"}, entry_id=entry.pk)
    assert standings(season) == [(1, bob.pk, 20), (2, ada.pk, 13), (3, cy.pk, 12), (4, dee.pk, 5)]


def test_e17_ending_a_season_seats_its_leaders_and_a_correction_moves_a_seat(
    client, director, season, people, night, letters
):
    (ada, bob, cy, dee), final = people, make_final(director)
    change(season, final=final, seats=2)
    played = night(*people, repeats_weekly=True)
    assert played.successor.season == season
    client.force_login(director)
    address = reverse("admin:tournaments_season_end", args=[season.pk])
    stale = client.get(address)
    assert "The house pays 90.00" in stale.text
    assert "leaves the season" in stale.text
    night(ada, cy, dee, bob)
    assert "has moved on" in (page := client.post(address, hidden_fields(stale))).text
    for words in ("League has ended", "has ended already"):
        assert words in client.post(address, hidden_fields(page), follow=True).text
    sweep()
    assert (in_final(final), Event.objects.get(previous=played).season) == (["Ada", "Cy"], None)
    assert "You finished 2nd in League" in letters()[cy.email, "You have won a seat in Final"]
    preview = correct_night(played, bob, ada, cy, dee, answer="take_back")
    assert "Bob wins a seat in Final from League." in preview.effect
    assert (in_final(final), ledger.balance(ledger.house_account())) == (["Ada", "Bob"], -80_00)
    change(season, seats=1)
    assert audit_problems() == ["Season league: its seats do not follow from its table"]
    change(season, seats=2)


def test_a_tie_for_the_last_seat_goes_to_a_lot_with_a_proof(
    client, director, season, people, night
):
    (ada, bob, *_), final = people, make_final(director)
    change(season, final=final, seats=1)
    night(ada, bob)
    night(bob, ada)
    assert [rank for rank, _, _ in standings(season)] == [1, 1]
    before = client.get("/seasons/league/lot/check/").text
    assert client.get("/seasons/league/lot/proof.json").status_code == 409
    assert season.seed not in before + client.get("/api/v1/seasons/league/").text
    finals.end(season.pk, director)
    sweep()
    proof = client.get("/seasons/league/lot/proof.json").json()
    verify(proof)
    assert proof["commitment"] in before
    assert [one["name"] for one in proof["players"] if one["id"] in proof["chosen"]] == in_final(
        final
    )


def test_a_season_cannot_end_before_its_final_is_published(director, season, clock):
    draft = editing.create(name="Final", format="cruise", starts_at=clock.now + timedelta(9))
    change(season, final=draft, seats=1)
    with pytest.raises(NotAllowedError, match="not published yet"):
        finals.end(season.pk, director)


def test_the_table_is_on_its_pages_in_its_csv_in_the_api_and_on_a_profile(
    client, director, season, people, night
):
    ada, bob, _, dee = people
    change(season, best=1, final=make_final(director, name="Hush", private=True), seats=1)
    event = night(*people)
    night(ada, dee, bob)
    for address in ("/", "/seasons/", event.get_absolute_url(), f"/players/{bob.pk}/"):
        assert 'href="/seasons/league/"' in client.get(address).text
    assert "<strong>2nd</strong> of 4 so far" in client.get(f"/players/{bob.pk}/").text
    for page in ("", "embed/", "screen/"):
        shown = client.get(f"/seasons/league/{page}")
        assert (
            shown.text.index(">Ada<") < shown.text.index("In the seats") < shown.text.index(">Bob<")
        )
        assert "hush" not in shown.text.lower()
        assert ("X-Frame-Options" in shown) == (page != "embed/")
    assert ">Ada<" not in client.get("/seasons/league/?q=bo").text
    assert client.get("/seasons/league/table.csv").text.splitlines()[1:] == [
        "1,Ada,no,10,2,1,2,leading,10,10",
        "2,Bob,no,6,2,1,0,,6,3",
        "3,'=Dee,no,6,2,1,0,,1,6",
        "4,Cy,no,3,1,1,0,,3,",
    ]
    [listed] = client.get("/api/v1/seasons/").json()["results"]
    assert (listed["points"], listed["final"]) == ([10, 6, 3, 1], None)
    line = client.get("/api/v1/seasons/league/table/").json()["results"][1]
    assert (line["rank"], line["player"]["name"], line["points"]) == (2, "Bob", 6)
    assert [(one["place"], one["counts"]) for one in line["results"]] == [(2, True), (3, False)]


def test_the_table_takes_no_more_queries_as_the_season_grows(client, season, people, night):
    night(*people[:2])
    few = len(statements(lambda: client.get("/seasons/league/")))
    night(*people)
    assert len(statements(lambda: client.get("/seasons/league/"))) == few


def test_a_director_sets_a_season_up_and_adds_an_event_that_was_played(client, director, people):
    client.force_login(director)
    page = client.get(reverse("admin:tournaments_season_add"))
    for typed, words in (
        ({"name": "Spring", "slug": "spring"}, "Give either points by place or a formula"),
        ({"points": "1,000, 500"}, "Write 1000, not 1,000"),
        ({"points": "", "formula": "field - plaec"}, "“plaec” is not understood"),
        ({"formula": "field - place + 1", "seats": 2}, "Choose the event that the seats are in"),
    ):
        assert words in (page := resend(client, page, **typed)).text
    assert "Points as saved" in client.get(resend(client, page, seats=0).url).text
    event = play_night(make_night(director), *people)
    settings = client.get(reverse("admin:tournaments_event_change", args=[event.pk]))
    assert resend(client, settings, season="spring").status_code == 302
    assert [points for _, _, points in standings(Season.objects.get())] == [4, 3, 2, 1]
    assert "season: none → Spring" in event.acts.first().detail


def test_a_director_who_plays_in_a_season_cannot_change_or_end_it(client, season, people, night):
    player = member("Director", "Playing Director")
    night(player, *people)
    client.force_login(player)
    for name in ("change", "end"):
        address = reverse(f"admin:tournaments_season_{name}", args=[season.pk])
        assert client.post(address).status_code == 403


def test_a_file_and_the_api_name_a_season_by_its_slug(client, director, season, clock):
    client.force_login(director)
    body = {"name": "N", "format": "cruise", "starts_at": "2030-04-01T19:00Z", "season": "league"}

    def post(**changes):
        return client.post("/api/v1/tournaments/", json.dumps(body | changes), "application/json")

    assert post().json()["season"] == "league"
    assert files.write(season.events.get())["season"] == "league"
    assert "No season has the address" in post(season="nope").text
    assert "a private event cannot be in one" in post(private=True).text
    finals.end(season.pk, director)
    assert "League has ended" in post().text


def test_merged_records_pool_their_points_and_the_seats_follow(director, season, people, night):
    (ada, bob, *_), final = people, make_final(director)
    guest, again = (User.objects.create_user(None, name, None, kind="walk_in") for name in "GH")
    change(season, final=final, seats=1)
    night(ada, guest, again)
    night(again, ada, bob)
    night(guest, bob, ada)
    finals.end(season.pk, director)
    sweep()
    assert in_final(final) == ["Ada"]
    merging.merge(guest.pk, again.pk, seal=previews.of(guest, again, director).seal, by=director)
    sweep()
    assert standings(season) == [(1, guest.pk, 26), (2, ada.pk, 19), (3, bob.pk, 9)]
    assert (in_final(final), ada.won_seats.get().overturned) == (["Ada", "G"], True)


def test_seats_pass_over_an_account_that_closed_before_the_season_ended(
    director, season, people, night, clock
):
    (ada, bob, *_), final = people, make_final(director)
    change(season, final=final, seats=1)
    night(*people)
    standing.close(ada)
    clock.advance(1)
    finals.end(season.pk, director)
    sweep()
    assert in_final(final) == ["Bob"]
    entering.withdraw(final.pk, bob)
    standing.close(bob)
    finals.follow(season.slug)
    assert season.won_seats.get().holder == bob
