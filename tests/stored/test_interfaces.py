"""Whatever a release offered to other people's code is still there."""

import json
from copy import deepcopy

import pytest
from celery import current_app

from blackjack import engine
from blackjack.rules import Rules
from blackjack.scripts import reading
from config import urls
from tables.management.commands import verify
from tests.stored import changes, surface
from tests.stored.databases import FIRST_RELEASE, RELEASES
from tests.stored.losses import losses

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def recorded(part, release=FIRST_RELEASE):
    return json.loads((release / "surface.json").read_text())[part]


def released_schema(release=FIRST_RELEASE):
    return json.loads((release / "api-schema.json").read_text())


def lost(part, release=FIRST_RELEASE):
    before = recorded(part, release)
    now = surface.modules(before) if part == "modules" else getattr(surface, part)()
    if part == "routes":
        before, now = map(surface.one_for_each_app, (before, now))
    return list(losses(before, now))


@each_release
@pytest.mark.parametrize("part", surface.INTERFACES)
def test_nothing_is_lost(release, part):
    assert recorded(part, release)
    assert lost(part, release) == []


@each_release
def test_the_api_schema_loses_nothing(db, release):
    released = released_schema(release)
    before = surface.api(changes.schema_now(released) if release == FIRST_RELEASE else released)
    now = surface.api(surface.api_schema())
    assert list(losses(before, now)) == []


def test_the_defaults_of_the_first_settings_never_change():
    assert list(losses(recorded("formats")["cruise"]["rules"], Rules().as_json())) == []


def _without_flag(self, parser):
    parser.add_argument("--file", required=True)


@pytest.mark.parametrize(
    ("part", "change", "complaint"),
    [
        ("routes", lambda patch: patch.setattr(urls.urlpatterns[0], "pattern", "moved/"), "gone"),
        (
            "tasks",
            lambda patch: patch.delitem(current_app.tasks, "tables.tasks.sweep_tables"),
            "sweep_tables: is gone",
        ),
        (
            "commands",
            lambda patch: patch.setattr(verify.Command, "add_arguments", _without_flag),
            "verify: also demands --file",
        ),
        ("modules", lambda patch: patch.delattr(reading, "read_script"), "read_script: is gone"),
        (
            "modules",
            lambda patch: patch.setattr(engine, "apply", lambda command, table: None),
            "apply > table > position: was 0, is 1",
        ),
        (
            "modules",
            lambda patch: patch.setattr(engine, "apply", lambda table, command, now: None),
            "apply: also demands now",
        ),
    ],
)
def test_a_loss_is_noticed(monkeypatch, part, change, complaint):
    getattr(surface, part)()  # Tasks are found on first use.
    change(monkeypatch)
    assert complaint in "\n".join(lost(part))


def test_a_setting_that_is_no_longer_read_is_noticed(settings, tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/__init__.py").touch()
    (tmp_path / "config/settings.py").write_text("import os; os.getenv('PORT')")
    settings.BASE_DIR = tmp_path
    unread = recorded("variables").keys() - {"PORT"}
    assert sorted(lost("variables")) == sorted(f" > {name}: is gone" for name in unread)


def _schema_losses(change):
    before = released_schema()
    now = deepcopy(before)
    change(now["paths"], now["components"]["schemas"])
    return list(losses(surface.api(before), surface.api(now)))


EVENTS = "/api/v1/tournaments/"


@pytest.mark.parametrize(
    "change",
    [
        lambda paths, kinds: paths.pop(EVENTS),
        lambda paths, kinds: paths[EVENTS].pop("post"),
        lambda paths, kinds: paths[EVENTS]["get"]["parameters"].pop(),
        lambda paths, kinds: paths[EVENTS]["get"]["parameters"][0].update(required=True),
        lambda paths, kinds: paths[EVENTS]["get"]["responses"].pop("200"),
        lambda paths, kinds: kinds["Tournament"]["properties"].pop("description"),
        lambda paths, kinds: kinds["Tournament"]["properties"]["name"].update(type="integer"),
        lambda paths, kinds: kinds["Tournament"]["required"].remove("name"),
        lambda paths, kinds: kinds["FormatEnum"]["enum"].pop(),
        lambda paths, kinds: kinds["NewTournament"]["required"].append("venue"),
    ],
)
def test_a_loss_from_the_schema_is_noticed(change):
    assert _schema_losses(change)


def test_additions_and_new_wording_are_no_loss():
    def add(paths, kinds):
        paths["/api/v1/leagues/"] = paths[EVENTS]
        paths[EVENTS]["get"]["description"] = "In other words."
        paths[EVENTS]["get"]["parameters"].insert(0, {"in": "query", "name": "league"})
        kinds["Tournament"]["properties"]["league"] = {"type": "string"}
        kinds["Tournament"]["required"].insert(0, "league")
        kinds["FormatEnum"]["enum"].insert(0, "league")

    assert _schema_losses(add) == []
