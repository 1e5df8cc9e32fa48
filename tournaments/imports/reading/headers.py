"""Finding the header row, and what each column holds."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

SEARCHED_ROWS = 30

# Best first: "Name" is preferred to "Player", which may hold a number.
_SPELLINGS = {
    "name": "name fullname playername entrantname participantname guestname publicname "
    "displayname membername customername passengername attendeename yourname names nombrecompleto "
    "player entrant participant guest member passenger attendee person nickname "
    "naam nom nombre nome navn namn spieler teilnehmer players entrants participants guests",
    "first": "firstname first givenname givennames forename forenames fname christianname "
    "vorname prenom voornaam",
    "middle": "middlename middlenames middle middleinitial tussenvoegsel",
    "last": "lastname last surname familyname lname nachname familienname nomdefamille "
    "apellido apellidos achternaam cognome sobrenome",
    "email": "email emailaddress mail emails courriel correo correoelectronico epost",
    "born": "born dateofbirth dob birthdate birthday bday birth geburtsdatum geburtstag "
    "datedenaissance fechadenacimiento geboortedatum datadinascita datadenascimento",
}
_KNOWN = {
    spelling: (field, rank)
    for field, spellings in _SPELLINGS.items()
    for rank, spelling in enumerate(spellings.split())
}
_LOOSE = {
    "email": r"^(?!.*(mailing|sent|opt|verif|consent|subscri)).*mail",
    "born": r"^(?!.*(place|country|city|town|name)).*(birth|^dob|dob$|^born|born$)",
}
_LOOSE_RANK = 100


class Header(NamedTuple):
    row: int
    cells: Sequence[str]
    columns: dict[str, list[int]]  # by field; several if they fit equally well
    name_rank: int

    @property
    def fit(self) -> tuple[int, int, int]:
        """Tells a header from a title such as "Players", and the right separator from others."""
        return len(self.columns), len(self.cells), -self.name_rank


def _meaning(cell: str) -> tuple[str, int] | None:
    if "@" in cell or len(cell) > 80:
        return None
    plain = unicodedata.normalize("NFKD", re.sub(r"\(.*\)|\[.*\]", "", cell)).casefold()
    key = re.sub(r"[^a-z0-9]", "", re.sub(r"['’]s\b", "", plain))
    unprefixed = re.sub(r"^(player|entrant|participant|guest|attendee|your)", "", key)
    loose = ((field, _LOOSE_RANK) for field, shape in _LOOSE.items() if re.search(shape, key))
    return _KNOWN.get(key) or _KNOWN.get(unprefixed) or next(loose, None)


def _as_header(row: int, cells: Sequence[str]) -> Header | None:
    found: dict[str, dict[int, list[int]]] = {}
    for index, cell in enumerate(cells):
        if meaning := _meaning(cell):
            found.setdefault(meaning[0], {}).setdefault(meaning[1], []).append(index)
    if not found.keys() & {"name", "first", "last"}:
        return None
    columns = {field: ranks[min(ranks)] for field, ranks in found.items()}
    return Header(row, cells, columns, min(found.get("name", [0])))


def find(rows: Sequence[tuple[int, Sequence[str]]]) -> Header | None:
    candidates = filter(None, (_as_header(*row) for row in rows[:SEARCHED_ROWS]))
    return max(candidates, key=lambda header: header.fit, default=None)


def name_fields(header: Header) -> list[str]:
    """The fields that make up a name, in order. Beside "Surname", "Name" is the first name."""
    has = header.columns.keys()
    if {"first", "last"} <= has:
        parts = ["first", "middle", "last"]
    elif "first" in has:
        parts = ["first", "middle", "name"]
    elif "last" in has:
        parts = ["name", "middle", "last"]
    else:
        parts = ["name"]
    return [part for part in parts if part in has]
