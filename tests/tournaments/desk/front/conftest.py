import io
import re
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from tests.support.events import make_event
from tests.support.people import make_staff
from tournaments.staff import roles


def words(page):
    return " ".join(re.sub(r"<[^>]+>", "", page.text).split())


class Desk:
    """A cashier's browser, at one event."""

    def __init__(self, client, event, user):
        self.client, self.event, self.user = client, event, user
        client.force_login(user)

    def url(self, page):
        return reverse(f"admin:desk_{page}", args=[self.event.pk])

    def get(self, page, /, **query):
        return self.client.get(self.url(page), query, follow=True)

    def post(self, page, query="", **data):
        return self.client.post(self.url(page) + query, data, follow=True)

    def walk_in(self, name, **details):
        return self.post("walk_in", **{"name": name, "token": uuid4(), "check_in": "on"} | details)

    def upload(self, content):
        content = content.encode() if isinstance(content, str) else content
        return self.post("import", file=SimpleUploadedFile("list", content))

    def choose(self, previewed, **choices):
        """Send a preview's form as a browser would, with some of it changed."""
        fields = dict(
            re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', previewed.text)
        )
        for name, options in re.findall(r'<select id="([\w-]+)".*?>(.*?)</select>', previewed.text):
            selected = re.search(r'"([^"]*)" selected', options) or re.search(r'"([^"]*)"', options)
            fields[name] = selected[1]
        fields |= dict.fromkeys(re.findall(r'name="([\w-]+)" checked', previewed.text), "on")
        fields |= {name.replace("__", "-"): value for name, value in choices.items()}
        return self.post("import", **{k: v for k, v in fields.items() if v is not None})

    def confirm(self, previewed, **choices):
        return self.choose(previewed, confirm="", **choices)

    def cash_page(self, entry):
        return self.client.get(reverse("admin:desk_cash", args=[self.event.pk, entry.pk]))

    def press(self, page, action, **typed):
        """Send the form that this button is in, as the page had it."""
        [form] = [one for one in page.text.split("<form") if f'value="{action}"' in one]
        hidden = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', form))
        sent = hidden | {"action": action} | typed
        return self.client.post(page.request["PATH_INFO"], sent, follow=True)

    def cash(self, entry, action, **typed):
        return self.press(self.cash_page(entry), action, **typed)

    def entry(self, name):
        return self.event.entries.get(user__name=name)

    def names(self):
        entered = self.event.entries.filter(status="entered").order_by("position")
        return list(entered.values_list("user__name", flat=True))

    def log(self):
        return list(self.event.acts.order_by("pk").values_list("action", flat=True))


@pytest.fixture
def event(db, clock):
    director = make_staff("Dora", roles.VIEW, roles.WORK_DESK, roles.DIRECT)
    return make_event(in_person=True, director=director)


@pytest.fixture
def desk(client, event):
    return Desk(client, event, make_staff("Cass", roles.VIEW, roles.WORK_DESK))


@pytest.fixture
def shell(event, tmp_path):
    def run(content, *options, slug=event.slug):
        (path := tmp_path / "list.csv").write_text(content)
        call_command("import_entrants", slug, path, *options, stdout=(out := io.StringIO()))
        return out.getvalue()

    return run
