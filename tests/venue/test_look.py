"""The look on pages, paper and mail, and its page in admin."""

import re
from email import message_from_bytes
from email.policy import default
from html import unescape
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template.loader import render_to_string
from django.test import Client
from PIL import Image

import venue
from core import signpost
from tests.support.counting import statements
from tests.support.desk import desk_url, hidden_fields, member, room_event
from tests.support.events import make_event
from tests.support.people import make_user
from tests.support.venues import make_venue, picture
from tournaments.entries import entering
from tournaments.events import access
from tournaments.outbox import mail
from venue import files, profile
from venue.models import Venue

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("clock")]
FORM = "/admin/venue/venue/1/change/"


@pytest.fixture
def owner(client):
    client.force_login(make_user("Root", staff=True, is_superuser=True))
    return client


def save(client, shown=None, **typed):
    usual = {"name": "The Legion", "colour": "#0c6647", "sponsors": ""}
    return client.post(FORM, hidden_fields(shown or client.get(FORM)) | usual | typed)


def upload():
    return SimpleUploadedFile("logo.jpg", picture(kind="JPEG"))


def preview_of(response):
    found = re.findall(r'<meta property="og:([\w:]+)" content="([^"]*)"', response.text)
    return {name: unescape(value) for name, value in found}


def test_the_look_is_set_kept_and_taken_away_in_admin(owner):
    assert owner.get("/admin/venue/venue/").url == FORM
    assert owner.get(FORM).status_code == 200
    assert not Venue.objects.exists()
    save(owner, colour="#7A1F3D", sponsors="One\r\n\r\nTwo", new_logo=upload())
    first = venue.current()
    assert (first.name, first.colour, first.sponsor_lines) == (
        "The Legion",
        "#7a1f3d",
        ["One", "Two"],
    )
    save(owner, name="Another", colour="#7a1f3d")
    assert venue.current().logo_digest == first.logo_digest != ""
    save(owner, name="", colour="#7a1f3d", remove_logo="on", standard_colour="on")
    assert (venue.current().title, venue.current().colour, bytes(Venue.load().logo)) == (
        "Cutcard",
        "",
        b"",
    )


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ({"colour": "red;}"}, "Write a colour like"),
        ({"sponsors": "A\n" * 7}, "That is 7 lines"),
        ({"sponsors": "A\n" + "b" * 101}, "Line 2 has 101"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_what_was_typed(owner, typed, told):
    text = save(owner, new_logo=upload(), **typed).text
    assert told in text
    assert 'value="The Legion"' in text
    assert "Choose the logo again" in text
    assert not Venue.objects.exists()


def test_an_old_page_undoes_nobodys_change(owner):
    old = owner.get(FORM)
    save(owner, sponsors="New sponsor")
    assert "New sponsor" in save(owner, old, name="Mine").text
    assert venue.current().sponsors == "New sponsor"


def test_a_site_with_no_venue_asks_for_none_of_its_files(client):
    text = client.get("/").text
    assert "· Cutcard</title>" in text
    assert not re.search(r'(href|src)="/venue/|class="sponsors', text)
    assert client.get(files.url(files.LOGO, venue.current())).status_code == 404


def test_every_kind_of_page_and_paper_has_the_look(client):
    event = room_event(director := member("Director"), 4)
    entry = event.entries.first()
    client.force_login(director)
    policy = client.get("/")["Content-Security-Policy"]
    make_venue()
    styles, logo = (files.url(name, venue.current()) for name in (files.STYLES, files.LOGO))
    sheets = ("poster", "rules", "prizes", "names", "tables", "cards", "counts")
    for path in (
        "/",
        f"{event.get_absolute_url()}screen/",
        *(desk_url(f"print_{name}", event) for name in sheets),
        desk_url("receipt", event, entry.pk),
        f"{desk_url('sell', event)}?slip={entry.pk}",
    ):
        answer = client.get(path)
        expected = ("Mill Lane Legion", "Prizes from &lt;Corner&gt; Cycles", styles, logo)
        assert [one for one in expected if one not in answer.text] == [], path
        assert answer["Content-Security-Policy"] == policy
    assert "· Mill Lane Legion admin</title>" in client.get("/admin/").text


def test_the_look_costs_a_page_no_statement_and_an_outage_none_at_all(client):
    page = make_event().get_absolute_url()
    client.get(page)
    before = len(statements(lambda: client.get(page)))
    make_venue()
    venue.current()
    assert len(statements(lambda: client.get(page))) == before
    profile.forget()
    assert statements(lambda: render_to_string("unavailable.html")) == []
    assert "Mill Lane Legion" in render_to_string("unavailable.html")


def test_files_are_kept_for_good_only_under_their_own_version(client):
    make_venue()
    old = files.url(files.STYLES, venue.current())
    assert "immutable" in client.get(old)["Cache-Control"]
    Venue.objects.update(colour="#123456")  # By another process, which this one has not seen yet.
    new = files.url(files.STYLES, venue.stored())
    assert [client.get(one)["Cache-Control"][:8] for one in (old, new)] == ["no-cache", "public, "]
    assert "--venue: #123456" in client.get(old).text
    for name in (files.LOGO, files.ICON, files.PREVIEW):
        answer = client.get(files.url(name, venue.stored()))
        assert (answer["Content-Type"], answer.content[1:4]) == ("image/png", b"PNG")
    assert client.get(new.replace("look.css", "other.css")).status_code == 404


def test_a_shared_link_has_a_title_a_description_and_a_picture(client):
    event = make_event(name='The "Cup" <1>', venue="The Hall", time_zone="Asia/Tokyo")
    shown = preview_of(client.get(f"{event.get_absolute_url()}bracket/?find=Ada"))
    assert (shown["title"], shown["site_name"]) == ('The "Cup" <1>', "Cutcard")
    assert shown["description"] == (
        "A blackjack tournament on Sunday 3 March 2030, 03:00 JST, at The Hall. "
        "Entry 11.00 in play money."
    )
    assert shown["url"] == f"http://testserver{event.get_absolute_url()}bracket/"
    assert Image.open(BytesIO(client.get(shown["image"]).content)).size == (1200, 630)


def test_a_private_events_preview_is_the_same_as_any_others(client):
    events = [make_event(name=name, private=True, description=name) for name in ("Hush", "Shh")]
    answers = [client.get(access.invitation_path(event)) for event in events]
    answers += [
        client.get(f"{events[0].get_absolute_url()}{page}/") for page in ("bracket", "screen")
    ]
    assert [preview_of(one) for one in answers] == [preview_of(answers[0])] * 4
    assert preview_of(answers[0])["title"] == "A private tournament"
    assert 'content="noindex"' in answers[0].text


def test_nor_does_its_title_name_it_to_whatever_fetches_an_invitation(client):
    event = room_event(director := member("Director"), 4, name="Hush", private=True)
    for page in ("", "rules/", "bracket/", "screen/", "embed/", "rounds/1/check/"):
        address = f"{event.get_absolute_url()}{page}?invite={event.invitation}"
        head = Client().get(address).text.partition("</head>")[0]
        assert "<title>A private tournament · Cutcard</title>" in head, page
        assert "Hush" not in head
    client.force_login(director)
    assert "<title>Hush · Cutcard</title>" in client.get(access.invitation_path(event)).text


def test_a_poster_leads_to_the_event_or_its_invitation(owner, settings):
    settings.CUTCARD_SITE_URL = "https://cards.example.com"
    public, private = make_event(guarantee=500_00), make_event(private=True)
    for event, path in (
        (public, public.get_absolute_url()),
        (private, access.invitation_path(private)),
    ):
        text = owner.get(desk_url("print_poster", event)).text
        assert signpost.to(f"https://cards.example.com{path}").outline in text
        assert ("anybody who sees the poster" in text) == event.private
        assert ("500.00 guaranteed" in text) != event.private
        assert "only on this computer" not in text


def test_a_poster_whose_code_no_phone_could_open_says_so(owner):
    answer = owner.get(desk_url("print_poster", make_event()), HTTP_HOST="localhost")
    assert "only on this computer" in answer.text


def test_mail_has_the_look_and_names_stay_text(mailoutbox):
    make_venue(name='Café "Noir", <Ltd>')
    event = make_event(name="<b>Cup</b> http://elsewhere.example/x")
    entering.enter(event.pk, make_user())
    mail.send_due()
    [sent] = mailoutbox
    parsed = message_from_bytes(sent.message().as_bytes(), policy=default)
    assert parsed["From"].addresses[0].display_name == 'Café "Noir", <Ltd>'
    assert sent.body.endswith(
        '-- \nCafé "Noir", <Ltd>\nAles by Oak & Ash\nPrizes from <Corner> Cycles\n'
    )
    html = parsed.get_body(("html",)).get_content()
    assert "&lt;b&gt;Cup&lt;/b&gt;" in html
    assert "Prizes from &lt;Corner&gt; Cycles" in html
    assert "#7a1f3d" in html
    assert re.findall('href="(.*?)"', html) == [access.entrant_url(event)]
    [logo] = [part for part in parsed.walk() if part.get_content_type() == "image/png"]
    assert f'src="cid:{logo["Content-ID"][1:-1]}"' in html


def test_account_mail_has_it_too_and_the_operators_sender_wins(client, mailoutbox, settings):
    user = make_user()
    client.post("/accounts/password/reset/", {"email": user.email})
    make_venue()
    settings.DEFAULT_FROM_EMAIL = "Front desk <desk@example.com>"
    client.post("/accounts/password/reset/", {"email": user.email})
    plain, styled = mailoutbox
    assert (plain.subject[:10], plain.alternatives) == ("[Cutcard] ", [])
    assert styled.subject.startswith("[Mill Lane Legion] ")
    assert styled.from_email == "Front desk <desk@example.com>"
    link = re.search(r"http://\S+", styled.body)[0]
    assert f'href="{link}"' in styled.alternatives[0].content
