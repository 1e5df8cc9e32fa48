"""Give each entry its entrant, and keep what both held in only one of them.

Apart from the schema's steps, since PostgreSQL alters no table that has checks pending.
"""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery

BATCH = 2_000


def _tables(apps: Any, editor: Any) -> list[Any]:
    names = ("tournaments.Event", "tournaments.Entry", "bracket.Entrant")
    return [apps.get_model(name).objects.using(editor.connection.alias) for name in names]


def link(apps: Any, editor: Any) -> None:
    events, entries, entrants = _tables(apps, editor)
    for event, bracket in list(events.values_list("pk", "bracket")):
        field = entrants.filter(bracket=bracket)
        own = field.filter(user=OuterRef("user"))
        entries.filter(event=event, user__in=field.values("user")).update(
            entrant=Subquery(own.values("pk")),
            place=Subquery(own.values("place")),
            may_win=Subquery(own.values("may_win")),
        )
    # Online, an entrant counted as checked in and their entry did not.
    entrants.filter(entry__checked_in=False).update(checked_in=False)
    while unlinked := list(entries.filter(entrant=None).order_by("pk")[:BATCH]):
        made = entrants.bulk_create(
            entrants.model(user_id=one.user_id, value=one.value, checked_in=one.checked_in)
            for one in unlinked
        )
        for entry, entrant in zip(unlinked, made, strict=True):
            entry.entrant = entrant
        entries.bulk_create(
            unlinked, update_conflicts=True, unique_fields=["id"], update_fields=["entrant"]
        )


def unlink(apps: Any, editor: Any) -> None:
    _, entries, entrants = _tables(apps, editor)
    entrant = entrants.filter(pk=OuterRef("entrant"))
    entries.update(
        value=Subquery(entrant.values("value")), checked_in=Subquery(entrant.values("checked_in"))
    )
    entry = entries.filter(entrant=OuterRef("pk"))
    entrants.update(
        place=Subquery(entry.values("place")), may_win=Subquery(entry.values("may_win"))
    )
    entrants.filter(bracket__event__in_person=False).update(checked_in=True)
    entries.exclude(event__status="finished").update(place=None)
    entries.update(entrant=None)
    entrants.filter(bracket=None).delete()


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0003_entrant_key_and_status_changes")]
    run_before = [("bracket", "0004_places_are_the_entries")]

    operations = [migrations.RunPython(link, unlink)]
