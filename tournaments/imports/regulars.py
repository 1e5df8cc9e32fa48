"""What a list says of people whom the room knows already."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Q

from accounts import members
from accounts.models import User
from core import bulk, clock
from tournaments.imports.matching import Candidate


def recognise_barred(candidates: Sequence[Candidate]) -> None:
    """Somebody who is banned or self-excluded does not get in as a new walk-in.

    A name alone may be anybody's, so it only makes a note. Nothing says which of the two it is.
    """
    unknown = [one for one in candidates if one.is_new and not one.user]
    is_barred = Q(banned_at__isnull=False) | Q(excluded_until__gt=clock.now())
    barred = defaultdict(list)
    for user in User.objects.filter(is_barred, desk_key__in={c.draft.desk_key for c in unknown}):
        barred[user.desk_key].append(user)
    for one in unknown:
        born, phone = one.person.born, members.digits(one.person.phone)
        alike = [u for u in barred[one.draft.desk_key] if not (born and u.born) or born == u.born]
        if any((born and u.born) or (phone and phone == members.digits(u.phone)) for u in alike):
            one.objection = "Somebody of this name and these details cannot be entered."
            one.objection_field = "name"
        elif alike:
            one.notes.append("Somebody of this name may not play here. Check who they are.")


def fill_in(candidates: Sequence[Candidate]) -> None:
    """A walk-in gets the number and phone that they lacked, so that the next list finds them."""
    listed = {
        one.user.pk: one.person
        for one in candidates
        if one.user
        and one.user.kind == User.Kind.WALK_IN
        and (one.person.member_number or one.person.phone)
    }
    changed = []
    for user in User.objects.select_for_update().filter(pk__in=listed, closed_at=None):
        before = user.member_number, user.phone
        user.member_number = user.member_number or listed[user.pk].member_number
        user.phone = user.phone or listed[user.pk].phone
        if (user.member_number, user.phone) != before:
            user.tidy()
            changed.append(user)
    names = ["member_number", "phone", "search_key"]
    bulk.update(User, names, [bulk.row_of(user, names) for user in changed])
