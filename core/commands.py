"""Shared ground for management commands."""

import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

MAX_FILE_BYTES = 64 * 2**20


class BadInputError(CommandError):
    """One line on standard error, and exit 2."""

    def __init__(self, *place_and_cause: object) -> None:
        line = ": ".join(str(part) for part in place_and_cause)
        super().__init__(" ".join(line.splitlines()), returncode=2)


def read_bytes(path: str, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise BadInputError(path, error.strerror or error) from None
    if len(content) > limit:
        raise BadInputError(path, f"the file is over {limit // 2**20} MB")
    return content


def read_text(path: str) -> str:
    """UTF-8, or the UTF-16 that Windows tools write, with or without a byte-order mark."""
    content = read_bytes(path)
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise BadInputError(path, f"byte {error.start}", "this is not UTF-8 text") from None


def parse_json(path: str, text: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise BadInputError(path, place, f"not JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        cause = "the JSON is nested too deeply or holds an oversized number"
        raise BadInputError(path, f"line {first_line}", cause) from None
