"""What a list says of people whom the room knows already."""

from collections.abc import Sequence

from accounts.models import User
from core import bulk
from tournaments.imports.matching import Candidate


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
