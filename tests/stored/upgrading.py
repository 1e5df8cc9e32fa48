"""What the tests do to a stored database. It has its own settings, and so its own process."""

import gc
import gzip
import hashlib
import json
import logging
import re
import sys
from datetime import datetime
from pathlib import Path

import django
from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from tests.stored import finishing
from tests.stored.visiting import ANYBODY, DIRECTOR, Visitor, printed_by

# These differ each time that a page is shown.
_ONE_OFF = re.compile(
    r'(name="(csrfmiddlewaretoken|token|\S*created_at_\d)" value|data-(csrf|page-key))="[^"]*"'
)


def _page(response):
    if "spreadsheetml" in response["Content-Type"]:  # A workbook holds the time of its making.
        return {"status": response.status_code}
    text = _ONE_OFF.sub("", response.getvalue().decode(errors="replace"))
    return {"status": response.status_code, "digest": hashlib.sha256(text.encode()).hexdigest()}


def _verified(director, events):
    file, printed = settings.DATA_DIR / "proof.json", {}
    for event in events:
        for address in director.proof_addresses(event):
            if proof := director.answer(address).get("body"):
                file.write_text(json.dumps(proof))
                printed[address] = printed_by("verify", str(file)).splitlines()[-1]
    return printed


def _logged_errors():
    """A sweep outlives a broken table or event, and only logs it."""
    errors, handler = [], logging.Handler(logging.ERROR)
    handler.emit = lambda record: errors.append(handler.format(record))
    logging.getLogger().addHandler(handler)
    return errors


def use(record_path):
    """Migrate, read everything that the release recorded, and finish every event."""
    from core import clock, entropy
    from tournaments.running.simulation import tasks_run_at_once

    record = json.loads(gzip.decompress(Path(record_path).read_bytes()))
    visitors = {who: Visitor(key) for who, key in {ANYBODY: None, **record["sessions"]}.items()}
    director, events = visitors[DIRECTOR], record["events"]
    printed_by("migrate")
    now, seen = datetime.fromisoformat(record["now"]), {"errors": _logged_errors()}
    with entropy.seeded(2), clock.manual(now) as time, tasks_run_at_once():
        seen["audit"] = printed_by("audit")
        seen["answers"] = {
            who: {address: visitors[who].answer(address) for address in addresses}
            for who, addresses in record["answers"].items()
        }
        seen["pages"] = {
            who: {address: _page(visitors[who].get(address)) for address in addresses}
            for who, addresses in record["pages"].items()
        }
        finishing.finish(director, events, time)
        seen["outcomes"] = {event["slug"]: finishing.outcome(director, event) for event in events}
        seen["last audit"] = printed_by("audit")
        seen["verified"] = _verified(director, events)
    (settings.DATA_DIR / "seen.json").write_text(json.dumps(seen))


def undo(*applied):
    """Take back every migration but these, each named as `app.name`."""
    executor = MigrationExecutor(connection)
    order = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [(one, True) for one, _ in reversed(order) if str(one) not in applied]
    executor.migrate([], plan)


def replay():
    """An empty database is otherwise made in one step."""
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())


if __name__ == "__main__":
    gc.set_threshold(100_000)
    django.setup()
    {job.__name__: job for job in (use, undo, replay)}[sys.argv[1]](*sys.argv[2:])
