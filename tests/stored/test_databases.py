"""Each release's databases, upgraded on SQLite and on PostgreSQL."""

import json
from functools import cache

import pytest

from blackjack.rules import Rules
from tests.stored import changes
from tests.stored.databases import FIRST_RELEASE, RELEASES, Postgresql, Sqlite
from tests.stored.losses import losses

SITES = ("play", "cash")
VENDORS = (
    pytest.param("sqlite", marks=pytest.mark.sqlite),
    pytest.param("postgresql", marks=pytest.mark.services),
)
UPGRADING = "tests.stored.upgrading"
# `migrate` adds to these for each new model, permission or role, and never takes away.
GROWING = ("django_content_type", "auth_permission", "auth_group", "auth_group_permissions")

pytestmark = pytest.mark.slow
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
each_site = pytest.mark.parametrize("site", SITES)
each_vendor = pytest.mark.parametrize("vendor", VENDORS)


@pytest.fixture(scope="module")
def empty(request, tmp_path_factory):
    def make(vendor):
        folder = tmp_path_factory.mktemp(vendor)
        if vendor == "sqlite":
            return Sqlite(folder)
        return Postgresql(folder, request.getfixturevalue("postgres"))

    return make


def use(database):
    database.run("use", str(database.record_path), module=UPGRADING)
    return json.loads((database.folder / "seen.json").read_text())


@pytest.fixture(scope="module")
def upgraded(empty):
    """A copy, since migrating takes a while."""

    @cache
    def once(release, site, vendor):
        (database := empty(vendor).load(release, site)).run("migrate")
        return database

    return lambda release, site, vendor: empty(vendor).as_copy_of(once(release, site, vendor))


@pytest.fixture(scope="module")
def used(upgraded):
    """What the release recorded, and what this code sees. It takes a while, so it is done once."""

    @cache
    def once(release, site, vendor):
        database = upgraded(release, site, vendor)
        return database.record, use(database)

    return once


@pytest.fixture(scope="module")
def new_site(empty):
    @cache
    def once(vendor):
        (database := empty(vendor)).run("migrate", currency="PLAY")
        return database, database.schema()

    return once


@each_release
@each_site
@each_vendor
class TestAnUpgradedSite:
    def test_passes_the_audit_with_all_that_it_had(self, used, release, site, vendor):
        record, seen = used(release, site, vendor)
        assert seen["audit"] == record["audit"]

    def test_gives_the_answers_that_it_gave(self, used, release, site, vendor):
        record, seen = used(release, site, vendor)
        expected = record["answers"]
        if release == FIRST_RELEASE:
            expected = changes.answers_now(expected, site)
        assert list(losses(expected, seen["answers"])) == []

    def test_opens_the_pages_that_it_opened(self, used, release, site, vendor):
        record, seen = used(release, site, vendor)
        opened = {
            who: {address: {"status": 200} for address in addresses}
            for who, addresses in record["pages"].items()
        }
        assert list(losses(opened, seen["pages"])) == []

    def test_ends_its_events_as_the_release_would(self, used, release, site, vendor):
        record, seen = used(release, site, vendor)
        assert list(losses(record["outcomes"], seen["outcomes"])) == []
        assert seen["errors"] == []
        assert seen["last audit"].startswith("All agree")
        assert set(seen["verified"].values()) == {"The proof holds."}

    def test_has_a_new_sites_schema_and_can_be_migrated_back(
        self, empty, upgraded, new_site, release, site, vendor
    ):
        database = empty(vendor).load(release, site)
        before, schema = database.rows(), database.schema()
        database = upgraded(release, site, vendor)
        assert database.schema() == new_site(vendor)[1]

        applied = (f"{row['app']}.{row['name']}" for row in before["django_migrations"])
        database.run("undo", *applied, module=UPGRADING)
        after = database.rows()
        for table in GROWING:
            after[table] = [row for row in after[table] if row in before[table]]
        if release == FIRST_RELEASE:
            before = changes.rows_migrated_back(before, site)
        assert list(losses(before, after)) == []
        assert database.schema() == schema


