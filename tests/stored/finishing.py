"""Bringing a stored site's events to their end, as its director and its sweeps would."""

import re
from datetime import datetime

from celery import current_app

from tests.stored.visiting import api, desk, hidden_fields

SWEEPS = (
    "tables.tasks.sweep_tables",
    "tournaments.tasks.sweep_events",
    "tournaments.tasks.sweep_mail",
)
ENDED = ("finished", "cancelled")
MOST_TURNS, SWEEPS_A_TURN, SECONDS_A_SWEEP = 100, 25, 60


def finish(director, events, time):
    for _ in range(MOST_TURNS):
        pages = [event | director.read(api(event)) for event in events]
        events = [event for event in pages if event["status"] not in ENDED]
        for event in events:
            _direct(director, event)
        if not any(event["status"] == "running" or event["in_person"] for event in events):
            starts = (
                datetime.fromisoformat(one["starts_at"]) for one in events if one["starts_at"]
            )
            time.now = max(time.now, min(starts, default=time.now))
        for _ in range(SWEEPS_A_TURN):
            time.advance(SECONDS_A_SWEEP)
            for name in SWEEPS:
                current_app.tasks[name]()
        if not events:
            return
    raise AssertionError(f"These never ended: {[event['slug'] for event in events]}")


def _direct(director, event):
    if event["status"] == "draft":
        director.post(desk(event, "publish/"))
    director.order(event, "resume")
    if event["in_person"]:
        director.order(event, "start")
        listed = director.get(desk(event, "scores/")).text
        for address in re.findall(rf'href="({desk(event, "scores/")}\d+/)"', listed):
            _score(director, address)


def _score(director, address):
    """The higher seat has the higher stack. A table that waits for a draw refuses, until later."""
    sheet = director.get(address).text
    if 'value="check"' not in sheet:  # It has its result.
        return
    form = {f"chips_{seat}": f"{seat}000" for seat in re.findall(r'name="chips_(\d)"', sheet)}
    checked = director.post(address, hidden_fields(sheet) | form | {"step": "check"})
    director.post(address, hidden_fields(checked.text) | form | {"step": "save"})


def outcome(director, event):
    """What does not depend on the cards, nor on seeds that are made after the upgrade."""
    page, standings = director.read(api(event)), director.rows(api(event, "standings/"))
    found = {name: page[name] for name in ("status", "entrants", "pool")}
    found["paid"] = sum(row["prize"] or 0 for row in standings)
    found["people"] = sorted(row["player"]["id"] for row in standings if not row["player"]["bot"])
    if event["in_person"]:
        found["first seating"] = director.answer(api(event, "rounds/1/proof/"))
    return found
