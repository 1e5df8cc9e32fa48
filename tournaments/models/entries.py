"""A person's part in an event, and what they have bought."""

from django.conf import settings
from django.db import models

from bracket.models import Entrant
from core import clock
from tournaments.models.events import Event
from wallet.fields import MoneyField
from wallet.models import Transaction


class Entry(models.Model):
    """One person's standing with one event, from the waitlist to their prize.

    What seatings and draws need to know of them is in its `entrant`.
    """

    class Status(models.TextChoices):
        ENTERED = "entered"
        WAITING = "waiting", "On the waitlist"
        OFFERED = "offered", "Offered a seat"
        WITHDRAWN = "withdrawn"
        LAPSED = "lapsed", "Got no seat"
        REFUSED = "refused"

    ACTIVE = (Status.ENTERED, Status.WAITING, Status.OFFERED)

    event = models.ForeignKey(Event, models.PROTECT, related_name="entries")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="entries")
    status = models.CharField(max_length=10, choices=Status)
    position = models.PositiveIntegerField(help_text="Order of entry, or of joining the waitlist.")
    joined_at = models.DateTimeField(default=clock.now)
    entrant = models.OneToOneField(Entrant, models.PROTECT, related_name="entry")
    offer_expires_at = models.DateTimeField(null=True)

    place = models.PositiveIntegerField(null=True, help_text="Overall; empty while still open.")
    may_win = models.BooleanField(default=True)
    dealt = MoneyField(null=True, help_text="What they agreed to in a deal.")
    prize = MoneyField(default=0)
    prize_payment = models.OneToOneField(Transaction, models.PROTECT, null=True, related_name="+")
    cash_payout = models.OneToOneField(Transaction, models.PROTECT, null=True, related_name="+")

    class Meta:
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(fields=["event", "user"], name="one_entry_each"),
            models.UniqueConstraint(fields=["event", "position"], name="one_entry_a_position"),
        ]
        indexes = [models.Index(fields=["event", "status"])]

    def __str__(self) -> str:
        return f"{self.user} in {self.event}"

    @property
    def value(self) -> str:
        return self.entrant.value

    @property
    def checked_in(self) -> bool:
        return self.entrant.checked_in

    @property
    def is_on_a_won_seat(self) -> bool:
        return self.event.has_seat_holders and self.attempts.filter(tender="seat").exists()

    @property
    def is_reserved(self) -> bool:
        """Their seat is still to be paid for. It reads `attempts`, which a list should prefetch."""
        may_be = self.status == self.Status.ENTERED and self.event.dealing.has_desk
        return may_be and any(one.tender == Attempt.Tender.UNPAID for one in self.attempts.all())

    @property
    def final_place(self) -> int | None:
        return self.place if self.event.status == Event.Status.FINISHED else None


class Attempt(models.Model):
    """One paid try at the first round. Its entrant has its session, and a berth its result.

    Its buy-in and fee are what was paid, or while it is reserved what is still to pay.
    It is deleted when it is refunded, unless the whole event is. The ledger keeps its history.
    """

    class Tender(models.TextChoices):
        WALLET = "wallet"
        CASH = "cash"
        CARD = "card"  # at the venue's own terminal
        COMP = "comp", "Complimentary"  # The house pays the buy-in, and nobody the fee.
        FREE = "free"  # Nobody pays.
        SEAT = "seat", "Won seat"
        UNPAID = "unpaid", "Not paid yet"

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="attempts", db_index=False)
    number = models.PositiveSmallIntegerField(default=1)
    buy_in = MoneyField()
    fee = MoneyField()
    tender = models.CharField(max_length=16, choices=Tender)
    payment = models.OneToOneField(Transaction, models.PROTECT, null=True, related_name="+")
    sold_at = models.DateTimeField(default=clock.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["entry", "number"], name="one_attempt")]

    def __str__(self) -> str:
        return f"Attempt {self.number}"

    @property
    def price(self) -> int:
        return int(self.buy_in + self.fee)


class AddOn(models.Model):
    """The round's own add-on, or one of the event's extras, bought for one attempt or round."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="add_ons")
    round_number = models.PositiveSmallIntegerField()
    attempt = models.PositiveSmallIntegerField(default=1, help_text="As in a berth.")
    extra = models.PositiveSmallIntegerField(default=0, help_text="From 1. The add-on is 0.")
    name = models.CharField(max_length=60, default="Add-on")
    chips = models.PositiveBigIntegerField()
    power_chips = models.PositiveSmallIntegerField(default=0)
    payment = models.OneToOneField(Transaction, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["entry", "round_number", "attempt", "extra"], name="one_of_each_extra"
            )
        ]

    def __str__(self) -> str:
        return f"{self.name} for round {self.round_number}"