@each_vendor
def test_every_migration_in_turn_gives_the_schema_of_a_new_site(empty, new_site, vendor):
    database = empty(vendor)
    database.run("replay", module=UPGRADING, currency="PLAY")
    assert database.schema() == new_site(vendor)[1]


def age(database):
    """As a much later release finds it: settings are missing, and snapshots have an old shape."""
    defaults = Rules().as_json()
    script = ["""UPDATE tables_table SET snapshot = '{"version": 0}' WHERE snapshot NOT NULL"""]
    for table in ("tables_table", "bracket_round"):
        for row in database.query(f"SELECT id, rules FROM {table}"):
            stored = json.loads(row["rules"])
            kept = {name: value for name, value in stored.items() if value != defaults[name]}
            assert len(kept) < len(stored)
            script.append(f"UPDATE {table} SET rules = '{json.dumps(kept)}' WHERE id = {row['id']}")
    database.run_script(";".join(script))


@each_site
def test_missing_settings_and_old_snapshots_change_nothing(empty, used, site):
    age(database := empty("sqlite").load(FIRST_RELEASE, site))
    assert list(losses(used(FIRST_RELEASE, site, "sqlite")[1], use(database))) == []


ENTRIES_OF_DC585A3 = """
    SELECT entry.id, entry.user_id, entry.checked_in, entry.place AS final_place,
        entrant.id AS entrant, entrant.bracket_id, entrant.number, entrant.place,
        coalesce(entrant.value, entry.value) AS value, coalesce(entrant.may_win, TRUE) AS may_win
    FROM tournaments_entry entry JOIN tournaments_event event ON event.id = entry.event_id
    LEFT JOIN bracket_entrant entrant
        ON entrant.bracket_id = event.bracket_id AND entrant.user_id = entry.user_id
    ORDER BY entry.id
"""
ENTRIES = """
    SELECT entry.id, entrant.user_id, entrant.checked_in,
        CASE WHEN event.status = 'finished' THEN entry.place END AS final_place,
        CASE WHEN entrant.bracket_id IS NOT NULL THEN entrant.id END AS entrant,
        entrant.bracket_id, nullif(entrant.number, 0) AS number, entry.place, entrant.value,
        entry.may_win
    FROM tournaments_entry entry JOIN tournaments_event event ON event.id = entry.event_id
    JOIN bracket_entrant entrant ON entrant.id = entry.entrant_id
    ORDER BY entry.id
"""


@each_site
@each_vendor
def test_linking_entries_to_entrants_keeps_every_value(empty, upgraded, site, vendor):
    database = empty(vendor).load(FIRST_RELEASE, site)
    before = database.query(ENTRIES_OF_DC585A3)
    finals = database.query("SELECT id FROM bracket_round WHERE name = 'Final' ORDER BY id")
    unlinked = [row for row in before if row["entrant"] is None]
    assert any(row["value"] for row in unlinked)
    assert {bool(row["checked_in"]) for row in unlinked} == {False, site == "cash"}
    assert any(row["final_place"] for row in before)
    assert site == "play" or any(row["place"] and not row["final_place"] for row in before)
    assert not all(row["may_win"] for row in before)
    assert finals

    database = upgraded(FIRST_RELEASE, site, vendor)
    assert database.query(ENTRIES) == before
    assert database.query("SELECT id FROM bracket_round WHERE is_final ORDER BY id") == finals
    assert len(database.query("SELECT id FROM bracket_entrant")) == len(before)
    if site == "play":
        [seating] = database.query(
            'SELECT "rows" AS arrivals FROM bracket_arrivals ORDER BY session_id LIMIT 1'
        )
        arrivals = json.loads(seating["arrivals"]) if vendor == "sqlite" else seating["arrivals"]
        assert changes.FIRST_VALUE in arrivals[0]
