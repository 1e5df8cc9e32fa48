"""Copying the database to a file as of one moment, while the site goes on writing."""

import os
import sqlite3
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from django.db import connection
from psycopg import pq
from psycopg.conninfo import make_conninfo

from config.local_services import MissingProgramError, find_program

PARTIAL_FILES = ".cutcard-*.partial*"  # with SQLite's journal
LOCK_SECONDS = 30
STEPS_BETWEEN_SYNCS = 100_000  # of SQLite's, which copy some megabytes


class BackupError(Exception):
    pass


def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


def _sqlite_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def suffix() -> str:
    return ".sqlite3" if is_sqlite() else ".dump"


def obstacle() -> str:
    """Why no backup can be made here, with the remedy."""
    if is_sqlite():
        return "" if _sqlite_file().exists() else "There is no database. Check CUTCARD_DATA_DIR."
    try:
        find_program("pg_dump", "postgresql-client")
    except MissingProgramError as error:
        return f"{error}. Or run pg_dump --format=custom on a machine that has it."
    return ""


def most_bytes() -> int:
    if is_sqlite():
        files = (_sqlite_file(), Path(f"{_sqlite_file()}-wal"))
        return sum(file.stat().st_size for file in files if file.exists())
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        return int(cursor.fetchone()[0])


def write(file: Path) -> None:
    """The file appears whole or not at all. Only its owner can read it: it holds seeds."""
    if problem := obstacle():
        raise BackupError(problem)
    if os.path.lexists(file):
        raise BackupError("File exists")
    handle, name = tempfile.mkstemp(".partial", ".cutcard-", file.parent)
    partial = Path(name)
    try:
        with os.fdopen(handle, "wb") as opened:
            (_copy_sqlite if is_sqlite() else _dump_postgresql)(partial)
            os.fsync(opened)
        _name_for_good(partial, file)
    finally:
        for left in (partial, Path(f"{partial}-journal")):
            left.unlink(missing_ok=True)


def _name_for_good(partial: Path, file: Path) -> None:
    partial.rename(file)
    with suppress(OSError):  # Not every system can sync a folder.
        folder = os.open(file.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _copy_sqlite(file: Path) -> None:
    """It only reads, on a connection of its own, so no writer waits for it."""
    try:
        live = sqlite3.connect(_sqlite_file(), timeout=LOCK_SECONDS)
        with closing(live), file.open("ab") as growing:
            # One large sync at the end would hold up every commit on the same disk.
            live.set_progress_handler(lambda: os.fsync(growing), STEPS_BETWEEN_SYNCS)
            live.execute("VACUUM INTO ?", [str(file)])
    except sqlite3.Error as error:
        raise BackupError(f"SQLite says: {error}.") from None


def _dump_postgresql(file: Path) -> None:
    known = {option.keyword.decode() for option in pq.Conninfo.get_defaults()}
    given = connection.get_connection_params()
    options = {name: value for name, value in given.items() if name in known}
    # Anybody on the machine can read a command line.
    password = {"PGPASSWORD": options.pop("password")} if "password" in options else {}
    command = [
        find_program("pg_dump", "postgresql-client"),
        *("--format=custom", "--no-password", f"--lock-wait-timeout={LOCK_SECONDS}s"),
        *(f"--file={file}", f"--dbname={make_conninfo(**options)}"),
    ]
    done = subprocess.run(
        command, env=os.environ | password, capture_output=True, errors="replace", check=False
    )
    if done.returncode:
        cause = " ".join(done.stderr.split())[:500] or "pg_dump was stopped."
        too_old = "version mismatch" in cause
        raise BackupError(cause + ". Install the server’s version of pg_dump." * too_old)
