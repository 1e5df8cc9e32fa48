"""A Second Chance draw as it is shown: who holds which tickets, and those drawn so far."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

from accounts.models import User
from bracket.models import Draw, Entrant, Round
from bracket.rounds import advancing, chances, draws, feeders, proofs
from bracket.rounds.player_standing import Judge
from tournaments.views.spectating import following

HOLDERS_A_PAGE = 100
TICKETS_A_PAGE = 20


class TicketHolder(NamedTuple):
    entrant: int
    tickets: int
    first: int
    last: int
    chance: str
    drawn: bool
    user: User | None = None
    forfeit: str = ""  # since the draw was held
    granted: int = 0  # of those tickets, by staff


class Slot(NamedTuple):
    """One of the seats to be won."""

    order: int
    ticket: int | None = None
    user: User | None = None
    forfeit: str = ""


class _Player(NamedTuple):
    user: User | None = None
    forfeit: str = ""
    attempts: int = 1
    extra_tickets: int = 0


_NOBODY = _Player()


class DrawDisplay:
    def __init__(self, draw: Draw, judge: Judge) -> None:
        self.draw, self._judge = draw, judge
        # Asked once, so that the whole page shows one moment.
        self.shown = proofs.tickets_shown(draw)
        self.over = self.shown == draw.seats
        self.next_ticket_at = None if self.over else proofs.next_ticket_at(draw)
        never_held = draw.void_reason and draw.held_at is None
        self.holders = [] if never_held else draws.holders(draw)
        if draw.held_at is None:  # An earlier draw may have given some of them a seat.
            self.holders = [one for one in self.holders if one.id not in judge.drawn_for_now]
        self.winners = draws.winners(draw)[: self.shown]
        self.tickets = sum(holder.tickets for holder in self.holders)
        # Until the round before has ended, more holders will come and chances mean nothing.
        self.settled = draw.held_at is not None or draw.round.status == Round.Status.NEXT

    @property
    def spinning(self) -> bool:
        return self.draw.held_at is not None and not self.over

    def slots(self, number: int | None = None) -> tuple[Page[int], list[Slot]]:
        """By default the first page, or while tickets come up the page with the latest."""
        latest = max(0, self.shown - 1) // TICKETS_A_PAGE + 1 if self.spinning else 1
        page = Paginator(range(self.draw.seats), TICKETS_A_PAGE).get_page(number or latest)
        drawn = {index: self.winners[index] for index in page if index < len(self.winners)}
        players = self._players(ticket.id for ticket in drawn.values())
        return page, [
            Slot(index + 1, drawn[index].ticket, *players.get(drawn[index].id, _NOBODY)[:2])
            if index in drawn
            else Slot(index + 1)
            for index in page
        ]

    @cached_property
    def holdings(self) -> dict[int, TicketHolder]:
        """By entrant number."""
        counts = tuple(sorted(Counter(holder.tickets for holder in self.holders).items()))
        texts = _chance_texts(counts, self.draw.seats) if self.settled else {}
        won = {ticket.id for ticket in self.winners}
        lasts = accumulate(holder.tickets for holder in self.holders)
        return {
            number: TicketHolder(
                number, tickets, last - tickets + 1, last, texts.get(tickets, ""), number in won
            )
            for (number, _, tickets), last in zip(self.holders, lasts, strict=True)
        }

    def page_of(
        self, text: str, number: int | None
    ) -> tuple[Page[TicketHolder], list[TicketHolder]]:
        holdings = list(self.holdings.values())
        if text:
            found = set(
                following.named(self._entrants.all(), text).values_list("number", flat=True)
            )
            holdings = [one for one in holdings if one.entrant in found]
        page = Paginator(holdings, HOLDERS_A_PAGE).get_page(number)
        players = self._players(one.entrant for one in page)
        return page, [self._named(one, players.get(one.entrant, _NOBODY)) for one in page]

    def _named(self, holder: TicketHolder, player: _Player) -> TicketHolder:
        """Tickets that were granted after the draw was held are not among theirs in it."""
        least_earned = advancing.tickets(self.draw.round.tickets, 1, player.attempts, 0)
        granted = max(0, min(player.extra_tickets, holder.tickets - least_earned))
        return holder._replace(user=player.user, forfeit=player.forfeit, granted=granted)

    @property
    def follows_an_open_leaderboard(self) -> bool:
        before = feeders.feeders(self.draw.round, self._judge.layout.rounds)
        return any(one.leaders and one.status != Round.Status.FINISHED for one in before)

    def _players(self, numbers: Iterable[int]) -> dict[int, _Player]:
        entrants = self._entrants.filter(number__in=list(numbers))
        verdicts = self._judge.of_entrants(entrants)
        return {
            one.number: _Player(one.user, verdicts[one.pk].forfeit, one.attempts, one.extra_tickets)
            for one in entrants.select_related("user")
        }

    @property
    def _entrants(self) -> QuerySet[Entrant]:
        return Entrant.objects.filter(bracket=self.draw.bracket_id)


@lru_cache(maxsize=32)
def _chance_texts(holders_by_tickets: tuple[tuple[int, int], ...], seats: int) -> dict[int, str]:
    found = chances.chances(Counter(dict(holders_by_tickets)).elements(), seats)
    about = "" if found.exact else "about "
    return {
        tickets: f"{about}{chance:.2%}" if chance >= 0.0001 else "under 0.01%"
        for tickets, chance in found.by_tickets.items()
    }
