"""What a desk keeps about a person, as it is stored and as it is looked up."""

import re
import unicodedata

from django.core.exceptions import ValidationError

from core.searching import fold

MAX_NUMBER_LENGTH = 32
MAX_PHONE_LENGTH = 32
MAX_LEGAL_NAME_LENGTH = 100

# A stripe reader types each track between sentinels: %B123^NAME^...? and then ;123=...?
_TRACK = re.compile(r"(?:;|%(?:B(?=\d+\^))?)([^;%?^=]+)(?:[\^=][^?]*)?\?")
_NUMBER = re.compile(r"[^\W_](?:[\w./-]*[^\W_])?")
_PHONE = re.compile(r"(\(?\+?[0-9 ()./-]+?)(?:,? ?(?:x|ext\.?|#) ?[0-9]{1,6})?", re.IGNORECASE)
_DASHES = str.maketrans("‐‑‒–—−", "------")


def _plain(text: str) -> str:
    """Without the direction marks that phones put round a number, and with digits 0 to 9."""
    wide = unicodedata.normalize("NFKC", text).translate(_DASHES)
    shown = (one for one in wide if unicodedata.category(one) != "Cf")
    return " ".join("".join(str(unicodedata.decimal(one, one)) for one in shown).split())


def is_scan(text: str) -> bool:
    return _TRACK.match(_plain(text)) is not None


def clean_member_number(text: str) -> str | None:
    """As typed or scanned, in capitals and without spaces. Leading zeros count. None if empty."""
    number = _plain(text).upper().replace(" ", "")
    if _TRACK.match(number):
        # A track that could not be read comes as "E". The second holds the number alone.
        tracks = sorted(_TRACK.finditer(number), key=lambda track: track[0][0] != ";")
        number = next((track[1] for track in tracks if track[1] != "E"), "")
        if not number:
            raise ValidationError("The card could not be read. Swipe it again.")
    if not (number := number.removeprefix("#")):
        return None
    if len(number) > MAX_NUMBER_LENGTH:
        raise ValidationError(
            f"A member number has at most {MAX_NUMBER_LENGTH} characters; "
            f"this one has {len(number)}."
        )
    if not _NUMBER.fullmatch(number):
        raise ValidationError(
            "A member number has letters and digits, and perhaps - . / or _ between them."
        )
    return number


def clean_phone(text: str) -> str:
    """As it was written, with its spaces tidied. Empty if there is none."""
    if not (phone := _plain(text)):
        return ""
    found = _PHONE.fullmatch(phone) if len(phone) <= MAX_PHONE_LENGTH else None
    if not found or not 5 <= len(digits(found[1])) <= 17:
        raise ValidationError("A phone number has 5 to 17 digits, like +1 702 555 0142.")
    return phone


def digits(text: str) -> str:
    return re.sub(r"[^0-9]", "", _plain(text))


def desk_key(name: str) -> str:
    """Equal for names that differ only in case, accents or punctuation."""
    folded = re.sub(r"['`´]", "", fold(name.replace("´", "")))
    words = "".join(" " if unicodedata.category(one)[0] == "P" else one for one in folded)
    return " ".join(words.split()) or folded


def search_key(*names: str, number: str | None, phone: str) -> str:
    """Every word that finds a person, each after a space."""
    words = [*map(desk_key, names), desk_key(number or "").replace(" ", ""), digits(phone)]
    return "".join(f" {word}" for word in dict.fromkeys(words) if word)
