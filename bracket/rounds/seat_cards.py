"""Seats that are drawn as they are sold, so that a slip can name them (`blackjack.lots.Hat`)."""

from collections import Counter
from collections.abc import Collection, Sequence

from blackjack import lots
from bracket.models import Entrant, SeatCard, Session
from bracket.planning import plans
from core import bulk


def held(session: Session) -> dict[int, SeatCard]:
    """By entrant id, in the order that they were drawn."""
    cards: dict[int, SeatCard] = {}
    for card in session.cards.all():
        cards.pop(card.entrant_id, None)
        if card.tables:
            cards[card.entrant_id] = card
    return cards


def seats(session: Session) -> dict[int, int]:
    return {entrant: card.seat for entrant, card in held(session).items()}


def tables(session: Session, numbers: Collection[int]) -> list[list[int]]:
    """The entrant numbers at each table, of those among `numbers`."""
    cards, found = held(session), [list[int]() for _ in range(session.table_count)]
    for pk, number in bulk.fetch(Entrant.objects.filter(pk__in=list(cards)), "pk", "number"):
        if number in numbers:
            found[cards[pk].table - 1].append(number)
    return list(map(sorted, found))


def step_of(card: SeatCard) -> lots.CardStep:
    return lots.CardStep(card.entrant_id, card.tables, card.value, card.apart, card.fixed_seat)


def follow_from_seed(session: Session) -> bool:
    hat = lots.Hat(session.seed_bytes, session.table_rules.table_size)
    try:
        return all(hat.take(step_of(one)) == (one.table, one.seat) for one in session.cards.all())
    except LookupError:
        return False


class Drawing:
    """A session's hat, for a few steps under the event's lock."""

    def __init__(self, session: Session, table_size: int) -> None:
        self.session, self._table_size = session, table_size
        self._hat = lots.Hat(session.seed_bytes, table_size, session.cards.count())
        for entrant, card in held(session).items():
            self._hat.note(entrant, (card.table, card.seat), card.apart)

    def draw(self, entrant: Entrant) -> None:
        """Another table is opened once the planned ones are full."""
        session = self.session
        if len(self._hat.held) >= session.table_count * self._table_size:
            session.table_count += 1
            session.save(update_fields=["table_count"])
        wishes = (entrant.value, entrant.apart, entrant.fixed_seat)
        entrant.card = self._take(lots.CardStep(entrant.pk, session.table_count, *wishes))
        entrant.save(update_fields=["card"])

    def put_back(self, entrant_id: int) -> None:
        if entrant_id in self._hat.held:
            self._take(lots.CardStep(entrant_id, 0))
            Entrant.objects.filter(pk=entrant_id, card__session=self.session).update(card=None)

    def _take(self, step: lots.CardStep) -> SeatCard:
        table, seat = self._hat.take(step)
        fields = step._asdict()
        return self.session.cards.create(
            entrant_id=fields.pop("id"), table=table, seat=seat, **fields
        )

    def settle(self, players: Sequence[Entrant]) -> None:
        """Leave just these with cards, at the fewest tables and evenly (B2).

        As few as can be draw again: those at a table that is not needed, and then the last to draw.
        """
        cards, staying = self._hat.held, {one.pk for one in players}
        for entrant_id in [pk for pk in cards if pk not in staying]:
            self.put_back(entrant_id)
        sizes = plans.table_sizes(len(players), self._table_size)
        self.session.table_count = len(sizes)
        seated = Counter(table for table, _ in cards.values())
        fullest = sorted(range(1, len(sizes) + 1), key=lambda table: -seated[table])
        room = dict(zip(fullest, sizes, strict=True))
        for entrant_id, (table, _) in reversed(list(cards.items())):
            if seated[table] > room.get(table, 0):
                seated[table] -= 1
                self.put_back(entrant_id)
        for entrant in players:
            if entrant.pk not in cards:
                self.draw(entrant)
