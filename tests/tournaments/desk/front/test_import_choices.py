"""What the desk can decide about a list, and what a list can say besides names."""

import json
from datetime import date

import pytest
from django.core.management import CommandError

from accounts import standing
from accounts.models import User
from tests.support.events import make_event
from tests.support.people import make_user
from tournaments import audit
from tournaments.models import Attempt
from wallet import ledger

UNKNOWN = "Kolom,Lain,Meja\nLee,Ann,4\nRay,Bo,5\n"
TICKETS = "Name,Email,Status\nAnn,ann@x.org,Paid\nBo,bo@x.org,Refunded\nCy,cy@x.org,Paid\n"


def tenders(event):
    sold = Attempt.objects.filter(entry__event=event)
    return dict(sold.values_list("entry__user__name", "tender"))


def notes(previewed):
    return {
        row.number: " ".join(one.cause for one in row.notes) for row in previewed.context["rows"]
    }


def test_a_list_that_is_not_understood_leads_to_a_choice_of_columns(desk):
    asked = desk.upload(UNKNOWN)
    assert "No column seems to hold names. Choose below" in asked.text
    assert "Confirm import" not in desk.confirm(asked).text
    desk.confirm(desk.choose(asked, column__A="last", column__B="first"))
    assert desk.names() == ["Ann Lee", "Bo Ray"]


def test_the_shell_takes_the_same_choices(shell):
    with pytest.raises(CommandError, match=r"A \(Kolom\), B \(Lain\).* --column A=name"):
        shell(UNKNOWN)
    flags = "--column", "A=last", "--column", "lain=first", "--column", "C=member-number"
    [row] = json.loads(
        shell(UNKNOWN, *flags, "--leave-out", "2", "--dry-run", "--json", "--details")
    )
    assert row == {"name": "Bo Ray", "row": 3, "member_number": "5"} | dict.fromkeys(
        ["email", "born", "phone", "session", "tender", "repeats"]
    )
    assert shell("Di\nEd\n", "--header-row", "0", "--column", "A=name").startswith("Added 2")
    assert shell(TICKETS, "--keep", "3", "--tender", "card").endswith("Paid by card: 33.00.\n")


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [
        ("--column", "Z=name", "No column is called “Z”"),
        ("--column", "A=shoe", "A column can mean: unused, name"),
        ("--leave-out", "3-1", "write rows like"),
        ("--leave-out", "9", "row 9: The file has nothing in this row"),
        ("--header-row", "9", "row 9: This row is empty"),
        ("--sheet", "One", "No sheet is called"),
    ],
)
def test_a_bad_choice_is_named(shell, flag, value, cause):
    with pytest.raises(CommandError, match=cause):
        shell(TICKETS, flag, value)


def test_another_header_starts_the_columns_afresh(desk):
    previewed = desk.upload("Name\nAnn Lee\n")
    headless = desk.choose(desk.choose(previewed, header_row="0"), column__A="name")
    assert [row.name for row in headless.context["rows"]] == ["Name", "Ann Lee"]


def test_a_choice_that_was_not_previewed_is_shown_before_it_is_stored(desk):
    again = desk.confirm(desk.upload(TICKETS), out__2="on", keep__3="on")
    assert "changed since the preview" in again.text
    assert desk.names() == []
    desk.confirm(again)
    assert desk.names() == ["Bo", "Cy"]


def test_a_refunded_ticket_is_left_out_with_its_reason(desk):
    previewed = desk.upload(TICKETS)
    assert "Left out. Column C (Status) says “Refunded”." in previewed.text
    desk.confirm(previewed)
    assert desk.names() == ["Ann", "Cy"]


def test_rows_that_cannot_enter_are_left_out_without_another_upload(desk):
    previewed = desk.upload("Name,Born\nAnn,\nKid,2020-01-01\n,1980-04-23\n")
    assert "2 rows cannot be entered" in previewed.text
    desk.confirm(previewed)
    assert desk.names() == []
    desk.confirm(desk.choose(previewed, out__3="on", out__4="on"))
    assert desk.names() == ["Ann"]


