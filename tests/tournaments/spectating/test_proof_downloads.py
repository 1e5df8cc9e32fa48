import pytest

from benchmarks import staging
from blackjack.proofs.verifying import verify
from bracket.in_person import corrections, sheets
from bracket.in_person.scoring import SeatScore
from bracket.models import Berth
from bracket.rounds import proofs, results
from tables import control, practice, sweep
from tables.models import Table
from tests.support.events import played_event
from tests.support.people import make_user
from tests.support.tables import begin, make_table
from tests.tournaments.spectating.support import seated_in_person, staged, text_of
from tournaments.running import lifecycle

pytestmark = pytest.mark.django_db


def holds(client, path):
    response = client.get(f"{path}proof.json")
    assert response["Content-Disposition"].startswith("attachment")
    return verify(response.json())[-1].holds


def test_every_proof_of_a_played_event_holds(client, clock, transactional_db):
    event = played_event(clock, 10, format="series")
    root = f"/events/{event.slug}/"
    paths = [f"/tables/{table.code}/" for table in Table.objects.all()]
    paths += [f"{root}draws/{draw.pk}/" for draw in event.bracket.draws.all()]
    paths += [f"{root}rounds/{round_.number}/" for round_ in event.bracket.rounds.all()]
    assert [holds(client, path) for path in paths] == [True] * 9


def test_a_practice_table_that_starts_late_and_a_table_left_before_it_began(client, clock):
    user = make_user()
    late = practice.open_practice(user, "elimination", last_hands=True)
    left, bye = make_table([user], 2, hands=2), make_table(bots=1)
    control.disqualify(left.pk, user.pk)
    while Table.objects.filter(finished_at=None).exists():
        clock.advance(90)
        sweep.sweep()
    assert [holds(client, f"/tables/{table.code}/") for table in (late, left, bye)] == [True] * 3


def test_X5_a_tables_seed_stays_on_the_server_until_it_has_finished(client, clock):
    table = make_table(bots=3)
    path = f"/tables/{table.code}/"
    for move_on in (lambda: None, lambda: begin(table), lambda: control.abandon(table.pk)):
        move_on()
        refusal, page = client.get(f"{path}proof.json"), text_of(client, f"{path}check/")
        assert refusal.status_code == 409
        assert table.commitment in page
        assert table.seed not in page + refusal.content.decode()


def test_X5_each_seed_of_an_event_leaves_the_server_only_in_its_turn(client, clock):
    event = staged(clock, 10)
    root = f"/events/{event.slug}/"
    assert event.bracket.commitment in text_of(client, f"{root}rounds/1/check/")
    client.force_login(make_user(is_superuser=True, staff=True))
    while not event.has_ended:
        staging.step(event, clock)
        rounds, draws = list(event.bracket.rounds.all()), list(event.bracket.draws.all())
        paths = [f"rounds/{one.number}/" for one in rounds] + [f"draws/{one.pk}/" for one in draws]
        paths = [path + end for path in paths for end in ("check/", "proof.json")]
        paths += ["bracket/", "screen/", *(f"draws/{one.pk}/" for one in draws)]
        sent = b"".join(client.get(root + path).content for path in paths).decode()
        sessions = [one.sessions.get() for one in rounds]
        assert [one.seed in sent for one in sessions] == [one.is_seated for one in rounds]
        assert [one.seed in sent for one in draws] == [one.round.is_seated for one in draws]
        assert all(one.commitment in sent for one in [*sessions, *draws])
        assert not any(table.seed in sent for table in Table.objects.all())


def test_a_seating_that_is_not_the_seeds_fails(client, clock):
    event = staged(clock, 10, 2)
    first, second = event.bracket.rounds.first().matches.all()
    Berth.objects.filter(pk=first.berths.first().pk).update(match=second)
    assert not holds(client, f"/events/{event.slug}/rounds/1/")


def test_an_in_person_seating_proves_its_seats_and_owns_up_to_a_correction(client, clock):
    event = seated_in_person(clock, 8)
    matches = list(event.bracket.rounds.first().matches.all())
    for match in matches:
        sheets.record_result(
            match, 0, [SeatScore(seat, 2000 - 100 * seat) for seat in (1, 2, 3, 4)]
        )
    lifecycle.advance(event.pk)
    event.bracket.rounds.filter(number=2).update(starts_at=clock.now)
    lifecycle.advance(event.pk)
    upside_down = [SeatScore(seat, 100 * seat) for seat in (1, 2, 3, 4)]
    corrections.correct(matches[0], 1, upside_down, "Wrong sheet", lambda _: {})

    assert holds(client, f"/events/{event.slug}/rounds/1/")
    assert holds(client, f"/events/{event.slug}/rounds/2/")
    proof = proofs.seating_proof(event.bracket.sessions.get(round__number=2))
    winner, *_, last = (one.entrant.number for one in results.berths_of(matches[0]))
    assert winner in proof["removed"]
    assert last in [one["id"] for one in proof["added"]]
    assert "Reseated" in text_of(client, f"/events/{event.slug}/bracket/")
