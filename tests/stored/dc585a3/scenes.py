"""What happens on the two stored sites. The imports are the release's, and never follow a move."""
# ruff: noqa: I001

from datetime import date
from unittest.mock import patch
from uuid import UUID

from allauth.account.models import EmailAddress
from django.contrib.auth.models import Group
from django.urls import reverse
from rest_framework.authtoken.models import Token

from accounts import standing
from accounts.models import User
from bracket import progress
from bracket.models import Match
from bracket.scoring import Line
from core import clock, entropy
from tables import chat, control, loading, opening, practice
from tables.live import dealer, steps, timing
from tables.models import Table
from tests.stored.visiting import ADMINISTRATOR, DIRECTOR, Visitor
from tournaments import add_ons, bots, endings, entries, events, lifecycle
from tournaments.desk import scorekeeping
from tournaments.desk.front import cash, registering
from tournaments.desk.front.reading.people import Person
from tournaments.locking import changing
from tournaments.rehearsal import play_until
from wallet import cashier, spending, withdrawals

HOUR, DAY = 3600, 24 * 3600


def token():
    return UUID(entropy.new_seed()[:32])


def account(name, **extra):
    email = f"{name.lower().replace(' ', '.')}@example.com"
    user = User.objects.create_user(email, name, date(1990, 5, 17), **extra)
    EmailAddress.objects.create(user=user, email=email, primary=True, verified=True)
    return user


class Site:
    def __init__(self, time):
        self.time, self.guests = time, 0
        self.administrator = account(ADMINISTRATOR, is_staff=True, is_superuser=True)
        self.director = account(DIRECTOR, is_staff=True)
        self.director.groups.add(Group.objects.get(name="Director"))
        self.players = [account(f"Player {number}") for number in range(1, 7)]
        Token.objects.create(user=self.players[0], key="0" * 40)
        self.desk = Visitor()
        self.desk.client.force_login(self.director)

    def draft(self, slug, **settings):
        self.time.advance(1)
        usual = {"format": "cruise", "buy_in": 10_00, "fee": 1_00, "rules": {"hands": 2}}
        if not settings.get("sit_and_go"):
            usual["starts_at"] = clock.after(DAY)
        name = slug.replace("-", " ").capitalize()
        return events.create(name=name, slug=slug, director=self.director, **usual | settings)

    def event(self, slug, *players, **settings):
        event = events.publish(self.draft(slug, **settings).pk)
        self.enter(event, *players)
        return event

    def enter(self, event, *players):
        for user in players:
            value = f"{user.name}’s ♠ for {event.slug}"
            entries.enter(event.pk, user, value=value, despite_clashes=True)

    def order(self, event, name, player=None, **answers):
        """Through its page, so that the audit log has its line."""
        address = reverse("admin:desk_act", args=[event.pk, name])
        address += f"?entry={event.entries.get(user=player).pk}" if player else ""
        shown = self.desk.get(address)
        assert shown.status_code == 200, (event, name)
        seen = shown.text.partition('name="seen" value="')[2][:64]
        form = {"token": token(), "seen": seen, "reason": f"A reason to {name}"} | answers
        logged = event.acts.count()
        self.desk.post(address, form)
        assert event.acts.count() > logged, (event, name)
        self.advance(event, unless=name == "cancel")

    def advance(self, event, unless=False):
        if not unless:
            lifecycle.advance(event.pk)
        event.refresh_from_db()

    def with_a_waitlist(self, event):
        """Of a full event. Leaves one entry withdrawn, refused, lapsed, offered and waiting."""
        first, second, third, fourth, fifth, _ = self.players
        entries.withdraw(event.pk, third)
        self.fill_last_seat(event)
        for user in (third, fourth, fifth, self.players[5], account("Player 7")):
            entries.join_waitlist(event.pk, user)
        entries.withdraw(event.pk, first)
        self.time.advance(HOUR + 1)
        self.advance(event)  # The offer to the third lapses.
        self.enter(event, fourth)
        self.order(event, "refuse", second)
        statuses = set(event.entries.values_list("status", flat=True))
        assert statuses == {"entered", "withdrawn", "refused", "lapsed", "offered", "waiting"}


class Online(Site):
    def fill(self, event, field):
        with changing(event.pk) as locked:
            bots.fill(locked, field)

    def fill_last_seat(self, event):
        self.fill(event, event.capacity)

    def started(self, slug, field, *players, **settings):
        event = self.event(slug, *players, **settings)
        self.fill(event, field)
        self.order(event, "start")
        return event

    def play(self, event, until=None):
        play_until(event, self.time, until)

    def in_break(self, event):
        self.play(event, event.bracket.rounds.filter(number=2, status="next").exists)

    def into_second_hand(self, event, user):
        """With this player at the table, chatting and letting every clock run out."""
        table = Table.objects.get(match__round__bracket=event.bracket, seats__user=user)
        opening.get_ready(table.pk, user.pk, "a value for this table")
        opening.begin_play(table.pk)
        table.refresh_from_db()
        chat.say(table, user.pk, "Good luck, <b>all</b> ♣ it's 100% luck")
        live, hands = loading.current(table, loading.seats_of(table)), 0
        while not (hands and live.table.open_hand and live.table.open_hand.dealer):
            now = max(timing.due(live), clock.milliseconds())
            self.time.now = clock.from_milliseconds(now)
            present = dealer.Attendance(dict.fromkeys(live.setup.humans, now))
            step = steps.advance(live, dealer.due_order(live, now, present), now)
            assert control.store([step])
            live, hands = step.live, hands + step.ends_a_hand


