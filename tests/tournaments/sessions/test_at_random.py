"""Random event files, with no-shows, ties, re-entries, corrections and cancellations."""

from collections import Counter
from contextlib import suppress
from random import Random
from uuid import uuid4

import pytest
from django.db.models import Count, F, Sum

from blackjack.table.state import Exit
from bracket.in_person import sheets
from bracket.in_person.scoring import SeatScore
from bracket.models import Berth, Match
from bracket.rounds import sessions
from core.errors import NotAllowedError
from tests.support.evenings import EVENTS, Evening
from tests.support.events import enter_all, funded_users, make_event, pool_balance
from tests.support.people import make_user
from tests.support.proofs import check_proofs
from tournaments.entries import entering, reentering, registering, reservations
from tournaments.events import files, structure, terms
from tournaments.models import Event
from tournaments.money import add_ons, cash, prize_pool, retendering, till
from tournaments.running import rehearsal, scorekeeping, simulation
from tournaments.running.orders import dealmaking, giving
from wallet.models import Line
from wallet.money import as_decimal


def random_stages(dice, size):
    def going_on():
        return dice.choice(
            [{"advance": dice.randint(1, min(3, size - 1))}, {"leaders": dice.randint(2, 9)}]
        )

    def filled(most):
        how = {
            "fill": dice.choice(["draw", "best"]),
            "tickets": dice.choice(["place", "person", "attempt"]),
        }
        return dice.choice([{}, {"seats": dice.randint(2, most)} | how, {"drawn": 1} | how])

    first, last = going_on(), filled(size) | dice.choice([{}, {}, {}, {"leaders": 3}])
    games = [{"wildcard_games": True} | filled(size)] * ("advance" in first)
    middle = dice.choice([[], [{"auto": True}], [going_on() | filled(3 * size)], games])
    return dice.choice([[], [{"leaders": 3}], *[[first, *middle, last]] * 6])


def random_prizes(dice):
    shares = dice.choice([[], [10_000], [5000, 3333, 1667]])
    places = [{"share": share} for share in shares] or [{"amount": 15_00}]
    places += [{"item": "A cap", "count": dice.randint(1, 4)}, {"amount": dice.choice([1, 90_00])}]
    return [
        {"places": places[: len(shares) + dice.randint(not shares, 2)]},
        {"from": 20, "places": places},
    ]


def random_file(dice):
    size = dice.randint(3, 7)
    fixed = [{"minutes": 20 * index} for index in range(dice.randint(2, 4))]
    fixed[-1]["for"] = dice.choice(["anyone", "anyone", "reentries", "first_attempts"])
    maybe = {
        "tables_at_once": dice.randint(1, 3),
        "sessions": dice.choice(["as_they_fill", fixed]),
        "sales_minutes": dice.choice([0, 30, 90]),
        "reentry": {
            "attempts": dice.choice([None, 2, 3]),
            "buy_in": dice.choice([0, 7_77]),
            "fee": 50,
        },
        "capacity": dice.randint(12, 30),
        "expected_entries": dice.randint(4, 12),
        "prizes": random_prizes(dice),
        "round_prizes_to": 5_00,
        "added": 12_34,
        "guarantee": 150_00,
        "fee_to": dice.choice(["dealers", "charity"]),
        "top_score_item": "Champagne",
        "extras": [
            {"name": "More", "price": 3_33, "to": dice.choice(["pool", "house"]), "chips": 50}
        ],
    }
    rules = {"table_size": size, "hands": 2, "chips": 20, "max_bet": 20}
    always = {"name": "Random", "format": "cruise", "rules": rules, "buy_in": 10_01, "fee": 1_00}
    chosen = {name: value for name, value in maybe.items() if dice.random() < 0.6}
    return always | chosen | {"stages": random_stages(dice, size)}


def workable_file(dice, clock, **more):
    while True:
        with suppress(files.BadFileError):
            settings = files.read(random_file(dice) | more)
            files.checked(Event(**settings, starts_at=clock.now))
            return settings


