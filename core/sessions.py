"""Django's database sessions, with the query that nearly every request makes prepared."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from core.prepared import first, prepared


@prepared
def _stored(key: str) -> QuerySet[Session]:
    return Session.objects.filter(pk=key)


class SessionStore(db.SessionStore):
    """Its name is part of what signs each session."""

    def _get_session_from_db(self) -> Session | None:
        found = first(_stored(self.session_key or ""))
        if found and found.expire_date > timezone.now():
            return found
        self._session_key = None
        return None
