"""Making one person of two records (docs/members.md)."""

from django.db import transaction

from accounts import duplicates, hooks, member_records
from accounts.eligibility import bar_in_words
from accounts.models import User
from bracket.models import Entrant
from core import rows
from core.errors import NotAllowedError
from tables.models import Seat
from tournaments.members import previews
from tournaments.members.rebooking import Rebooking
from tournaments.models import Entry
from tournaments.money import won_seats
from tournaments.running.locking import changing, lock
from tournaments.seasons import finals
from tournaments.staff import log
from wallet.rules import already_done


@transaction.atomic
def merge(kept_id: int, duplicate_id: int, *, seal: str, by: User) -> None:
    """`seal` is that of the preview that staff agreed to."""
    people = rows.by_key(User, [kept_id, duplicate_id], lock=True)
    kept, duplicate = people[kept_id], people[duplicate_id]
    if duplicate.merged_into_id == kept_id and duplicate.closed_at:
        raise already_done("merged", None, duplicate.closed_at, "")
    # All before any wallet, and with those that a ban would withdraw the other record from.
    events = {*duplicate.entries.values_list("event", flat=True)}
    events |= {*kept.entries.filter(event__ended_at=None).values_list("event", flat=True)}
    for event_id in sorted(events):
        lock(event_id)
    won_seats.lock()
    preview = previews.of(kept, duplicate, by)
    if preview.objections:
        raise NotAllowedError(preview.objections[0])
    if preview.seal != seal:
        raise NotAllowedError("Something has changed, so nothing was merged. Check this again.")
    books, was_barred = Rebooking(kept, duplicate, by), bool(bar_in_words(kept))
    for move in preview.moves:
        _carry_out(move, books, kept, duplicate, by)
    books.finish()
    duplicate.won_seats.update(holder=kept)
    duplicates.absorb(kept, duplicate)
    for season in previews.seasons(preview.moves):
        finals.follow(season.slug, by)
    if was_barred:  # The entries that they have just gained are withdrawn too.
        hooks.barred.send(User, user=kept)
    won_seats.reconsider(kept)
    member_records.record(kept, by, f"Merged record {duplicate_id} into this one.")


def _carry_out(
    move: previews.Move, books: Rebooking, kept: User, duplicate: User, by: User
) -> None:
    with changing(move.entry.event_id) as event:
        if not move.follows:
            books.move_what_is_owed(event)
        else:
            books.move_entry(move.entry)
            if move.own:
                _swap(move.entry, move.own, kept, duplicate)
            else:
                _give(move.entry, kept)
        event.revision += 1
        detail = f"Record {duplicate.pk} into record {kept.pk}."
        log.record(event, by, "Merged two records", player=kept, detail=detail)


def _give(entry: Entry, user: User) -> None:
    """Proofs and table logs know a player by number, which stays as it is."""
    tables = entry.event.bracket.rounds.values("matches__table")
    Seat.objects.filter(user=entry.user_id, table__in=tables).update(user=user)
    Entrant.objects.filter(pk=entry.entrant_id).update(user=user)
    entry.user = user
    entry.save(update_fields=["user"])


def _swap(better: Entry, worse: Entry, kept: User, duplicate: User) -> None:
    """By way of a third person, since not even for a moment may one have two entries."""
    nobody = User.objects.create(name="Merging", kind=User.Kind.WALK_IN)
    _give(worse, nobody)
    _give(better, kept)
    _give(worse, duplicate)
    nobody.delete()
