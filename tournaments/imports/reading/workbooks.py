"""Reads xlsx, xls and ods files within limits, since a few kilobytes can stand for gigabytes.

The library builds each sheet whole, and ends its process if memory runs out. So it gets a process
of its own (`workbook_process.py`), where one limit of memory and time covers every way to multiply.
"""

import io
import json
import subprocess
import sys
import threading
import zipfile
from pathlib import Path
from typing import NoReturn

from tournaments.imports.reading.headers import Row
from tournaments.imports.reading.problems import BadListError, Problem

MAX_UNPACKED_BYTES = 20 * 2**20
MAX_MEMORY_BYTES = 512 * 2**20
MAX_SECONDS = 10  # of processor time
MAX_CELLS = 1_100_000  # in the rows that are not empty, of all sheets
MAX_CHARACTERS = 20_000_000

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_PROGRAM = Path(__file__).with_name("workbook_process.py")
_DAMAGED = "is damaged, has a password, or is not xlsx, xls or ods. Save it again as xlsx or as CSV"
_TOO_LARGE = "is too large to open, or has a cell far from the rest. Copy the list into a new one"
_one_at_a_time = threading.Lock()


def is_one(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def _refuse(cause: str) -> NoReturn:
    raise BadListError(Problem(f"The workbook {cause}."))


def _check_unpacked_size(content: bytes) -> None:
    """As it is stated. A part that lies about it meets the limits of its process."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        _refuse(_DAMAGED)
    if size > MAX_UNPACKED_BYTES:
        _refuse(f"unpacks to over {MAX_UNPACKED_BYTES // 2**20} MB. Copy the list into a new one")


def read(content: bytes, rows: int, columns: int, length: int) -> list[tuple[str, list[Row]]]:
    """Each visible sheet's title and filled rows, cut to so many rows, columns and characters."""
    if content.startswith(_ZIP):
        _check_unpacked_size(content)
    limits = [MAX_MEMORY_BYTES, MAX_SECONDS, MAX_CELLS, MAX_CHARACTERS, rows, columns, length]
    command = [sys.executable, "-P", str(_PROGRAM), *map(str, limits)]
    try:
        with _one_at_a_time:
            done = subprocess.run(
                command, input=content, capture_output=True, timeout=6 * MAX_SECONDS
            )
    except subprocess.TimeoutExpired:
        _refuse(_TOO_LARGE)
    if done.returncode == 1:  # No file causes this: the program itself could not run.
        raise RuntimeError(done.stderr.decode(errors="replace"))
    answer = "too large" if done.returncode else json.loads(done.stdout)
    if isinstance(answer, str):
        _refuse(_DAMAGED if answer == "damaged" else _TOO_LARGE)
    return [(title, records) for title, records in answer]
