"""Writes this folder's files with the release's own code. docs/backups.md says how to run it."""
# ruff: noqa: I001 (some of the release's modules have since moved)

import gzip
import html
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import django

from tests.stored import finishing, surface
from tests.stored.visiting import (
    ADMINISTRATOR,
    ANYBODY,
    API,
    DIRECTOR,
    EVERY_ROW,
    Visitor,
    api,
    desk,
    environment,
    printed_by,
)

FOLDER = Path(__file__).parent
START = datetime(2030, 3, 1, 18, 0, tzinfo=UTC)
SITES = {"play": "PLAY", "cash": "EUR"}
# Each file is the proof at this address, the first table's where there is none.
PROOFS = {
    "play": {
        "table-cruise": ("online-cruise", None),
        "table-elimination": ("online-elimination", None),
        "table-series": ("online-series", None),
        "seating-online": ("online-series", "rounds/2/proof/"),
        "draw": ("online-series", "draws/"),
    },
    "cash": {
        "seating-in-person": ("room-finished", "rounds/1/proof/"),
        "seating-corrected": ("room-reopened", "rounds/2/proof/"),
        "draw-voided": ("room-voided-draw", "draws/"),
    },
}


def write(name, content):
    text = content if isinstance(content, str) else json.dumps(content, indent=1, sort_keys=True)
    path = FOLDER / name
    path.parent.mkdir(exist_ok=True)
    data = f"{text}\n".encode()
    path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def dump(database_url):
    from django.db import connection

    from config.local_services import find_program

    if not database_url:
        return "\n".join(connection.connection.iterdump())
    command = [find_program("pg_dump", "postgresql"), "--no-owner", "--no-privileges"]
    text = subprocess.check_output([*command, "--rows-per-insert=500", database_url], text=True)
    # What is left is plain SQL, which names no setting or psql command of one version.
    return re.sub(r"(?m)^(--|SET |\\|SELECT pg_catalog\.set_config).*\n", "", text)


def sign_everybody_in():
    from django.contrib.sessions.models import Session

    from accounts.models import User

    sessions = {}
    for user in User.objects.filter(kind="player", is_active=True).order_by("pk"):
        (client := Visitor().client).force_login(user)
        sessions[user.name] = client.session.session_key
    Session.objects.update(expire_date=START.replace(year=2200))
    return sessions


def addresses(sessions, events):
    """Who asks for what."""
    from tables.models import Table
    from tournaments.models import Entry, Event

    director = Visitor(sessions[DIRECTOR])
    yield from ((ANYBODY, f"{API}/{name}/{EVERY_ROW}") for name in ("tournaments", "tables"))
    for event in events:
        lists = (f"{name}/{EVERY_ROW}" for name in ("bracket", "standings", "draws"))
        yield from ((DIRECTOR, api(event, part)) for part in ("", "plan/", *lists))
        yield from ((DIRECTOR, address) for address in director.proof_addresses(event))
        yield from ((DIRECTOR, desk(event, page)) for page in ("players/export/", "money.csv"))
        yield DIRECTOR, f"/events/{event['slug']}/standings.csv"
    for hidden in Event.objects.filter(private=True) | Event.objects.filter(status="draft"):
        yield ANYBODY, f"{API}/tournaments/{hidden.slug}/"
        yield ANYBODY, f"{API}/tournaments/{hidden.slug}/?invite={hidden.invitation}"
    for name in sessions:
        own = ("/settings/data/", f"{API}/wallet/", f"{API}/wallet/statement/{EVERY_ROW}")
        yield from ((name, address) for address in own)
        for slug in Entry.objects.filter(user__name=name).values_list("event__slug", flat=True):
            yield name, f"{API}/tournaments/{slug}/entry/"
        for code in Table.objects.filter(seats__user__name=name).values_list("code", flat=True):
            yield from ((name, f"/tables/{code}/{part}/") for part in ("chat", "hands"))


def crawl(visitor, starts, most):
    """Each of `starts`, and at most so many of each kind of page that links lead to."""
    from django.urls import resolve

    queue, kinds, opened = list(starts), Counter(), []
    for address in queue:
        page = visitor.get(address)
        if page.status_code != 200:
            continue
        opened.append(address)
        is_html = page["Content-Type"].startswith("text/html")
        for link in re.findall(r'<a [^>]*href="(/[^"#]*)', page.text) if is_html else ():
            link = html.unescape(link)
            match = resolve(link.partition("?")[0])
            kind = match.route, match.kwargs.get("name")
            if link not in queue and kinds[kind] < most:
                kinds[kind] += 1
                queue.append(link)
    return opened


