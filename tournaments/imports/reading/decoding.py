"""Text from bytes, in the encodings that spreadsheets save."""

import json
import re
from contextlib import suppress
from itertools import pairwise

from tournaments.imports.reading.problems import BadListError, Problem

# Excel's "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)". The first wins a tie.
_LEGACY = {"cp1252": "Windows-1252", "mac_roman": "Mac Roman", "cp850": "MS-DOS 850"}
_ORDINARY_SIGNS = "\xa0‘’“”–—…€£°·´"
_SAVE_AS = "Save it as CSV UTF-8 or as xlsx."


def decode(content: bytes) -> tuple[str, list[str]]:
    """The text, and a note if its encoding had to be guessed."""
    encoding = json.detect_encoding(content)
    notes: list[str] = []
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        if not encoding.startswith("utf-8"):
            raise BadListError(
                Problem(f"The file is damaged, or is not text. {_SAVE_AS}")
            ) from None
        text, notes = _decode_legacy(content.removeprefix(b"\xef\xbb\xbf"))
    # Old programs pad cells with NULs, and end a file with Ctrl-Z.
    text = re.sub(r'(?<!\x00)\x00+(?=[,;|"\t\r\n])', "", text.rstrip("\x00\x1a"))
    if "\x00" in text:
        raise BadListError(Problem(f"This is not a CSV file or a workbook. {_SAVE_AS}"))
    return text, notes


def _decode_legacy(content: bytes) -> tuple[str, list[str]]:
    # By line, because lists get pasted together from files in different encodings.
    lines = content.splitlines(keepends=True)
    texts = [_as_utf8(line) for line in lines]
    legacy = b"".join(line for line, text in zip(lines, texts, strict=True) if text is None)
    sample = legacy[:100_000]
    encoding = min(_LEGACY, key=lambda name: _oddness(sample.decode(name, "replace")))
    # No Western name has so many accented letters in a row; one in another script does.
    if re.search(r"[^\W\x00-\x7f]{4}", sample.decode(encoding, "replace")):
        raise BadListError(Problem(f"The file's encoding is not one that can be read. {_SAVE_AS}"))
    text = "".join(
        text or line.decode(encoding, "replace") for line, text in zip(lines, texts, strict=True)
    )
    return text, [f"The file is not UTF-8 and was read as {_LEGACY[encoding]}. Check any accents."]


def _as_utf8(line: bytes) -> str | None:
    with suppress(UnicodeDecodeError):
        return line.decode()
    return None


def _oddness(text: str) -> int:
    """How often a wrong encoding shows: as a stray sign, or a capital inside a word."""
    odd = 0
    for before, one in pairwise(f" {text}"):
        if not one.isascii() and one.isalpha():
            odd += one.isupper() and before.islower()
        elif not one.isascii():
            odd += one not in _ORDINARY_SIGNS
    return odd