def test_a_column_that_is_not_used_tells_namesakes_apart_in_every_import(desk):
    content = "Name,Cabin\nAnn Lee,4\nAnn Lee,9\nAnn Lee,4\n"
    previewed = desk.upload(content)
    assert notes(previewed) == {2: "", 3: "Only this tells them from row 2. Both enter.", 4: ""}
    desk.confirm(previewed)
    assert desk.names() == ["Ann Lee"] * 2
    assert desk.upload(content).context["preview"].added == 0
    assert desk.upload(content + "Ann Lee,12\n").context["preview"].added == 1


def test_a_form_that_was_sent_twice_enters_once_unless_the_desk_knows_better(desk):
    rows = [
        "Id,Sent,Name,Email",
        "1,2030-01-20 10:00,Ann,ann@x.org",
        "2,2030-01-20 10:05,Ann,ann@x.org",
    ]
    previewed = desk.upload("\n".join(rows))
    assert "They enter once." in notes(previewed)[3]
    desk.confirm(desk.choose(previewed, keep__3="on"))
    assert set(desk.event.entries.values_list("user__email", flat=True)) == {"ann@x.org", None}
    two_meals = desk.upload("Name,Email,Meal\nCy,cy@x.org,Fish\nCy,cy@x.org,Soup\n")
    assert two_meals.context["preview"].added == 2
    assert "so both enter" in notes(two_meals)[3]
    father_and_son = "Name,Email,Age\nBo,bo@x.org,60\nBo,bo@x.org,30\n"
    assert desk.upload(father_and_son).context["preview"].added == 2


def test_two_people_on_one_address_both_get_in_and_only_once(desk):
    rows = ["Ann Lee,home@x.org\n", "Bo Ray,home@x.org\n"]
    desk.confirm(desk.upload("".join(["Name,Email\n", *rows])))
    assert [desk.entry(name).user.email for name in desk.names()] == ["home@x.org", None]
    for order in (rows, rows[::-1]):
        assert desk.upload("".join(["Name,Email\n", *order])).context["preview"].added == 0


def test_cells_that_cannot_be_used_are_notes(desk):
    content = "Name,Email,Phone,Member no\nAnn,ann@,12,1.2E+11\nBo,b@x.org,555 0100,7\nCy,,,7\n"
    previewed = desk.upload(content)
    assert notes(previewed)[2].count("It is not imported.") == 3
    assert "Row 3 has this number too" in notes(previewed)[4]
    desk.confirm(previewed)
    assert list(
        desk.event.entries.order_by("position").values_list("user__member_number", "user__phone")
    ) == [
        (None, ""),
        ("7", "555 0100"),
        (None, ""),
    ]


def test_a_member_number_finds_the_person_at_the_next_event(desk, shell):
    shell("Name,Email\nAnn Lee,ann@x.org\n")
    shell("Name,Email,Club card\nAnn Lee,ann@x.org,0042\n")
    ann = desk.entry("Ann Lee").user
    desk.event = make_event(in_person=True)
    previewed = desk.upload(
        "Name,Club card,Email\nAnnie Lee,0042,\nA. Lee,,ann@x.org\nAnn Lee,43,\n"
    )
    assert "This member number is Ann Lee’s" in notes(previewed)[2]
    desk.confirm(previewed)
    assert desk.event.entries.count() == 2
    assert desk.event.entries.get(user__member_number="0042").user == ann


def test_one_persons_number_with_anothers_address_is_a_problem(desk):
    make_user("Ann", member_number="42"), make_user("Bo", email="bo@x.org")
    [problem] = desk.upload("Name,Email,Member ID\nAnn,bo@x.org,42\n").context["problems"]
    assert problem[1:] == (2, "C (Member ID)")


