"""A person as a list or the desk gives them, and the checks of their details."""

import re
from datetime import date
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from accounts import names, walk_ins
from tournaments.imports.reading.problems import quoted

MAX_EMAIL_LENGTH = 254
# Word processors and phones change these as one types.
STRAIGHTENED = str.maketrans("‘’“”‐–—", "''\"\"---")


class Person(NamedTuple):
    name: str
    email: str | None
    born: date | None
    row: int | None = None
    member_number: str | None = None
    phone: str = ""
    public_name: str = ""
    session: str = ""  # as the list writes it
    tender: str = ""
    repeats: int | None = None  # the row that has this person already
    id_checked: bool = False

    @property
    def details(self) -> walk_ins.Details:
        return walk_ins.Details(
            self.email, self.name, self.born, self.member_number, self.phone, self.public_name
        )


def same_name_key(name: str) -> str:
    return names.name_key(name).translate(STRAIGHTENED)


def clean_name(text: str) -> str:
    name = names.clean_name(text)
    if names.is_reserved(name):
        raise ValidationError(f"The site keeps names like {quoted(name)} for itself.")
    if "\ufffd" in name:
        raise ValidationError(f"{quoted(name)} lost a letter when it was saved. Type it again.")
    return name


def clean_email(text: str) -> str:
    """Of several, the first."""
    bracketed = re.fullmatch(r"[^<>]*<([^<>]+)>|[^()@]*\(([^()]+@[^()]+)\)", text)
    email = (bracketed[1] or bracketed[2] if bracketed else text).lower().removeprefix("mailto:")
    if email.count("@") > 1:
        email = re.split(r"[ ;,/]", email.strip(" ;,"))[0]
    email = email.strip(" ;,")
    try:
        validate_email(email if len(email) <= MAX_EMAIL_LENGTH else "")
    except ValidationError:
        raise ValidationError(f"{quoted(text)} is not an email address.") from None
    return email