def play_site(time):
    site = Online(time)
    first, second, third, fourth, fifth, sixth = site.players
    excluded, closed = account("Excluded player"), account("Leaving player")

    event = site.event("online-cruise", first, second, closed, guarantee=100_00, bots=7)
    entries.withdraw(event.pk, second)
    add_ons.buy(event.pk, first, 1)
    site.order(event, "start")
    site.into_second_hand(event, first)
    site.play(event)
    standing.close(closed)

    # Its successor is left open.
    weekly = {"format": "elimination", "repeats_weekly": True, "bots": 14}
    site.play(site.started("online-elimination", 14, **weekly))
    site.play(site.started("online-series", 10, format="series", rules={"hands": 1}))

    # Disqualifying the winner afterwards moves every place and prize.
    site.play(event := site.started("online-corrected", 4, rules={"hands": 1}))
    site.order(event, "disqualify", event.entries.filter(place=1).earliest("position").user)

    event = site.started("online-shared", 7, rules={"hands": 1})
    site.in_break(event)
    site.order(event, "share")

    event = site.started("online-cancelled", 4, second)
    site.into_second_hand(event, second)
    site.order(event, "cancel")

    event = site.event("online-too-few", third, starts_at=clock.after(302))
    time.advance(2)
    site.advance(event)

    event = site.event("online-waitlist", first, second, third, capacity=6, rules={"hands": 1})
    site.fill(event, 6)
    site.with_a_waitlist(event)

    event = site.started(
        "online-break", 10, fourth, format="series", rules={"hands": 1}, break_seconds=900
    )
    site.in_break(event)
    going_on = event.bracket.entrants.filter(berths__goes="on").order_by("number")
    site.order(event, "disqualify", going_on[0].user)
    entries.retire(event.pk, going_on[0].user)
    entries.set_value(event.pk, fourth, "changed in the break")
    assert progress.pending_draw(event.bracket.rounds.get(number=2))

    event = site.started("online-paused", 4, fifth, private=True)
    site.into_second_hand(event, fifth)
    site.order(event, "pause")

    event = site.event("online-closed", sixth, excluded, bots=5, starts_at=clock.after(600))
    add_ons.buy(event.pk, sixth, 1)
    time.advance(301)
    site.advance(event)
    entries.set_value(event.pk, sixth, "changed after the close")
    standing.exclude(excluded, 30)

    site.event("online-announced", bots=4, opens_at=clock.after(HOUR), rules={"hands": 1})
    site.draft("online-draft", bots=4, rules={"hands": 1}, description="Not yet published.")
    site.event("online-sit-and-go", second, sit_and_go=True, capacity=6, bots=6)
    practice.open_practice(third, "series", last_hands=True)

    # One table is in the middle of a hand, and the other still gathers.
    event = site.started("online-mid-hand", 7, first)
    site.order(event, "announce", text="Back in five minutes")
    site.into_second_hand(event, first)


class Room(Site):
    def walk_in(self, event, check_in=True):
        self.guests += 1
        born = date(1980, 1, 2) if self.guests % 2 else None
        person = Person(name=f"Guest {self.guests}", email=None, born=born)
        registering.register_walk_in(
            event.pk, person, by=self.director, token=token(), check_in=check_in
        )
        return event.entries.latest("position")

    def fill_last_seat(self, event):
        self.walk_in(event, check_in=False)

    def room(self, slug, guests, *players, **settings):
        """The guests pay cash, the players from their wallets, and all are checked in."""
        event = self.event(slug, *players, in_person=True, venue="Hall", **{"rules": {}} | settings)
        for _ in range(guests):
            self.walk_in(event)
        registering.set_all_checked_in(event.pk, True, by=self.director)
        return event

    def started(self, *arguments, **settings):
        event = self.room(*arguments, **settings)
        self.order(event, "start")
        return event

    def match(self, event, round_number, number=1):
        matches = Match.objects.filter(round__bracket=event.bracket, round__number=round_number)
        return matches.get(number=number)

    def stacks(self, match, *order):
        """These seats first, and the others by seat."""
        seats = list(match.berths.order_by("seat").values_list("seat", flat=True))
        ranked = [*order, *(seat for seat in seats if seat not in order)]
        return [Line(seat, 100_001 - 2_000 * ranked.index(seat)) for seat in seats]

    def score(self, event, match, **count):
        self.time.advance(60)
        sheet = (match.pk, match.version, self.stacks(match), self.director)
        scorekeeping.enter(event.pk, *sheet, **count)
        self.advance(event)

    def score_round(self, event):
        for match in progress.current_round(event.bracket).matches.filter(finished=False):
            self.score(event, match)

    def end_break(self, event):
        self.order(event, "start")
        self.time.advance(120)
        self.advance(event)

    def play_out(self, event):
        self.score_round(event)
        while not event.has_ended:
            self.end_break(event)
            self.score_round(event)

    def correct(self, event, match, *order):
        sheet = (match.pk, match.version, self.stacks(match, *order), self.director)
        agreed = scorekeeping.preview_correction(event, *sheet)
        scorekeeping.correct(event.pk, *sheet, reason="Miscounted", agreed=agreed)
        event.refresh_from_db()
        return agreed

    def sell_add_on(self, event, entry, round_number=1):
        cash.sell_add_on(event.pk, entry.pk, round_number, by=self.director)

    def pay_in_cash(self, event, place):
        entry = event.entries.get(place=place)
        cash.pay_prize(event.pk, entry.pk, entry.prize_payment_id, by=self.director)

    def at(self, event, match, seat):
        return event.entries.get(user=match.berths.get(seat=seat).entrant.user)


