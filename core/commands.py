"""Shared ground for management commands."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from core import json_input

MAX_FILE_BYTES = 64 * 2**20
# Three bytes can spell a list or an object, which takes twenty times that to hold.
MAX_JSON_VALUES = 4_000_000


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
    if sum(map(text.count, ",[{")) > MAX_JSON_VALUES:
        raise BadInputError(path, f"the JSON has over {MAX_JSON_VALUES:,} values")
    try:
        parsed = json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise BadInputError(path, place, f"not JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        cause = "the JSON is nested too deeply or holds an oversized number"
        raise BadInputError(path, f"line {first_line}", cause) from None
    if fault := json_input.fault_in(parsed):
        raise BadInputError(path, f"line {first_line}", f"the JSON {fault}")
    return parsed


def json_documents(path: str) -> Iterator[tuple[str, object]]:
    """A file's one document, or each line of a .jsonl file, with its place for an error."""
    text = read_text(path)
    if not text.strip():
        raise BadInputError(path, "line 1", "the file is empty")
    if not path.lower().endswith(".jsonl"):
        yield path, parse_json(path, text)
        return
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            yield f"{path}: line {number}", parse_json(path, line, number)