def pages(visitors, events):
    public = [f"/events/{one['slug']}/{page}" for one in events for page in ("", "bracket/")]
    public += [f"/events/{events[0]['slug']}/embed/"]
    for table in visitors[ANYBODY].rows(f"{API}/tables/")[:3]:
        public += [f"/tables/{table['code']}/{page}" for page in ("", "replay/", "frames/")]
    staff = [desk(one, page) for one in events for page in ("control/", "players/")]
    return {
        ANYBODY: crawl(visitors[ANYBODY], ["/", *public], 3),
        DIRECTOR: crawl(visitors[DIRECTOR], staff, 2),
        ADMINISTRATOR: crawl(visitors[ADMINISTRATOR], ["/admin/"], 1),
        "Player 1": crawl(visitors["Player 1"], ["/my/"], 1),
        "Player 3": crawl(visitors["Player 3"], ["/my/", "/practice/"], 1),
    }


def write_downloads(site, director):
    for name, (slug, part) in PROOFS[site].items():
        event = {"slug": slug}
        if part == "draws/":
            part += f"{director.rows(api(event, part))[0]['id']}/proof/"
        if part:
            write(f"proofs/{name}.json", director.read(api(event, part)))
        else:
            table = f"{API}/tables/{director.rows(api(event, 'bracket/'))[0]['code']}"
            write(f"proofs/{name}.json", director.read(f"{table}/proof/"))
            write(f"scripts/{name}.json", director.read(f"{table}/script/"))
            played = printed_by("replay", str(FOLDER / f"scripts/{name}.json"))
            write(f"scripts/{name}.out", played.rstrip())
        checked = printed_by("verify", str(FOLDER / f"proofs/{name}.json"))
        write(f"proofs/{name}.out", checked.rstrip())


def write_surface():
    write("api-schema.json", surface.api_schema())
    parts = (*surface.INTERFACES, "migration_files", "trigger_sql")
    write("surface.json", {part: getattr(surface, part)() for part in parts})


def make_site(site, database_url):
    from core import clock, entropy
    from tests.stored.dc585a3 import scenes
    from tournaments.models import Event
    from tournaments.rehearsal import tasks_run_at_once

    printed_by("migrate")
    name = f"databases/{site}.{'postgresql' if database_url else 'sqlite'}"
    with entropy.seeded(1), clock.manual(START) as time, tasks_run_at_once():
        getattr(scenes, f"{site}_site")(time)
        sessions = sign_everybody_in()
        write(f"{name}.sql.gz", dump(database_url))
        events = list(Event.objects.order_by("pk").values("id", "slug", "status", "in_person"))
        visitors = {who: Visitor(sessions.get(who)) for who in (ANYBODY, *sessions)}
        answers = {}
        for who, address in addresses(sessions, events):
            answers.setdefault(who, {})[address] = visitors[who].answer(address)
        record = {"currency": SITES[site], "now": time.now.isoformat(), "sessions": sessions}
        record |= {"events": events, "answers": answers, "pages": pages(visitors, events)}
        record["audit"], director = printed_by("audit"), visitors[DIRECTOR]
        if not database_url:
            write_downloads(site, director)
            write_surface()
        finishing.finish(director, events, time)
        record["outcomes"] = {event["slug"]: finishing.outcome(director, event) for event in events}
        write(f"{name}.json.gz", record)
        print(name, printed_by("audit"), end="")


def main(release, site=None, database_url=""):
    sys.dont_write_bytecode = True
    sys.path[0] = release  # In place of this checkout, of which only `tests` is in use.
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= environment(SITES.get(site, ""), scratch, database_url)
        django.setup()
        assert Path(sys.modules["config"].__file__).is_relative_to(release)
        if site:
            make_site(site, database_url)
            return
        from config.local_services import Postgres

        for site in SITES:
            command = [sys.executable, "-m", __spec__.name, release, site]
            subprocess.run(command, check=True)
            with tempfile.TemporaryDirectory() as folder, Postgres(Path(folder)) as server:
                subprocess.run([*command, server.url], check=True)


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()), *sys.argv[2:])
