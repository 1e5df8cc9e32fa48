import io
import json
from datetime import date

import openpyxl
import pytest
from django.core.management import CommandError

from accounts import standing
from accounts.models import User
from tests.support.events import make_event
from tests.support.people import make_user
from tournaments import audit
from tournaments.models import Entry, Event
from tournaments.outbox import mail
from wallet import ledger, play_money, spending

LIST = "Name,Email,Born\nAnn Lee,ann@example.com,1980-04-23\nBo Ray,,1975-12-01\nCy,,\n"
NAMES = ["Ann Lee", "Bo Ray", "Cy"]


def problems(response):
    return [(one.row, one.column) for one in response.context["problems"]]


def test_a_preview_stores_nothing_and_confirming_twice_enters_once(desk):
    previewed = desk.upload(LIST)
    assert "<strong>33.00</strong> as paid in cash" in previewed.text
    assert desk.names() == []
    assert "Imported 3 entrants." in desk.confirm(previewed).text
    assert "Already imported by Cass" in desk.confirm(previewed).text
    assert desk.names() == NAMES
    assert desk.log() == ["Imported entrants"]
    assert ledger.balance(ledger.outside_account()) == -33_00
    assert list(audit.problems()) == []
    assert desk.upload(LIST.upper()).context["preview"].added == 0


def test_an_account_is_entered_untouched_and_undisclosed(desk):
    user = make_user("Secret Annie", email="ann@example.com", born=date(1961, 7, 9))
    play_money.grant(user, 777_77, "stake")
    previewed = desk.upload(LIST)
    assert not any(private in previewed.text for private in ("Secret Annie", "1961", "777.77"))
    desk.confirm(previewed)
    user.refresh_from_db()
    assert (user.name, user.born, user.kind) == ("Secret Annie", date(1961, 7, 9), "player")
    assert desk.entry("Secret Annie").attempts.get().payment.by == desk.user
    assert ledger.wallet_balance(user) == 777_77
    assert "1961" not in desk.get("export").text


@pytest.mark.parametrize("bar", ["excluded", "excluded and closed", "limit"])
def test_why_an_account_cannot_enter_stays_private(desk, bar):
    user = make_user("Annie", email="ann@example.com")
    if bar == "limit":
        spending.set_limit(user, 5_00, 7)
    else:
        standing.exclude(user, 30)
    if "closed" in bar:
        standing.close(user)
    [problem] = desk.upload(LIST).context["problems"]
    assert str(problem) == (
        "row 2, column B (Email): The account with this address cannot be entered. "
        "Its owner can sign in to see why."
    )


def test_M1_every_row_that_cannot_enter_is_named(desk):
    rows = "Kid,,2020-01-01\nMe,cass@example.com,\nBoss,dora@example.com,\n"
    assert problems(desk.upload(LIST + rows)) == [
        (5, "C (Born)"),
        *[(row, "B (Email)") for row in (6, 7)],
    ]


def test_repeated_rows_enter_once_and_namesakes_with_other_details_each_enter(desk):
    rows = "ann lee,,1980-04-23\nCY,,\nAnn Lee,other@example.com,1980-04-23\nBo Ray,,1990-01-01\n"
    previewed = desk.upload(LIST + rows)
    assert "Same as row 2" in previewed.text
    desk.confirm(previewed)
    assert desk.names() == [*NAMES, "Ann Lee", "Bo Ray"]
    assert desk.upload(LIST + rows).context["preview"].added == 0


def test_adding_addresses_to_a_list_adds_nobody(desk):
    desk.confirm(desk.upload(LIST))
    assert desk.upload(LIST.replace("Ray,,", "Ray,bo@example.com,")).context["preview"].added == 0


def test_a_change_after_the_preview_is_shown_before_anything_is_stored(desk):
    previewed = desk.upload(LIST)
    desk.walk_in("Cy")
    again = desk.confirm(previewed)
    assert "changed since the preview" in again.text
    assert (again.context["preview"].money, desk.names()) == ("22.00 paid in cash", ["Cy"])
    Event.objects.update(capacity=2)
    assert "Seats needed: 2. Seats free: 1." in desk.confirm(again).text
    assert desk.names() == ["Cy"]


