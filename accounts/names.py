"""Public names: any script, nothing invisible."""

import re
import unicodedata

from django.core.exceptions import ValidationError

MAX_LENGTH = 40
# Persian, the Indic scripts and emoji cannot be written without these two joiners.
_JOINERS = "\u200c\u200d"
# Letters by category, but they draw nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"
_MAX_STACKED_MARKS = 4


def clean_name(text: str, max_length: int = MAX_LENGTH) -> str:
    """The name as it is stored, with its spaces tidied."""
    name = re.sub(r"[^\S\x00-\x1f\x85\u2028\u2029]+", " ", text.strip())
    name = unicodedata.normalize("NFC", name)
    if len(name) > max_length:
        raise ValidationError(
            f"A name has at most {max_length} characters; this one has {len(name)}."
        )
    marks = 0
    for character in name:
        category = unicodedata.category(character)
        hidden = category in {"Cc", "Cf", "Cs", "Co", "Zl", "Zp"} or character in _BLANKS
        if hidden and character not in _JOINERS:
            raise ValidationError(
                f"A name cannot hold control or invisible characters (U+{ord(character):04X})."
            )
        marks = marks + 1 if category.startswith("M") else 0
        if marks > _MAX_STACKED_MARKS:
            raise ValidationError("This name piles too many accents on one letter.")
    if all(unicodedata.category(character)[0] in "CMZ" for character in name):
        raise ValidationError("Enter a name.")
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only in case, width or invisible marks."""
    visible = re.sub(f"[{_JOINERS}\u034f\ufe00-\ufe0f\U000e0100-\U000e01ef]", "", name)
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", visible).casefold())
    return " ".join(folded.split())


def bot_name(number: int) -> str:
    return f"Bot {number}"


def anonymous_name(number: int) -> str:
    return f"Former player {number}"


def is_reserved(name: str) -> bool:
    """Whether the name has the shape of those that the site gives out itself."""
    return re.fullmatch(r"(bot|former player) \d+", name_key(name)) is not None
