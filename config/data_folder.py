"""One `serve` for each data folder: a second would not hear of the first one's changes."""

import os
import sys
from pathlib import Path
from typing import IO

from core.commands import BadInputError


def claim(folder: Path) -> IO[str]:
    """The folder is ours while the file is open. The system frees it when a process dies."""
    try:
        lock = (folder / "serve.lock").open("a+")
    except OSError as error:
        raise BadInputError("CUTCARD_DATA_DIR", folder, error.strerror) from None
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.close()
            cause = "another `serve` is using this folder. Stop it, or choose another folder"
            raise BadInputError("CUTCARD_DATA_DIR", folder, cause) from None
    # SQLite would open such a file without a word, and fail at the first move.
    for path in folder.glob("cutcard.sqlite3*"):
        if path.suffix.startswith(".sqlite3") and not os.access(path, os.W_OK):
            lock.close()
            raise BadInputError("CUTCARD_DATA_DIR", path, "it cannot be written")
    return lock
