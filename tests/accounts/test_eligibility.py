from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError

from accounts.bots import bot_users
from accounts.eligibility import check_may_play
from accounts.models import User
from accounts.names import clean_name
from accounts.profiles import is_name_free
from core.errors import NotAllowedError
from tests.support.people import make_user

DAY = date(2030, 3, 1)


@pytest.mark.parametrize(
    "name", ["<b>Zoë</b>", "李", "نیک\u200cنام", "=1+1", "👩\u200d🚀", "x" * 40]
)
def test_a_name_may_be_in_any_script(name):
    assert clean_name(name) == name


def test_a_name_is_tidied():
    assert clean_name("  Zoe\u0308 \u00a0 K\n") == "Zoë K"


@pytest.mark.parametrize(
    "name",
    [
        "",
        " ",
        "x" * 41,
        "a\nb",
        "a\x00",
        "\u202eabc",
        "a\u2066b",
        "\u200d",
        "\u3164",
        "a" + "\u0336" * 9,
    ],
)
def test_names_that_are_refused(name):
    with pytest.raises(ValidationError):
        clean_name(name)


def test_names_are_unique_among_players_only(db):
    make_user("Zoë Straße")
    assert not any(
        map(is_name_free, ["ZOË STRASSE", "Ｚoë Stra\u200dße", "bot 3", "Former player 9"])
    )
    assert is_name_free("Zoe Straße")
    for _ in range(2):
        User.objects.create_user(None, "Zoë Straße", None, kind=User.Kind.WALK_IN)
    with pytest.raises(IntegrityError):
        make_user("ZOË STRASSE")


def test_bots_are_made_once_and_in_order(db):
    few, many = bot_users(3), bot_users(1000)
    assert [bot.name for bot in many] == [f"Bot {number}" for number in range(1, 1001)]
    assert many[:3] == few
    assert not few[0].has_usable_password()
    check_may_play(few[0], day=DAY, min_age=21)


@pytest.mark.parametrize(
    ("born", "min_age", "too_early", "old_enough"),
    [
        (date(2012, 3, 1), 18, date(2030, 2, 28), date(2030, 3, 1)),
        (date(2012, 2, 29), 18, date(2030, 2, 28), date(2030, 3, 1)),
        (date(2012, 2, 29), 20, date(2032, 2, 28), date(2032, 2, 29)),
        (date(2012, 3, 1), 0, date(2030, 2, 28), date(2030, 3, 1)),
    ],
)
def test_M1_age_counts_on_the_events_day(db, born, min_age, too_early, old_enough):
    user = make_user(born=born)
    check_may_play(user, day=old_enough, min_age=min_age)
    with pytest.raises(NotAllowedError, match=f"{max(min_age, 18)} or older"):
        check_may_play(user, day=too_early, min_age=min_age)


def test_only_a_walk_in_may_play_without_a_date_of_birth(db):
    check_may_play(User.objects.create_user(None, "W", None, kind="walk_in"), day=DAY, min_age=21)
    with pytest.raises(NotAllowedError, match="date of birth"):
        check_may_play(make_user(born=None), day=DAY, min_age=18)


def test_an_address_must_be_confirmed_where_the_site_asks_for_that(db, settings):
    user = User.objects.create_user("ada@example.com", "Ada", date(1990, 1, 1))
    settings.ACCOUNT_EMAIL_VERIFICATION = "none"
    check_may_play(user, day=DAY, min_age=18)
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    with pytest.raises(NotAllowedError, match="Confirm your email"):
        check_may_play(user, day=DAY, min_age=18)
