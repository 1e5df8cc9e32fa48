"""Stored tables for tests."""

from accounts.bots import bot_users
from blackjack import shoe
from blackjack.cards import DECK
from blackjack.formats import default_rules
from tables import loading, opening
from tables.live import snapshots
from tables.models import Seat, Table
from tables.sockets import roster


def make_table(users=(), bots=0, format="elimination", *, cuts=(1,), first_hand=1, **changes):
    """A table that is gathering. Other keywords change its settings."""
    rules = default_rules(format).changed(changes)
    table = Table(
        title="Test table",
        format=format,
        rules=rules.as_json(),
        cuts=list(cuts),
        first_hand=first_hand,
    )
    seats = [
        Seat(user=user, entrant=number, chips=rules.chips)
        for number, user in enumerate([*users, *bot_users(bots)], start=1)
    ]
    opening.open_tables([(table, seats)])
    return table


def get_ready(table, user, value):
    if refusal := opening.get_all_ready([opening.Arrival(table.pk, user.pk, value)])[0]:
        raise refusal


def begin(table):
    opening.begin_play(table.pk)
    table.refresh_from_db()
    return table


def state_of(table):
    table.refresh_from_db()
    return loading.current(table, loading.seats_of(table))


def seat_in_order(monkeypatch):
    """Seats follow the order of `users`, and the button starts on seat 1."""
    monkeypatch.setattr("blackjack.lots.draw_seats", lambda _, sitters: [s.id for s in sitters])
    monkeypatch.setattr("blackjack.lots.draw_button", lambda *_: 1)


def stack_shoes(monkeypatch, *shoes, only_key=None):
    """Put these cards, such as "AS TD 9H", on top of the first shoes of every table, or of one."""
    shuffle = shoe.shuffled_cards

    def stacked(key, number, decks):
        is_stacked = number <= len(shoes) and only_key in (None, key)
        top = tuple(shoes[number - 1].split()) if is_stacked else ()
        return (top + shuffle(key, number, decks))[: decks * len(DECK)]

    monkeypatch.setattr(shoe, "shuffled_cards", stacked)
    monkeypatch.setattr(snapshots, "shuffled_cards", stacked)


def roster_of(table_id):
    return roster.load([roster.Wanted(table_id, with_game=False)])[0][0]
