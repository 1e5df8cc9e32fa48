"""Using a site as its visitors do: by its addresses, with no import from the product.

A release's recorder and the tests of every later release both read through this.
"""

import csv
import io
import re

from django.conf import settings
from django.core.cache import cache
from django.core.management import call_command
from django.test import Client

API = "/api/v1"
EVERY_ROW = "?page_size=200"
ANYBODY, DIRECTOR, ADMINISTRATOR = "anybody", "Director", "Administrator"


def environment(currency, folder, database_url=""):
    """The secret key is fixed, because the stored sessions are signed with it."""
    return {
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "CUTCARD_SECRET_KEY": "only-for-the-stored-test-databases",
        "CUTCARD_CURRENCY": currency,
        "CUTCARD_DATA_DIR": str(folder),
        "DATABASE_URL": database_url,
        "REDIS_URL": "",
    }


def printed_by(*command):
    call_command(*command, stdout=(output := io.StringIO()))
    return output.getvalue()


def desk(event, page):
    return f"/admin/tournaments/event/{event['id']}/{page}"


def api(event, part=""):
    return f"{API}/tournaments/{event['slug']}/{part}"


def hidden_fields(page):
    return dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page))


class Visitor:
    def __init__(self, session=None):
        self.client = Client(SERVER_NAME="localhost")
        if session:
            self.client.cookies[settings.SESSION_COOKIE_NAME] = session

    def get(self, address):
        cache.clear()  # The clock stands still, so a rate limit would never lift.
        return self.client.get(address)

    def post(self, address, data=None, **options):
        cache.clear()
        response = self.client.post(address, data or {}, **options)
        assert response.status_code < 400, f"{address}: {response.status_code} {response.text}"
        return response

    def send(self, address, data):
        return self.post(address, data, content_type="application/json")

    def read(self, address):
        answer = self.answer(address)
        assert answer["status"] == 200, f"{address}: {answer['status']}"
        return answer["body"]

    def rows(self, address):
        return self.read(address + EVERY_ROW)["results"]

    def answer(self, address):
        """JSON or CSV as plain data. Of a refusal, only its status: the wording may change."""
        response = self.get(address)
        if response.status_code != 200:
            return {"status": response.status_code}
        text = response.getvalue().decode("utf-8-sig")
        is_csv = response["Content-Type"].startswith("text/csv")
        return {"status": 200, "body": _spreadsheet(text) if is_csv else response.json()}

    def order(self, event, name):
        """Confirm a director's order, if the event can take it now."""
        address = desk(event, f"act/{name}/")
        shown = self.get(address)
        if shown.status_code == 200:
            done = self.post(address, hidden_fields(shown.text) | {"reason": "To finish the event"})
            assert done.status_code == 302, f"{address} was not carried out"

    def proof_addresses(self, event):
        tables = self.rows(api(event, "bracket/"))
        for number in sorted({table["round"] for table in tables}):
            yield api(event, f"rounds/{number}/proof/")
        for draw in self.rows(api(event, "draws/")):
            yield api(event, f"draws/{draw['id']}/proof/")
        yield from (f"{API}/tables/{table['code']}/proof/" for table in tables if table["code"])


def _spreadsheet(text):
    """Cells by their heading, so that a column can be added. Totals follow an empty row."""
    headings, *rows = csv.reader(io.StringIO(text))
    end = rows.index([]) if [] in rows else len(rows)
    return {
        "headings": dict.fromkeys(headings, True),
        "rows": [dict(zip(headings, row, strict=True)) for row in rows[:end]],
        "totals": dict(rows[end + 1 :]),
    }