def test_a_failure_half_way_stores_nothing(shell, monkeypatch):
    def failing(*letters):
        assert Entry.objects.count() == 3
        raise OSError("disk full")

    monkeypatch.setattr(mail, "queue", failing)
    with pytest.raises(OSError, match="disk full"):
        shell(LIST)
    assert not User.objects.filter(kind="walk_in").exists()
    assert ledger.balance(ledger.outside_account()) == 0


def test_the_user_settles_ambiguous_dates(desk, shell):
    content = "Name,Born\nAnn,03/04/1980\n"
    asked = desk.upload(content)
    assert "Month first: 4 March 1980" in asked.text
    assert "Confirm import" not in desk.confirm(asked).text
    desk.confirm(desk.choose(asked, date_order="mdy"))
    assert desk.entry("Ann").user.born == date(1980, 3, 4)
    with pytest.raises(CommandError, match=r"list.csv: row 2, column B .* --date-order") as raised:
        shell(content)
    assert raised.value.returncode == 2
    assert "1980-04-03" in shell(content, "--dry-run", "--date-order", "dmy")


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_an_export_keeps_text_as_text_and_imports_to_the_same_people(desk, kind):
    make_user("Annie", email="ann@example.com")
    desk.confirm(desk.upload(LIST + '=1+1,,\n"Zoë, ""Z""",,\n-李-,,\n007,,\nTotal,,\nEnd,,\n'))
    content = desk.get("export", format=kind).content
    if kind == "csv":
        assert content.startswith(b"\xef\xbb\xbf")
        assert b"\r\n'=1+1," in content
    else:
        cell = openpyxl.load_workbook(io.BytesIO(content)).active["A5"]
        assert (cell.value, cell.data_type) == ("=1+1", "s")
    preview = desk.upload(content).context["preview"]
    assert [one.entry.user.name for one in preview.candidates] == desk.names()
    assert len(desk.names()) == 9


def test_the_shell_prints_rows_and_imports_as_the_director(desk, shell):
    assert json.loads(shell(LIST, "--dry-run", "--json")) == [
        {"name": "Ann Lee", "email": "ann@example.com", "born": "1980-04-23"},
        {"name": "Bo Ray", "email": None, "born": "1975-12-01"},
        {"name": "Cy", "email": None, "born": None},
    ]
    assert desk.names() == []
    assert shell(LIST).startswith("Added 3, skipping 0")
    assert shell(LIST).startswith("Added 0, skipping 3")
    assert desk.entry("Cy").attempts.get().payment.by == desk.event.director


def test_which_events_take_an_import(shell):
    free, paid = make_event(buy_in=0, fee=0), make_event()
    assert shell(LIST, slug=free.slug).startswith("Added 3")
    assert len(json.loads(shell(LIST, "--dry-run", "--json", slug=paid.slug))) == 3
    closed, begun = make_event(buy_in=0, fee=0), make_event(in_person=True)
    Event.objects.filter(pk=closed.pk).update(status="closed")
    Event.objects.filter(pk=begun.pk).update(status="running")
    for slug, cause in {
        paid.slug: "own wallets",
        closed.slug: "not open",
        begun.slug: "has begun",
        make_event(in_person=True).slug: "Name the event's director",
        "nothing": "no event has this slug",
    }.items():
        with pytest.raises(CommandError, match=cause):
            shell(LIST, slug=slug)


def test_a_phones_apostrophe_does_not_make_another_person(desk):
    desk.confirm(desk.upload("Name\nPat O'Neil-Ray\n"))
    assert desk.upload("Name\nPat O’Neil–Ray\nBo\n").context["preview"].added == 1
    assert "Already entered" in desk.walk_in("Pat O’Neil-Ray").text


def test_admin_sends_a_very_long_list_to_the_shell(desk, shell):
    content = "Name\n" + "".join(f"Guest {number}\n" for number in range(1_001))
    assert "admin adds 1,000 at a time" in desk.upload(content).text
    assert "Would add 1,001" in shell(content, "--dry-run")
