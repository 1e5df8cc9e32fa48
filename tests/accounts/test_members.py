import json

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from accounts import finding, standing
from accounts.members import clean_member_number, clean_phone
from accounts.models import User
from tests.support.people import make_user


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("00123", "00123"),
        (" ab-12 3 ", "AB-123"),
        ("#0042", "0042"),
        (";00123?", "00123"),
        ("%00123?", "00123"),
        ("%B123?", "B123"),
        ("%B00123^RAY/ZOE ^2512?;00123=2512?", "00123"),
        ("%ZOE RAY?;00123?", "00123"),
        ("%E?;00123?", "00123"),
        ("００１２３", "00123"),
        ("  ", None),
    ],
)
def test_a_number_is_the_same_typed_or_scanned(typed, number):
    assert clean_member_number(typed) == number


@pytest.mark.parametrize(
    ("clean", "typed", "why"),
    [
        (clean_member_number, ";E?", "Swipe it again"),
        (clean_member_number, "1" * 33, "at most 32"),
        (clean_member_number, "=1+1", "letters and digits"),
        (clean_member_number, "1\x002", "letters and digits"),
        (clean_phone, "123", "5 to 17 digits"),
        (clean_phone, "ask his wife", "5 to 17 digits"),
    ],
)
def test_what_is_no_number_is_refused(clean, typed, why):
    with pytest.raises(ValidationError, match=why):
        clean(typed)


def test_a_phone_number_stays_as_it_was_written():
    assert clean_phone("\u202a+44 (0)7700  900‑123\u202c x12") == "+44 (0)7700 900-123 x12"


def test_people_are_found_by_any_part_with_the_closest_first(db):
    for name, details in {
        "Z. R.": {"legal_name": "Zoë O’Ray", "member_number": "00123"},
        "Mazoe": {"member_number": "123", "phone": "+44 7700 900456"},
        "Zoe": {"phone": "(702) 555-0142"},
        "山田 太郎": {},
    }.items():
        User.objects.create_user(None, name, None, kind="walk_in", **details)
    standing.close(make_user("Zoe Gone"))
    expected = {
        "ZOE": ["Zoe", "Z. R.", "Mazoe"],
        "oray, zoe": ["Z. R."],
        "o'ray": ["Z. R."],
        "123": ["Mazoe", "Z. R."],
        "00123": ["Z. R."],
        ";123?": ["Mazoe"],
        "%0123?": [],
        "07700 900456": ["Mazoe"],
        "+1 702 555 0142": ["Zoe"],
        "0142": ["Zoe"],
        "太郎": ["山田 太郎"],
        "former": [],
        "%": [],
        "\0_": [],
    }
    search = {typed: finding.search(finding.clean_words(typed)) for typed in expected}
    assert {typed: [one.name for one in found] for typed, found in search.items()} == expected


def test_details_go_into_the_download_and_are_erased_on_closing(db, client, clock):
    details = {"legal_name": "Ada King", "member_number": "007", "phone": "555 0142"}
    ada = make_user(**details, id_checked_at=clock.now, id_checked_by=make_user("Cass"))
    client.force_login(ada)
    account = json.loads(client.post(reverse("accounts:download")).content)["account"]
    assert details.items() <= account.items()
    assert account["id_checked"]
    standing.close(ada)
    row = User.objects.values().get(pk=ada.pk)
    assert (row["id_checked_at"], row["id_checked_by_id"]) == (None, None)
    assert not [part for part in ("king", "007", "0142") if part in str(_texts(row)).lower()]


def _texts(row):
    return [value for name, value in row.items() if isinstance(value, str) and name != "password"]
