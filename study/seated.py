"""Who gets no advice just now (X6, A4)."""

from django.http import HttpRequest

from bracket.models import Berth, Session
from tables.models import Seat


def is_seated_in_a_tournament(request: HttpRequest) -> bool:
    """From when a table is seated until it has ended, online or in a room."""
    if (user_id := request.user.pk) is None:
        return False
    online = Seat.objects.filter(user=user_id, table__finished_at=None, table__practice_owner=None)
    in_a_room = Berth.objects.filter(
        entrant__user=user_id,
        match__finished=False,
        match__table=None,
        match__session__status__in=(Session.Status.SEATED, Session.Status.STARTED),
        round__bracket__event__ended_at=None,
    )
    return online.exists() or in_a_room.exists()
