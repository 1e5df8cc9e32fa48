"""The room's own tables, where sessions take turns: who sits at them now, and who is next."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from django.db.models import Q, QuerySet

from bracket.models import Entrant, Match, Session
from tournaments.events import structure
from tournaments.views.spectating import cards, marks
from tournaments.views.spectating.cards import Card, Row
from tournaments.views.spectating.overview import Overview
from tournaments.views.spectating.programme import Coming

HEATS_AHEAD = 4
SESSIONS_QUEUED = 4


class Room:
    """Its tables in order: those being dealt, those called, and those of the next session."""

    def __init__(self, overview: Overview) -> None:
        self._overview, self._programme = overview, overview.programme

    def __len__(self) -> int:
        return self._seated_count + len(self._sold_tables)

    def cards(self, positions: Sequence[int]) -> list[Card]:
        start, stop, seated = positions[0], positions[-1] + 1, self._seated_count
        found = cards.load(self._overview, self._seated[start:stop]) if start < seated else []
        sold = self._sold_tables[max(0, start - seated) : max(0, stop - seated)]
        return [
            *(one._replace(progress="Next") if one.state == "waiting" else one for one in found),
            *self._as_sold(sold),
        ]

    @property
    def queue(self) -> list[Coming]:
        """The first few sessions whose seats are not shown, and the heat that is filling."""
        shown = {coming.session for coming, _ in self._sold_tables}
        later = [one for one in self._programme.coming if one.session not in shown]
        filling = [one for one in later[SESSIONS_QUEUED:] if one.lacks][:1]
        return later[: SESSIONS_QUEUED - len(filling)] + filling

    @cached_property
    def _seated(self) -> QuerySet[Match]:
        """A finished table stays while its session plays on, unless another is called to it."""
        programme, round_ = self._programme, self._programme.in_play
        if round_ is None:
            return Match.objects.none()
        dealing = programme.with_open_tables(Session.Status.STARTED)
        now = round_.matches.filter(Q(session__in=dealing) | Q(session__in=programme.called))
        gone = Q(finished=True, spot__in=now.filter(finished=False).values("spot"))
        following = round_.matches.filter(session__in=self._next_in_turn)
        return (now.exclude(gone) | following).order_by(
            "-session__status", "session__number", "spot"
        )

    @cached_property
    def _seated_count(self) -> int:
        return self._seated.count()

    @property
    def _next_in_turn(self) -> list[Session]:
        """While a session is taking its seats, nobody else should look for theirs."""
        following = None if self._programme.called else self._programme.next_in_turn
        return [following] if following else []

    @cached_property
    def _sold_tables(self) -> list[tuple[Coming, int]]:
        """Of the next sessions that are not seated: each, with the number of a table in it."""
        event, programme = self._overview.event, self._programme
        coming = [one for one in programme.coming if one.taken]
        if not (coming and event.dealing.has_desk):  # Only a room draws seats at the sale.
            return []
        if structure.has_heats(event):
            return [(one, 1) for one in coming[: min(event.tables_at_once or 1, HEATS_AHEAD)]]
        if programme.called or programme.next_in_turn:
            return []
        holders = self._holders([coming[0].session]).order_by("card__table")
        return [
            (coming[0], one) for one in holders.values_list("card__table", flat=True).distinct()
        ]

    def _holders(self, sessions: Sequence[Session]) -> QuerySet[Entrant]:
        staying = Entrant.objects.filter(session__in=sessions, withdrawn=False, disqualified=False)
        return staying.exclude(card=None)

    def _as_sold(self, tables: Sequence[tuple[Coming, int]]) -> list[Card]:
        holders = self._holders([coming.session for coming, _ in tables])
        holders = holders.filter(card__table__in=[table for _, table in tables])
        rows = defaultdict(list)
        for one in holders.select_related("user", "card").order_by("card__seat"):
            assert one.card is not None
            row = Row(one.pk, one.number, one.user.name, one.user.is_bot, one.card.seat)
            row = row._replace(marks=marks.of_attempt(one.attempts))
            rows[one.session_id, one.card.table].append(row)
        return [self._card(*one, rows[one[0].session.pk, one[1]]) for one in tables]

    def _card(self, coming: Coming, table: int, rows: list[Row]) -> Card:
        overview, session = self._overview, coming.session
        title = cards.title_of(overview, session.first_spot + table - 1, is_final_table=False)
        return Card(
            table,
            "waiting",
            f"Needs {coming.lacks} more" if coming.lacks else "Next",
            rows=tuple(rows),
            open_seats=("Free seat",) * coming.lacks,
            title=title,
            session=session,
        )