def check_limits(event):
    berths = Berth.objects.filter(round__bracket=event.bracket_id)
    later = berths.filter(round__number__gt=1, match__session__playoff=0)
    assert max(Counter(later.values_list("round", "entrant")).values(), default=1) == 1
    in_play = berths.filter(match__finished=False, out="").values_list("entrant", flat=True)
    assert max(Counter(in_play).values(), default=1) == 1
    assert terms.attempts_sold(event) <= terms.capacity(event)
    matches = Match.objects.filter(round__bracket=event.bracket_id).annotate(size=Count("berths"))
    for match in matches.select_related("round", "session"):
        assert match.size <= match.table_rules.table_size
        assert match.spot <= (event.tables_at_once or match.spot)


def check_money(event):
    assert event.has_ended
    assert pool_balance(event) == 0 == (Line.objects.aggregate(sum=Sum("amount"))["sum"] or 0)
    paid = sum(event.entries.values_list("prize", flat=True))
    if event.status == "cancelled":
        assert (paid, prize_pool.takings(event)) == (0, 0)
    elif prize_pool.paid_places(event)[0].share:
        assert paid >= prize_pool.pool(event)


class Chaos(Evening):
    def __init__(self, clock, dice):
        self.dice = dice
        super().__init__(clock, **workable_file(dice, clock, in_person=True))

    def anybody(self):
        return self.entry(self.dice.randint(1, self.sold))

    def random_sheet(self, match):
        """Few different stacks, so that ties are common."""
        lines = []
        for berth in match.berths.order_by("seat"):
            out = berth.out if berth.entrant.disqualified or berth.entrant.withdrawn else ""
            out = out or self.dice.choice([""] * 12 + [Exit.NO_SHOW, Exit.SAT_OUT])
            stack = 0 if out == Exit.BROKE else self.dice.choice([0, 20, 40, 60, 80])
            lines.append(SeatScore(berth.seat, stack, out, 1 if out else None))
        if sheets.placing(match, lines).ties:
            order = self.dice.sample(range(1, len(lines) + 1), len(lines))
            lines = [
                line._replace(tiebreak_place=place)
                for line, place in zip(lines, order, strict=True)
            ]
        return lines

    def sell_one(self):
        self.sell(check_in=self.dice.random() < 0.85)

    def buy_again(self):
        for guest in self.dice.sample(range(1, self.sold + 1), self.sold // 2):
            if reentering.offer(self.event, self.entry(guest)):
                self.rebuy(guest)

    def sell_an_extra(self):
        entry = self.anybody()
        for offer in add_ons.offers(self.event, entry)[-1:]:
            cash.sell_add_on(
                self.event.pk, entry.pk, offer.round_number, extra=offer.extra, by=self.director
            )

    def check_in(self):
        registering.set_checked_in(
            self.event.pk, self.anybody().pk, self.dice.random() < 0.8, by=self.director
        )

    def withdraw(self):
        entering.withdraw(self.event.pk, self.anybody().user)

    def change_session(self):
        reentering.choose_session(self.event.pk, self.anybody().user, self.dice.randint(1, 4))

    def disqualify(self):
        self.order("disqualify", entry_id=self.anybody().pk)

    def play_on(self):
        round_ = self.round
        matches = [one for one in self.open_matches() if one.round.status != "next"]
        dealt = [one for one in matches if not one.session.is_undealt]
        if dealt:
            match = self.dice.choice(dealt)
            sheet = (match.pk, match.version, self.random_sheet(match), self.director)
            scorekeeping.enter(self.event.pk, *sheet, despite_impossible_stacks=True)
        elif self.event.on_sale and not sessions.called(round_) and self.dice.random() < 0.3:
            self.order("end-sales")
        else:
            self.order("start")
            self.advance(120)

    def correct_one(self):
        if matches := list(Match.objects.filter(finished=True).exclude(berths=None)):
            match = self.dice.choice(matches)
            sheet = (match.pk, match.version, self.random_sheet(match), self.director)
            agreed = scorekeeping.preview_correction(self.event, *sheet)
            scorekeeping.correct(self.event.pk, *sheet, reason="Miscounted", agreed=agreed)

    def stop(self):
        self.order(self.dice.choice(["cancel", "share"]))

    def attempt(self, deed):
        with suppress(NotAllowedError):
            deed()
        self.advance(60)
        assert not self.event.error


class ChaosAtTheDesk(Chaos):
    """With every tender, reservations, deals and counts of the till."""

    def sell_one(self):
        tender = self.dice.choice(["cash", "cash", "card", "comp", "free", "unpaid", "unpaid"])
        self.sell(check_in=self.dice.random() < 0.85, tender=tender)

    def check_in(self):
        user, tender = self.anybody().user, self.dice.choice(["cash", "card", "comp"])
        reservations.pay(self.event.pk, user, cashier=self.director, tender=tender)
        registering.set_all_checked_in(self.event.pk, True, by=self.director)

    def change_session(self):
        entry = self.anybody()
        for payment in retendering.other_tenders(entry):
            retendering.retender(self.event.pk, entry.pk, payment, by=self.director)
        count = till.Count(0, self.dice.randint(0, 99_00), note="Counted")
        seen, last = till.expected(self.event), self.event.till_counts.first()
        till.close(
            self.event.pk,
            count,
            seen,
            last_seen=last.pk if last else 0,
            by=self.director,
            token=uuid4(),
        )

    def play_on(self):
        if not dealmaking.open_final(self.event) or self.dice.random() < 0.3:
            return super().play_on()
        with suppress(NotAllowedError):
            order = giving.prepare("deal", giving.target(self.event, self.director))
            agreed = {"to_play_for": self.dice.choice([0, 1])}
            agreed |= order.fills["Split equally"](agreed)
            self.order("deal", {name: as_decimal(amount) for name, amount in agreed.items()})
            if self.event.status == "finished" and not agreed["to_play_for"]:
                assert not self.event.entries.filter(dealt__gt=0, may_win=True).exclude(
                    prize=F("dealt")
                )
        return None if self.event.has_ended else super().play_on()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "seed"),
    [(Chaos, seed) for seed in (*range(EVENTS), 73, 178)]
    + [(ChaosAtTheDesk, seed) for seed in sorted({*range(1000, 1000 + EVENTS), 1042})],
)
def test_any_evening_in_a_room_ends_within_its_limits_and_keeps_its_money(clock, kind, seed):
    room = kind(clock, dice := Random(seed))
    for _ in range(dice.randint(4, 18)):
        room.attempt(room.sell_one)
    registering.set_all_checked_in(room.event.pk, True, by=room.director)
    deeds = {room.play_on: 30, room.sell_one: 10, room.buy_again: 10, room.correct_one: 8}
    deeds |= {room.sell_an_extra: 5, room.check_in: 4, room.change_session: 3}
    deeds |= {room.withdraw: 1, room.disqualify: 1, room.stop: 0.5}
    room.attempt(room.play_on)
    for deed in dice.choices(list(deeds), list(deeds.values()), k=40):
        room.attempt(deed)
        check_limits(room.event)
    for _ in range(300):
        if room.event.has_ended:
            break
        room.attempt(room.play_on)
    check_limits(room.event)
    check_money(room.event)
    check_proofs(room.event)


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("seed", range(EVENTS // 2))
def test_any_online_event_ends_within_its_limits_and_keeps_its_money(clock, settings, seed):
    settings.CUTCARD_PACE, dice = 0, Random(-seed)
    event = make_event(**workable_file(dice, clock))
    with suppress(entering.FullError):
        rehearsal.enter_bots(event, min(dice.randint(4, 16), terms.capacity(event) // 2))
        enter_all(event, funded_users(2))  # They never come.
    cast = rehearsal.Cast(make_user("Dee"), dice)
    simulation.play_until(event, clock, people=cast)
    check_limits(event)
    check_money(event)
    check_proofs(event)
    most = event.bracket.entrants.order_by("-attempts")[0].attempts
    assert most <= structure.most_attempts(event)
