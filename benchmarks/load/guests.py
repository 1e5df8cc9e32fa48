"""An event in a room, and staff to import its guests. It runs as a process of its own."""

import json
import sys
from pathlib import Path
from typing import Any

import django

django.setup()

from django.test import Client
from django.urls import reverse

from accounts.models import User
from core import clock
from tournaments.events import editing, terms
from tournaments.models import Event
from wallet import ledger

BUY_IN = 10_00


def desk() -> dict[str, Any]:
    """Two events, so that the first list makes accounts and the second finds them."""
    staff, client = User.objects.create_superuser("desk@example.com", "Desk"), Client()
    client.force_login(staff)
    settings = {"format": "series", "in_person": True, "buy_in": BUY_IN, "fee": 1_00}
    events = [
        editing.create_and_publish(staff, name="Load", starts_at=clock.after(3600), **settings).pk
        for _ in range(2)
    ]
    return {
        "session": client.session.session_key,
        "events": [[key, reverse("admin:desk_import", args=[key])] for key in events],
    }


def imported(event_id: int) -> list[int]:
    event = Event.objects.get(pk=event_id)
    paid = ledger.balance(ledger.pool_account(event.reference)) // BUY_IN
    return [terms.entered(event).count(), paid]


if __name__ == "__main__":
    jobs: dict[str, Any] = {"desk": desk, "imported": imported}
    name, answer, *numbers = sys.argv[1:]
    Path(answer).write_text(json.dumps(jobs[name](*map(int, numbers))))
