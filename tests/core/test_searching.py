import pytest
from django.test import Client

from accounts.models import User
from tests.support.people import make_user
from tests.tournaments.spectating.support import staged
from wallet import play_money

pytestmark = pytest.mark.django_db

TYPED_FOR = {
    "Zoë Ray": ["zoe", "ZOË", "zoe\u0308", "ｚｏｅ", "oe r"],
    "Łukasz Søren": ["lukasz soren", "łuk"],
    "Jörg Weiß": ["weiss", "WEIẞ", "jorg"],
    "Æsa O’Neil": ["aesa", "o'neil"],
    "Nguyễn Đức": ["nguyen duc"],
    "Ọ̀ṣun": ["osun"],
    "Γιώργος": ["γιωργοσ", "ΓΙΩΡΓΟΣ"],
    "Пётр": ["петр"],
    "İpek Işık": ["ipek isik"],
    "김민준": ["민준"],
    "a.[b]\\^(c)*%_": [".[b]\\^", "(c)*", "%", "_", "\\"],
}


def found(**lookup):
    return [user.name for user in User.objects.filter(**lookup)]


def test_a_name_is_found_whatever_its_case_and_accents():
    for name in TYPED_FOR:
        make_user(name)
    for name, searches in TYPED_FOR.items():
        assert [found(name__icontains=text) for text in searches] == [[name]] * len(searches)
    for text in ("z.e", ".*", "zoey", "\0", "\u0301", "ss" * 5_000):
        assert found(name__icontains=text) == []


def test_every_search_of_names_finds_zoe(client, admin_client, clock):
    zoe = make_user("Zoë", email="z@example.com")
    play_money.ensure_starting_balance(zoe)
    event = staged(clock, 10, 3, [*map(make_user, "ABCDEFGHI"), zoe], name="Café Cup")
    draw = event.bracket.draws.earliest("pk")
    public = [f"/events/{event.slug}/{at}/" for at in ("bracket", "standings", f"draws/{draw.pk}")]
    lists = ("accounts/user", "tournaments/entry", "wallet/account", "wallet/transaction")
    staff = [f"/admin/{at}/" for at in (*lists, f"tournaments/event/{event.pk}/players")]
    for visitor, paths in ((client, public), (admin_client, staff)):
        for path in paths:
            hit, miss = (visitor.get(path, {"q": text}).text for text in ("zoe", "zoa"))
            assert hit.count("Zoë") > miss.count("Zoë"), path
    assert "Café Cup" in admin_client.get("/admin/tournaments/entry/", {"q": "cafe"}).text


@pytest.fixture
def admin_client(db):
    client = Client()
    client.force_login(make_user("Root", staff=True, is_superuser=True))
    return client


def test_the_bracket_offers_both_when_names_differ_only_by_an_accent(client, clock):
    event = staged(clock, 10, 2, [make_user(name) for name in ("Zoe", "Zoë", "Zoey")])
    search = client.get(f"/events/{event.slug}/bracket/", {"q": "zoe"}).context["search"]()
    assert [entrant.user.name for entrant in search.found] == ["Zoe", "Zoë"]
