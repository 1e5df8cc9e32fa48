"""Lists as ticketing sites, forms, address books and clubs export them."""

import io
import json
from pathlib import Path

import pytest
from django.core.management import call_command

from tests.support.events import make_event
from tests.tournaments.imports.test_reading import read, understood

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "exports/expected.json").read_text("utf-8"))
LISTS = dict(
    one.split("\n", 1) for one in (HERE / "lists.txt").read_text("utf-8").split("\n## ")[1:]
)


@pytest.mark.parametrize("kind", LISTS)
def test_each_kind_of_list_gives_its_people(kind):
    content, _, expected = LISTS[kind].rpartition("\n= ")
    people = [" ".join(str(detail) for detail in one if detail) for one in read(content)]
    assert people == expected.strip().split("; ")


@pytest.mark.django_db
@pytest.mark.usefixtures("clock")
@pytest.mark.parametrize("name", EXPECTED)
def test_each_export_prints_its_rows(name):
    slug, out = make_event(in_person=True).slug, io.StringIO()
    call_command(
        "import_entrants", slug, HERE / "exports" / name, "--dry-run", "--json", stdout=out
    )
    assert json.loads(out.getvalue()) == EXPECTED[name]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("Player,Notes\nAnn Lee,\nCy Orr,Cancelled - refunded 3/3\n", "unless you leave them out"),
        ("Name,Total,Refunds\nAnn Lee,25,0\nBo Ray,25,5\n", "unless you leave them out"),
        ("Name,Status\nAnn Lee,Valid\nBo Ray,Frozen\n", "unless you leave them out"),
        ("Name,Cancelled\nAnn Lee,\nBo Ray,perhaps\n", "unless you leave them out"),
        ("Name,RSVP for the gala\nAnn Lee,Yes\nBo Ray,No\n", "unless you leave them out"),
        ("Player 1,Player 2 name\nAnn Lee,Cy Orr\nBo Ray,Di Fox\n", "holds other names"),
        ("Prénom,Ville,Nom légal\nAnn,Lyon,Lee\nBo,Nice,Ray\n", "the rest of the names"),
    ],
)
def test_what_is_too_loose_to_act_on_makes_a_note(content, note):
    reading = understood(content)
    assert len(reading.people) == 2
    assert [note in one.cause for one in reading.notes] == [True]


def test_a_refund_takes_back_one_payment_only():
    rows = ["Cy,Paid,20", "Cy,Payment refund,-20", "Cy,Paid,20", "Bo,Refunded,20"]
    rows += ["Bo,Payment refund,-20", "Bo,Paid,20", "Di,Paid,20", "Di,Payment refund,-5"]
    reading = understood("\n".join(["Name,Status,Gross", *rows]))
    assert [one.row for one in reading.people] == [4, 7, 8]