def cash_site(time):
    site = Room(time)
    first, second, third, fourth, fifth, sixth = site.players
    excluded, closed = account("Excluded player"), account("Leaving player")
    booking = {"method": "cash", "note": "At the desk", "by": site.administrator}
    for user in (*site.players, excluded):
        cashier.record(user, 200_00, paid_in=True, token=token(), **booking)

    # One never checks in, one is taken off the list, and the winner alone is paid in cash.
    event = site.room("room-finished", 6, first, second, guarantee=150_00)
    with changing(event.pk) as locked:
        absent = entries.admit(locked, closed, None, value="never came", cashier=site.director)
        entries.admit(locked, third, None, value="paid in cash", cashier=site.director)
    removed = site.walk_in(event)
    for entry in (absent, removed, event.entries.get(user=first)):
        site.sell_add_on(event, entry)
    add_ons.buy(event.pk, second, 1)
    registering.remove(event.pk, removed.pk, "Went home", by=site.director, token=token())
    site.order(event, "start")
    site.score_round(event)
    site.sell_add_on(event, site.at(event, site.match(event, 1), 1), 2)
    site.end_break(event)
    site.play_out(event)
    site.pay_in_cash(event, 1)
    standing.close(closed)

    event = site.started("room-corrected-final", 4, third, shares=[5000, 3000, 2000])
    site.play_out(event)
    site.pay_in_cash(event, 1)
    site.correct(event, site.match(event, 1), 4, 2)
    site.pay_in_cash(event, 2)
    site.order(event, "disqualify", site.at(event, site.match(event, 1), 5).user)

    event = site.started("room-reopened", 6, fourth, guarantee=100_00)
    site.play_out(event)
    site.pay_in_cash(event, 1)
    assert site.correct(event, site.match(event, 1), 4).reopens

    event = site.started("room-voided-draw", 9, fifth, format="series")
    site.score_round(event)
    site.end_break(event)
    site.correct(event, site.match(event, 1), 1, 3)
    assert event.bracket.draws.exclude(void_reason="").exists()

    event = site.started("room-shared", 7)
    site.score_round(event)
    site.order(event, "share")

    event = site.room("room-cancelled", 3, second)
    site.sell_add_on(event, event.entries.latest("position"))
    site.order(event, "start")
    site.order(event, "cancel")

    event = site.room("room-break", 6, sixth, first)
    site.order(event, "start")
    site.score_round(event)
    going_on = [site.at(event, site.match(event, 1, table), 1) for table in (1, 2)]
    for entry in going_on:
        site.sell_add_on(event, entry, 2)
    entries.retire(event.pk, going_on[0].user)
    site.order(event, "disqualify", going_on[1].user)

    event = site.room("room-mid-round", 6, second, private=True)
    site.enter(event, third)  # Never checks in.
    for entry in event.entries.order_by("-position")[:2]:
        site.sell_add_on(event, entry)
    site.order(event, "start")
    site.score(event, site.match(event, 1, 1))
    site.score(event, site.match(event, 1, 2), after_hand=15)
    site.order(event, "ruling", kind="Misdeal")

    event = site.room("room-closed", 4, fourth, excluded, starts_at=clock.after(600))
    site.sell_add_on(event, site.walk_in(event, check_in=False))
    time.advance(301)
    site.advance(event)
    standing.exclude(excluded, 30)

    site.with_a_waitlist(site.room("room-waitlist", 3, first, second, third, capacity=6))

    # As a field of over a hundred is left, until the next sweep.
    event = site.room("room-refunds-pending", 2, fifth, sixth)
    site.sell_add_on(event, event.entries.latest("position"))
    with patch.object(endings, "REFUNDS_AT_ONCE", 1):
        site.order(event, "cancel")

    paid = withdrawals.request(first, 20_00, "To my bank", token())
    withdrawals.approve(paid, "Sent", by=site.administrator)
    withdrawals.request(second, 30_00, "In cash, on Friday", token())
    spending.set_limit(third, 100_00, 7)
    spending.set_limit(third, 500_00, 7)  # Still cooling off.
