"""What the ledger alone does not say: items, won seats and counts of the till."""

from django.conf import settings
from django.db import models

from core import clock
from tournaments.models.entries import Attempt, Entry
from tournaments.models.events import MAX_ITEM_LENGTH, MAX_REASON_LENGTH, Event, Season
from wallet.fields import MoneyField


class Item(models.Model):
    """A prize that is no money, and so is not in the ledger (E10)."""

    TOP_SCORE = 0

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="items")
    place = models.PositiveSmallIntegerField(help_text="In the prize list. The top score is 0.")
    description = models.CharField(max_length=MAX_ITEM_LENGTH)
    value = MoneyField(default=0, help_text="As stated.")
    handed_over_at = models.DateTimeField(null=True)
    handed_over_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    owed_back = models.BooleanField(default=False, help_text="Handed over, then corrected away.")

    class Meta:
        ordering = ["place", "pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.description


class TillCount(models.Model):
    """A closing of an event's till (C4). Its difference is in the ledger."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="till_counts")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=clock.now)
    opening_float = MoneyField(help_text="The house's own cash in the drawer. Not in the ledger.")
    expected = models.BigIntegerField(help_text="With the float.")
    counted = MoneyField()
    card_expected = models.BigIntegerField()
    card_counted = MoneyField(null=True, help_text="The terminal's own total.")
    note = models.CharField(max_length=MAX_REASON_LENGTH, blank=True)

    class Meta:
        ordering = ["-pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"Count {self.pk}"

    @property
    def difference(self) -> int:
        return int(self.counted - self.expected)

    @property
    def card_difference(self) -> int:
        return 0 if self.card_counted is None else int(self.card_counted - self.card_expected)


class WonSeat(models.Model):
    """A ticket for another event, won in a qualifier or by a season's table (E14)."""

    class Status(models.TextChoices):
        HELD = "held", "Not used yet"
        USED = "used"
        RECALLED = "recalled", "Being taken back"  # Its entry is about to be withdrawn.
        PAID = "paid", "Paid as its price"
        LAPSED = "lapsed"
        TAKEN_BACK = "taken_back", "Taken back"

    class Waits(models.TextChoices):
        """Why one that is held has not entered its holder."""

        UNTRIED = ""
        NOT_OPEN = "not_open"
        FULL = "full"
        CLOSED = "closed"
        BARRED = "barred"
        LEFT = "left"
        NO_NOTICE = "no_notice"  # Play could start while they are away.

    holder = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="won_seats")
    slug = models.SlugField(max_length=80, help_text="Of its event.")
    # Empty until that event is published, since a draft can be renamed or deleted.
    target = models.ForeignKey(Event, models.PROTECT, null=True, related_name="won_seats")
    entry = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="won_seats")
    season = models.ForeignKey(Season, models.PROTECT, null=True, related_name="won_seats")
    place = models.PositiveSmallIntegerField(help_text="In the prize list, or the season's table.")
    price = MoneyField(help_text="What the qualifier's pool, or the house, paid for it.")
    worth = MoneyField(help_text="What the ledger holds for it while it is not used.")
    status = models.CharField(max_length=10, choices=Status, default=Status.HELD, db_index=True)
    waits = models.CharField(max_length=10, choices=Waits, blank=True)
    overturned = models.BooleanField(
        default=False, help_text="A correction took it from them, so the house bears its price."
    )
    attempt = models.OneToOneField(Attempt, models.SET_NULL, null=True, related_name="won_seat")
    # Where a walk-in collects its price. Anybody else gets it in their wallet.
    paid_at = models.ForeignKey(Event, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        default_permissions = ()
        constraints = [
            models.CheckConstraint(
                condition=models.Q(entry=None, season__isnull=False)
                | models.Q(entry__isnull=False, season=None),
                name="won_in_one_place",
            )
        ]

    def __str__(self) -> str:
        return f"Seat in {self.slug}"

    @property
    def won_for(self) -> tuple[int, str]:
        """Tells it from the others of its source. An entry stays the same when records merge."""
        return self.entry_id or self.holder_id, self.slug

    @property
    def source(self) -> Event | Season:
        won_in = self.entry.event if self.entry else self.season
        assert won_in is not None
        return won_in
