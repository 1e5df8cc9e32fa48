"""The backups that the site keeps in its data folder (docs/backups.md)."""

import logging
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from config import dumping
from config.dumping import BackupError
from core import clock

logger = logging.getLogger(__name__)

DAILY, MANUAL = "daily", "manual"
MANUAL_KEPT = 5
# A backup must not take the room that tonight's moves and sales need.
SPARE_BYTES = 200 * 2**20
_STAMP = "%Y%m%d-%H%M%S"
_NAME = re.compile(rf"cutcard-(\d{{8}}-\d{{6}})-({DAILY}|{MANUAL})\.(sqlite3|dump)")


class Backup(NamedTuple):
    made_at: datetime
    kind: str
    path: Path
    size: int


class BusyError(BackupError):
    pass


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def kept() -> list[Backup]:
    """Newest first. A file has such a name only once it is whole."""
    found = []
    for path in folder().glob("cutcard-*"):
        if named := _NAME.fullmatch(path.name):
            with suppress(FileNotFoundError, ValueError):  # Just pruned, or no real date.
                made_at = datetime.strptime(named[1], _STAMP).replace(tzinfo=UTC)
                found.append(Backup(made_at, named[2], path, path.stat().st_size))
    return sorted(found, reverse=True)


def latest() -> Backup | None:
    return next(iter(kept()), None)


def last_failure() -> str:
    """Why the last try failed, or nothing if it did not."""
    try:
        return (folder() / "failure.txt").read_text() or "The disk is full."
    except OSError:
        return ""


def is_being_made() -> bool:
    if not any(folder().glob(dumping.PARTIAL_FILES)):
        return False
    try:
        with _turn():
            return False  # A crash left that file.
    except BackupError as error:
        return isinstance(error, BusyError)


def make(kind: str) -> Backup:
    """Older ones are deleted only once this one is safely stored."""
    with _turn():
        made_at = clock.now().astimezone(UTC).replace(microsecond=0)
        path = folder() / f"cutcard-{made_at.strftime(_STAMP)}-{kind}{dumping.suffix()}"
        note = folder() / "failure.txt"
        try:
            for left_by_a_crash in folder().glob(dumping.PARTIAL_FILES):
                left_by_a_crash.unlink()
            if problem := dumping.obstacle():
                raise BackupError(problem)
            if not path.exists():  # A double click may come within one second.
                _check_room()
                dumping.write(path)
            note.unlink(missing_ok=True)
            _prune(kind, path)
        except (BackupError, OSError) as error:
            cause = f"{error.strerror}." if isinstance(error, OSError) else str(error)
            with suppress(OSError):
                note.write_text(cause)
            raise BackupError(cause) from None
        return Backup(made_at, kind, path, path.stat().st_size)


def keep_daily() -> None:
    ages = (clock.now() - one.made_at for one in kept() if one.kind == DAILY)
    # One from the future was made while the clock was wrong, and must not hold up the rest.
    if settings.CUTCARD_DAILY_BACKUPS and not any(age.days == 0 for age in ages):
        try:
            make(DAILY)
        except BusyError:
            return
        except BackupError as error:
            logger.error("The daily backup failed: %s", error)


def _check_room() -> None:
    needed, free = dumping.most_bytes() + SPARE_BYTES, shutil.disk_usage(folder()).free
    if free < needed:
        raise BackupError(
            f"The disk has {free // 2**20:,} MB free. A backup needs {-(-needed // 2**20):,} MB, "
            "so as to leave room for play. Free some space."
        )


def _prune(kind: str, newest: Path) -> None:
    most = settings.CUTCARD_DAILY_BACKUPS if kind == DAILY else MANUAL_KEPT
    older = [one for one in kept() if one.kind == kind and one.path != newest]
    for one in older[most - 1 :]:
        one.path.unlink(missing_ok=True)


@contextmanager
def _turn() -> Iterator[None]:
    """One backup at a time, over all processes. The system frees the lock if its holder dies."""
    try:
        folder().mkdir(mode=0o700, exist_ok=True)
        lock = (folder() / "lock").open("a")
    except OSError as error:
        raise BackupError(f"{folder()}: {error.strerror}.") from None
    with lock:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise BusyError("A backup is being made already.") from None
        yield
