import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.test import Client
from django.urls import reverse
from rest_framework.authtoken.models import Token

from accounts import tokens
from core.realtime import credentials
from tests.support.desk import desk_url, member, room_event
from tests.support.events import make_event
from tests.support.people import make_user
from tests.tournaments.members.conftest import member_url
from tests.tournaments.staff.conftest import STAFF, browser_of, invite, join, manage, sign_in
from tournaments.desk.urls import PAGES
from tournaments.events import access, editing
from tournaments.models import Event
from tournaments.staff import jobs, roles


@pytest.mark.parametrize("job", ["Scorekeeper", "Desk cashier"])
def test_limited_staff_get_nothing_of_another_event(desk, director, job):
    own, other = (
        room_event(director, 2, start=False, name=name, private=True) for name in ("Mine", "Secret")
    )
    sam, phone = join(invite(desk, job, own))
    token = {"headers": {"Authorization": f"Token {tokens.renew(sam)}"}}
    for page in PAGES:
        keys = [1] * page.route.count("<")
        for method in ("GET", "POST"):
            assert phone.generic(method, desk_url(page.name, other, *keys)).status_code == 403
    for event, status in ((own, 200), (other, 404)):
        for page in ("", "bracket/", "screen/"):
            assert phone.get(event.get_absolute_url() + page).status_code == status
        assert Client().get(f"/api/v1/tournaments/{event.slug}/", **token).status_code == status
    socket = credentials.as_request({"query_string": b"", "headers": []}, sam.pk)
    assert [access.may_see(socket, event) for event in (own, other)] == [True, False]
    lists = ("event", "entry", "act")
    for address in ("/admin/", *(f"/admin/tournaments/{name}/" for name in lists)):
        assert "Secret" not in phone.get(address).text
    assert "Mine" in phone.get("/admin/tournaments/event/").text
    for name, key in (("event", other.pk), ("entry", other.entries.first().pk)):
        for view in ("change", "history"):
            page = phone.get(reverse(f"admin:tournaments_{name}_{view}", args=[key]), follow=True)
            assert "Secret" not in page.text


def test_a_limited_scorekeeper_posts_no_result_to_a_public_event(desk, director, event):
    other = room_event(director, 0, start=False)
    sam, _ = join(invite(desk, event=event))
    sent = {
        "headers": {"Authorization": f"Token {tokens.renew(sam)}"},
        "content_type": "application/json",
    }
    statuses = [
        Client().post(f"/api/v1/tournaments/{one.slug}/results/", **sent).status_code
        for one in (event, other)
    ]
    assert statuses == [400, 403]


def test_admins_way_to_a_public_page_names_no_other_event(desk, event):
    _, phone = join(invite(desk, event=event))
    other = make_event(private=True)
    keys = [ContentType.objects.get_for_model(other).pk, other.pk]
    shortcut = reverse("admin:view_on_site", args=keys)
    assert desk.get(shortcut).url.endswith(other.get_absolute_url())
    assert phone.get(shortcut).status_code == 403


def test_a_cashier_for_one_night_then_keeps_only_its_players_records(desk, director):
    night, stranger = room_event(director, 2, start=False), make_user("Stranger")
    _, phone = join(invite(desk, "Desk cashier", night))
    player = night.entries.first().user
    pages = [
        member_url("change", player),
        member_url("changelist"),
        member_url("change", stranger),
        member_url("duplicates", player),
        member_url("merge", stranger, player),
    ]
    assert [phone.get(page).status_code for page in pages] == [200] * 5
    Event.objects.update(status=Event.Status.CANCELLED, ended_at=night.starts_at)
    assert [phone.get(page).status_code for page in pages] == [200, 403, 403, 403, 403]


def test_deleting_their_draft_does_not_lift_the_limit(desk, event):
    draft = editing.copy(event)
    sam, _ = join(invite(desk, event=draft))
    waiting = invite(desk, event=draft)
    assert desk.post(f"/admin/tournaments/event/{draft.pk}/delete/", {"post": "yes"}).url
    assert not roles.events_for(sam).exists()
    assert Client().get(waiting).status_code == 404
    assert "No event" in desk.get(STAFF).text


def test_access_ends_at_once_with_sessions_tokens_and_sockets(desk, event):
    sam, phone = join(invite(desk, event=event))
    offers = [(tokens.renew(sam), ""), (None, phone.session.session_key)]
    sockets, tablet = credentials.identify(offers), browser_of(sam)
    assert not credentials.lapsed(sockets)
    assert "signed out everywhere" in manage(desk, sam, "remove").text
    assert credentials.lapsed(sockets) == set(sockets)
    assert not Token.objects.exists()
    for client in (phone, tablet):
        assert client.get("/settings/").status_code == 302
    sign_in(phone, "Sam")
    assert phone.get(desk_url("scores", event), follow=True).status_code == 403
    assert "not on the staff any more" in manage(desk, sam, "change", job="Scorekeeper").text
    lines = LogEntry.objects.order_by("pk").values_list("user__name", "change_message")
    made = f"Made Scorekeeper, at event {event.pk}."
    assert list(lines) == [("Dee", made), ("Dee", "Removed from staff.")]
    phone.post(invite(desk), {"accept": ""})  # Back next week.
    assert phone.get(desk_url("scores", event)).status_code == 200


def test_a_wider_job_keeps_their_session_and_a_narrower_one_ends_it(desk, event):
    sam, phone = join(invite(desk, event=event))
    manage(desk, sam, "change", job="Scorekeeper", event="")
    assert (roles.limit_of(sam), phone.get("/admin/").status_code) == (None, 200)
    manage(desk, sam, "change", job="Scorekeeper", event=event.pk)
    assert (roles.limit_of(sam), phone.get("/admin/").status_code) == ({event.pk}, 302)


def test_a_director_manages_only_those_whom_they_could_have_invited(desk, director, root):
    for person in (root, director, member("Director"), member("Cashier")):
        assert manage(desk, person, "remove").status_code == 403
    assert "cannot give" in manage(desk, member("Scorekeeper"), "change", job="Director").text


def test_the_last_superuser_stays_one_on_every_page(root):
    client = browser_of(root)
    make_user("Banned", staff=True, is_superuser=True, is_active=False)
    form = f"/admin/accounts/user/{root.pk}/change/"
    for page in (
        manage(client, root, "remove"),
        manage(client, root, "change", job="Director"),
        client.post(form, {"name": "Root", "is_staff": "on"}),
        client.post(form, {"name": "Root", "is_superuser": "on"}),
    ):
        assert "is the only superuser" in page.text
    heir = make_user("Heir", staff=True, is_superuser=True)
    assert manage(client, root, "remove").redirect_chain[-1][0] == "/accounts/login/"
    root.refresh_from_db()
    assert (root.is_staff, root.is_superuser, jobs.may_manage(root, heir)) == (False,) * 3


def test_unticking_staff_in_admin_signs_them_out_too(root, django_capture_on_commit_callbacks):
    phone = browser_of(sam := member("Scorekeeper"))
    private = make_event(private=True)
    groups = list(sam.groups.values_list("pk", flat=True))
    with django_capture_on_commit_callbacks(execute=True):
        form = {"name": sam.name, "groups": groups}
        browser_of(root).post(f"/admin/accounts/user/{sam.pk}/change/", form)
    assert phone.get("/settings/").status_code == 302
    assert browser_of(sam).get(private.get_absolute_url()).status_code == 404
