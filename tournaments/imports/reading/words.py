"""Text as plain words, so that case, accents and punctuation make no difference."""

import re
import unicodedata


def plain(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text).casefold().replace("ı", "i")
    return "".join(one for one in decomposed if not unicodedata.combining(one))


def split(text: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", plain(text))


def joined(text: str) -> str:
    return "".join(split(text))


def spellings(listed: str) -> frozenset[str]:
    """Of words that are set apart by spaces, where a hyphen joins a phrase."""
    return frozenset(map(joined, listed.split()))
