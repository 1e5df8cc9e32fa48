"""A throwaway database of either kind, read with no help from the product."""

import gzip
import json
import re
import sqlite3
import uuid
from contextlib import closing
from pathlib import Path

import psycopg

from config.processes import Processes
from tests.stored.visiting import environment

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))
FIRST_RELEASE = Path(__file__).parent / "dc585a3"
assert FIRST_RELEASE in RELEASES


class Database:
    url = ""

    def load(self, release, site):
        stem = release / "databases" / f"{site}.{self.vendor}"
        self.record_path = Path(f"{stem}.json.gz")
        self.record = json.loads(gzip.decompress(self.record_path.read_bytes()))
        self.run_script(gzip.decompress(Path(f"{stem}.sql.gz").read_bytes()).decode())
        return self

    def as_copy_of(self, other):
        self.record_path, self.record = other.record_path, other.record
        self.copy_rows(other)
        return self

    def query(self, sql):
        with closing(self.connect()) as connection:
            cursor = connection.execute(sql)
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def rows(self):
        return {name: self.query(f'SELECT * FROM "{name}" ORDER BY 1') for name in self.tables()}

    def run(self, *command, module="config", currency=None):
        variables = environment(currency or self.record["currency"], self.folder, self.url)
        log = self.folder / "output"
        with log.open("w") as output, Processes(variables, output) as processes:
            status = processes.run(*command, module=module)
        assert status == 0, log.read_text()


class Sqlite(Database):
    vendor = "sqlite"

    def __init__(self, folder):
        self.folder = folder

    def connect(self):
        return sqlite3.connect(self.folder / "cutcard.sqlite3")

    def run_script(self, sql):
        with closing(self.connect()) as connection:
            connection.executescript(f"PRAGMA synchronous=OFF; {sql}")

    def copy_rows(self, other):
        with closing(other.connect()) as source, closing(self.connect()) as connection:
            source.backup(connection)

    def tables(self):
        listed = self.query("SELECT name FROM sqlite_master WHERE type = 'table'")
        return [row["name"] for row in listed if row["name"] != "sqlite_sequence"]

    def schema(self):
        """Each definition in pieces, because the order of a table's columns means nothing."""
        listed = self.query("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL")
        return {(row["name"], *sorted(re.split(r"[,()]\s*", row["sql"]))) for row in listed}


class Postgresql(Database):
    vendor = "postgresql"
    DEFINITIONS = (
        "SELECT table_name, column_name, data_type, character_maximum_length, is_nullable,"
        " is_identity FROM information_schema.columns WHERE table_schema = 'public'",
        "SELECT conrelid::regclass::text AS owner, conname, contype, condeferrable"
        " FROM pg_constraint WHERE connamespace = 'public'::regnamespace",
        "SELECT tablename, indexname FROM pg_indexes WHERE schemaname = 'public'",
        "SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal",
        "SELECT proname, prosrc FROM pg_proc WHERE pronamespace = 'public'::regnamespace",
    )

    def __init__(self, folder, server):
        self.folder, self.server, self.name = folder, server, f"stored_{uuid.uuid4().hex}"
        self.url = f"{server.url.rpartition('/')[0]}/{self.name}"
        self._on_the_server(f"CREATE DATABASE {self.name}")

    def _on_the_server(self, sql):
        with psycopg.connect(self.server.url, autocommit=True) as connection:
            connection.execute(sql)

    def copy_rows(self, other):
        self._on_the_server(f"DROP DATABASE {self.name}")
        self._on_the_server(f"CREATE DATABASE {self.name} TEMPLATE {other.name}")

    def connect(self):
        return psycopg.connect(self.url, autocommit=True)

    def run_script(self, sql):
        with self.connect() as connection:
            connection.execute(sql)

    def tables(self):
        listed = self.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        return [row["tablename"] for row in listed]

    def schema(self):
        """PostgreSQL numbers a key's name if that was taken, as by a table since dropped."""
        return {
            tuple(re.sub(r"_pkey\d$", "_pkey", str(value)) for value in row.values())
            for sql in self.DEFINITIONS
            for row in self.query(sql)
        }
