"""What tells one person from a namesake: how often they came, and when last."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Max

from accounts.models import User
from tournaments.models import Entry


class Known(NamedTuple):
    user: User
    events: int = 0
    last_came: datetime | None = None


def of(users: Sequence[User]) -> list[Known]:
    entries = Entry.objects.filter(user__in=users, status=Entry.Status.ENTERED)
    counted = entries.values_list("user").annotate(events=Count("pk"), last=Max("joined_at"))
    found = {user: (events, last) for user, events, last in counted}
    return [Known(user, *found.get(user.pk, (0, None))) for user in users]
