import uuid

import pytest

from accounts import hooks
from blackjack.formats import FORMATS
from core.errors import NotAllowedError
from tables import practice, presence, tasks
from tables.models import Table
from tests.support.tables import begin, make_table, state_of

pytestmark = pytest.mark.usefixtures("clock")


def playing(user, format="cruise"):
    return begin(practice.open_practice(user, format, last_hands=False))


def status_after_clearing(table):
    tasks.clear_practice_tables()
    return Table.objects.filter(pk=table.pk).values_list("status", flat=True).first()


@pytest.mark.parametrize("name", FORMATS)
def test_one_click_opens_a_full_unlisted_table_of_bots(client, ada, name):
    client.force_login(ada)
    answer = client.post("/practice/", {"format": name})
    table, rules = Table.objects.get(), FORMATS[name].rules
    assert answer.url == table.get_absolute_url()
    assert (table.listed, table.rules) == (False, rules.as_json())
    seats = [(seat.user.is_bot, seat.chips) for seat in table.seats.all()]
    assert seats == [(False, rules.chips)] + [(True, rules.chips)] * (rules.table_size - 1)


@pytest.mark.parametrize(
    ("name", "first_hand", "players"),
    [("cruise", 16, 6), ("elimination", 26, 4), ("series", 21, 4)],
)
def test_the_last_five_hands_start_with_the_survivors_on_uneven_stacks(
    ada, name, first_hand, players
):
    table, rules = practice.open_practice(ada, name, last_hands=True), FORMATS[name].rules
    stacks = [seat.chips for seat in table.seats.all()]
    assert (table.first_hand, len(set(stacks))) == (first_hand, players)
    assert all(rules.chips / 2 < stack < rules.chips * 1.5 for stack in stacks)
    assert not any(stack % rules.bet_step for stack in stacks)
    assert state_of(begin(table)).table.rules.knockout_cards == 0


def test_a_double_click_opens_one_table(ada):
    assert len({practice.open_practice(ada, "series", last_hands=True) for _ in range(2)}) == 1


def test_one_person_can_have_only_a_few_and_closes_only_their_own(client, ada, ben):
    tables = [playing(ada) for _ in range(3)]
    close = f"/practice/{tables[0].code}/close/"
    client.force_login(ben)
    client.post(close)
    client.force_login(ada)
    refused = client.post("/practice/", {"format": "cruise"}, follow=True)
    assert "You can have 3 practice tables open" in refused.text
    client.post(close)
    assert client.post("/practice/", {"format": "cruise"}).url.startswith("/tables/")


def test_opening_and_closing_over_and_over_is_limited(ada):
    for _ in range(practice.MOST_PER_HOUR):
        practice.close_practice(ada, practice.open_practice(ada, "cruise", last_hands=False).code)
    with pytest.raises(NotAllowedError, match="30 practice tables an hour"):
        playing(ada)


def test_visitors_unknown_formats_and_the_self_excluded_get_no_table(client, ada, clock):
    assert "login" in client.post("/practice/", {"format": "cruise"}).url
    client.force_login(ada)
    assert "Choose one of" in client.post("/practice/", {"format": "poker"}, follow=True).text
    ada.excluded_until = clock.now.replace(year=2031)
    ada.save()
    with pytest.raises(NotAllowedError, match="self-excluded"):
        playing(ada)
    assert not Table.objects.exists()


def test_a_table_is_cleared_once_its_owner_is_out_and_gone(ada, clock):
    table = playing(ada)
    assert status_after_clearing(table) == "playing"
    seat, node = table.seats.get(user=ada), uuid.uuid4()
    table.summary["seats"][seat.number - 1]["out"] = "sat_out"
    table.save()
    presence.beat(node, presence.Report([seat.pk]))
    assert status_after_clearing(table) == "playing"
    presence.beat(node, presence.Report([], [seat.pk]))
    assert status_after_clearing(table) == "abandoned"
    clock.advance(practice.KEEP_ABANDONED_SECONDS + 1)
    assert status_after_clearing(table) is None


def test_old_practice_tables_go_and_tournament_tables_never_do(ada, clock):
    stuck, finished, real = playing(ada), playing(ada), begin(make_table([ada], bots=1))
    ended = Table.objects.filter(pk__in=[finished.pk, real.pk])
    ended.update(status="finished", finished_at=clock.now)
    clock.advance(practice.LONGEST_OPEN_SECONDS + 1)
    assert [*map(status_after_clearing, (stuck, finished))] == ["abandoned", "finished"]
    clock.advance(practice.KEEP_FINISHED_SECONDS)
    assert [*map(status_after_clearing, (stuck, finished, real))] == [None, None, "finished"]


def test_somebody_who_is_barred_loses_their_open_tables(ada, ben):
    playing(ada), playing(ben)
    hooks.barred.send(type(ada), user=ada)
    assert [practice.open_tables_of(user).count() for user in (ada, ben)] == [0, 1]
