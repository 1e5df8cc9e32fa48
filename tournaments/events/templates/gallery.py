"""The templates that come with Cutcard, and those that directors have saved."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from django.db import IntegrityError, transaction

from core.errors import NotAllowedError
from tournaments.events import files
from tournaments.models import Event, SavedTemplate

MAX_SAVED = 100


class Template(NamedTuple):
    key: str
    name: str
    summary: str
    file: dict[str, Any]
    # Then its amounts are in the site's own currency. Those of the others are only proportions.
    is_saved: bool = False


class NameTakenError(NotAllowedError):
    pass


@cache
def shipped(shelf: str) -> list[Template]:
    """`formats` or `evenings`. A file's name starts with its place on the shelf."""
    paths = sorted(Path(__file__).with_name(shelf).glob("*.json"))
    read = {path.stem.partition("-")[2]: json.loads(path.read_bytes()) for path in paths}
    return [Template(key, file["name"], file["description"], file) for key, file in read.items()]


def saved() -> list[Template]:
    rows = sorted(SavedTemplate.objects.all(), key=lambda row: row.name.casefold())
    return [Template(str(row.pk), row.name, row.summary, row.file, True) for row in rows]


def find(key: str) -> Template | None:
    every = saved() if key.isdecimal() else [*shipped("formats"), *shipped("evenings")]
    return next((one for one in every if one.key == key), None)


def save(event: Event, name: str, summary: str, *, replace: bool = False) -> None:
    """A repeat changes nothing."""
    file = {"in_person": False, "buy_in": 0} | files.write(event)
    same = next((one for one in saved() if one.name.casefold() == name.casefold()), None)
    if same and not replace and (same.file, same.summary) != (file, summary):
        raise NameTakenError("A template has this name already.")
    if same:
        SavedTemplate.objects.filter(pk=same.key).update(name=name, summary=summary, file=file)
        return
    if SavedTemplate.objects.count() >= MAX_SAVED:
        raise NotAllowedError(f"There are {MAX_SAVED} saved templates already. Remove one first.")
    try:
        with transaction.atomic():
            SavedTemplate.objects.create(name=name, summary=summary, file=file)
    except IntegrityError:  # Saved a moment ago, perhaps by a double click.
        save(event, name, summary, replace=replace)


def remove(template: Template) -> None:
    SavedTemplate.objects.filter(pk=template.key).delete()