def test_somebody_who_is_barred_is_recognised(desk):
    user = make_user("Zoë Ray", member_number="42", born=date(1980, 4, 23), phone="555 0100")
    standing.exclude(user, 30)
    rows = "Z,42,,\nZoe Ray,,1980-04-23,\nZoe Ray,,,555-0100\nZoe Ray,,,\nZoe Ray,,1990-01-01,\n"
    previewed = desk.upload(f"Name,Member number,Born,Phone\n{rows}")
    assert [one.row for one in previewed.context["problems"]] == [2, 3, 4]
    assert "exclu" not in previewed.text
    User.objects.filter(pk=user.pk).update(kind="walk_in")  # Their name is no nickname.
    assert [one.row for one in desk.choose(previewed).context["problems"]] == [2, 3, 4, 5]


def test_each_row_is_booked_as_it_was_paid(desk):
    rows = "A,Cash,paid\nB,Visa,paid\nC,Comp,\nD,Card,pending\nE,,paid\nF,Cheque,paid\n"
    previewed = desk.choose(desk.upload(f"Name,Payment method,Status\n{rows}"), tender="card")
    assert "“Cheque” is not cash" in notes(previewed)[7]
    assert previewed.context["preview"].money == (
        "11.00 paid in cash, 33.00 paid by card, 10.00 complimentary, 11.00 to pay at the door"
    )
    asked = desk.confirm(previewed)
    assert "Say why the complimentary" in asked.text
    desk.confirm(asked, reason="Raffle")
    assert desk.event.acts.get(action="Imported entrants").reason == "Raffle"
    expected = ["cash", "card", "comp", "unpaid", "card", "card"]
    assert tenders(desk.event) == dict(zip("ABCDEF", expected, strict=True))
    assert ledger.balance(ledger.outside_account()) == -11_00
    assert list(audit.problems()) == []


@pytest.mark.parametrize("no", ["no", ""])
def test_a_column_of_ticks_says_who_has_not_paid(shell, event, no):
    shell(f"Name,Paid?\nAnn,yes\nBo,{no}\n")
    assert tenders(event) == {"Ann": "cash", "Bo": "unpaid"}


def test_people_get_the_session_that_the_list_names(desk):
    hours = [{"minutes": minutes} for minutes in (0, 60, 120)]
    desk.event = event = make_event(in_person=True, sessions=hours, tables_at_once=1)
    third = event.starts_at.astimezone(event.zone).hour + 2
    asked = ["", "Session 2", "Flight B", f"{third % 24}:{event.starts_at:%M}", "9"]
    asked += ["2.0", "２", "2", "2", "2"]
    rows = "".join(f"Guest {at},{text}\n" for at, text in enumerate(asked))
    previewed = desk.upload(f"Name,Session\n{rows}")
    assert "“9” is no session" in notes(previewed)[6]
    assert "Session 2 is full" in notes(previewed)[11]
    desk.confirm(previewed)
    placed = [desk.entry(f"Guest {at}").entrant.session.number for at in range(len(asked))]
    assert placed == [1, 2, 2, 3, 1, 2, 2, 2, 2, 1]


def test_a_long_list_shows_every_row_that_has_a_problem_or_a_choice(desk):
    content = "Name,Born\n" + "".join(f"Guest {n},\n" for n in range(600)) + "Kid,2020-01-01\n"
    previewed = desk.upload(content)
    assert previewed.context["rows"][0].number == 602
    assert desk.choose(desk.choose(previewed, out__602="on")).context["is_ready"]


def test_the_shell_gives_no_seats_away_without_a_reason(desk, shell):
    with pytest.raises(CommandError, match="add --reason"):
        shell("Name\nAnn\n", "--tender", "comp")
    shell("Name\nAnn\n", "--tender", "comp", "--reason", "Raffle")
    assert desk.event.acts.get(action="Imported entrants").reason == "Raffle"


def test_an_export_has_the_desks_details_and_brings_no_tender_to_another_event(desk):
    details = {"public_name": "Zoë R.", "member_number": "007", "phone": "+44 7700 900456"}
    desk.walk_in("Zoë Ray", instead="comp", reason="Raffle", **details)
    exported = desk.get("export").content
    assert exported.decode().splitlines()[1].endswith(",Zoë Ray,007,'+44 7700 900456,Complimentary")
    [person] = desk.upload(exported).context["reading"].people
    assert (person.name, person.member_number, person.tender) == ("Zoë R.", "007", "")
