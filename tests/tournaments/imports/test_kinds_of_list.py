"""Lists as ticketing sites, forms, address books and clubs export them."""

import io
import json
from pathlib import Path

import pytest
from django.core.management import call_command

from tests.support.events import make_event
from tests.tournaments.imports.test_reading import read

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
