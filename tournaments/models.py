from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from accounts.eligibility import ADULT_AGE
from blackjack.formats import FORMATS
from bracket.models import Bracket, Entrant
from bracket.planning.plans import MAX_ENTRANTS
from bracket.rounds import dealing
from bracket.rounds.player_standing import Judge, Phase
from core import clock, entropy, rows
from wallet.fields import MoneyField
from wallet.models import Transaction

MAX_REASON_LENGTH = 500


def site_time_zone() -> str:
    return str(settings.TIME_ZONE)


class Event(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        ANNOUNCED = "announced"
        OPEN = "open", "Open for entries"
        CLOSED = "closed", "Registration closed"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    class Chore(models.TextChoices):
        """Work that grows with the field, most pressing first (`running.chores`)."""

        TABLES = "tables", "The tables are being stopped or started"
        ANNOUNCEMENT = "announcement", "The tables are being given the announcement"
        CHAT = "chat", "Chat is being switched at the tables"
        FIELD = "field", "The players are being numbered"
        DRAW = "draw", "The draw is being held"
        SEATING = "seating", "The players are being seated"
        PLACES = "places", "The places are being worked out"
        PAYOUT = "payout", "The prizes are being paid"
        REFUNDS = "refunds", "The entries are being refunded"
        CANCELLATION = "cancellation", "The players are being told of the cancellation"
        WAITLIST = "waitlist", "The waitlist is being closed"
        REMINDERS = "reminders", "The reminders are being written"

    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=80, unique=True, help_text="Its address on the site.")
    description = models.TextField(max_length=4000, blank=True)
    format = models.CharField(
        max_length=20,
        choices=[(name, one.title) for name, one in FORMATS.items()],
        default="elimination",
    )
    sit_and_go = models.BooleanField(
        "Sit & Go", default=False, help_text="Starts as its last seat is taken; a new one opens."
    )
    in_person = models.BooleanField(default=False, help_text="Played in a room, with real dealers.")
    venue = models.CharField(max_length=200, blank=True)
    director = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="directed_events",
        help_text="Makes the counts and the final rulings, and cannot play.",
    )
    private = models.BooleanField(default=False, help_text="Seen only by its invitation link.")
    invitation = models.CharField(max_length=12, default=entropy.new_token, editable=False)

    time_zone = models.CharField(max_length=64, default=site_time_zone)
    starts_at = models.DateTimeField("starts", null=True, blank=True)
    opens_at = models.DateTimeField(
        "registration opens", null=True, blank=True, help_text="Empty: as it is published."
    )
    closes_at = models.DateTimeField(
        "registration closes",
        null=True,
        blank=True,
        help_text="Empty: five minutes before the start.",
    )
    break_seconds = models.PositiveIntegerField(
        "break, in seconds",
        default=120,
        validators=[MaxValueValidator(7 * 24 * 3600)],
        help_text="Between online rounds.",
    )
    repeats_weekly = models.BooleanField(
        default=False, help_text="Next week's event is published as this one's registration closes."
    )
    # How much later than usual it starts, because the clocks skip its time this week.
    minutes_skipped = models.PositiveSmallIntegerField(default=0, editable=False)

    capacity = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(2), MaxValueValidator(MAX_ENTRANTS)],
        help_text="Later players join a waitlist. A Sit & Go seats one, two or three full tables.",
    )
    min_entrants = models.PositiveIntegerField(
        "minimum field",
        null=True,
        blank=True,
        validators=[MaxValueValidator(MAX_ENTRANTS)],
        help_text="With fewer, the event is cancelled and refunded. Empty: the format's own.",
    )
    min_age = models.PositiveSmallIntegerField(
        "minimum age",
        default=ADULT_AGE,
        validators=[MinValueValidator(ADULT_AGE), MaxValueValidator(99)],
    )
    offer_minutes = models.PositiveIntegerField(
        "waitlist offers last, in minutes",
        default=60,
        validators=[MinValueValidator(1), MaxValueValidator(7 * 24 * 60)],
    )
    bots = models.PositiveIntegerField(
        "fill with bots up to",
        default=0,
        validators=[MaxValueValidator(1_000)],
        help_text="Bots make up the field to this size. Never in an event played for real money.",
    )
    chat = models.BooleanField(default=True, help_text="Players may chat at their tables.")

    buy_in = MoneyField("buy-in", default=0, help_text="All of it goes to the prize pool.")
    fee = MoneyField("house fee", default=0, help_text="Paid on top of the buy-in.")
    guarantee = MoneyField(default=0, help_text="The house makes the pool up to this.")
    # Hundredths of a percent by place. Empty: by the size of the field.
    shares = models.JSONField(default=list, blank=True)
    locked_shares = models.JSONField(null=True, editable=False)

    # Changes to the format's settings: for every round, and on top of those for the final.
    rules = models.JSONField(default=dict, blank=True)
    final_rules = models.JSONField(default=dict, blank=True)
    stages = models.JSONField(default=list, blank=True)  # the director's own plan, if any

    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT, editable=False)
    bracket = models.OneToOneField(Bracket, models.PROTECT, editable=False, related_name="event")
    previous = models.OneToOneField(
        "self", models.SET_NULL, null=True, editable=False, related_name="successor"
    )
    due_at = models.DateTimeField(null=True, editable=False, db_index=True)
    chores = models.JSONField(default=list, editable=False)
    chores_due_at = models.DateTimeField(null=True, editable=False, db_index=True)
    # Goes up with whatever may spoil work that was prepared without the event's lock.
    revision = models.PositiveIntegerField(default=0, editable=False)
    paused_at = models.DateTimeField(null=True, editable=False)
    reminded = models.BooleanField(default=False, editable=False)
    ended_at = models.DateTimeField(null=True, editable=False)
    end_reason = models.CharField(max_length=MAX_REASON_LENGTH, blank=True, editable=False)
    announcement = models.CharField(max_length=500, blank=True, editable=False)
    error = models.CharField("stuck", max_length=200, blank=True, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["status", "starts_at"]),
            # With all that lists filter by, so that they count and sort without reading a row.
            models.Index(
                fields=[
                    *("status", "ended_at", "id", "private", "format"),
                    *("sit_and_go", "in_person", "buy_in", "fee"),
                ],
                name="event_listing",
            ),
        ]
        permissions = [
            ("direct_event", "Can direct an event"),
            ("keep_score", "Can enter counts and results"),
            ("work_desk", "Can register players, check them in and handle an event's cash"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournaments:event", args=[self.slug])

    @property
    def reference(self) -> str:
        """Its name in the ledger."""
        return f"event:{self.pk}"

    @property
    def page(self) -> str:
        """Its name among live pages. Not guessable, since a private event's activity is private."""
        if not Event.bracket.is_cached(self):  # Each entry asks, under the event's lock.
            [self.bracket] = rows.load(Bracket, "id = %s", self.bracket_id)
        return f"event.{self.bracket.commitment[:16]}"

    def judge(self) -> Judge:
        """Says how each of its players stands."""
        endings: dict[str, Phase] = {
            self.Status.FINISHED: Phase.FINISHED,
            self.Status.CANCELLED: Phase.CANCELLED,
        }
        return Judge(self.bracket_id, self.dealing, endings.get(self.status, Phase.PLAY))

    @property
    def dealing(self) -> dealing.Dealing:
        return dealing.of(self)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def cost(self) -> int:
        return int(self.buy_in + self.fee)

    @property
    def has_ended(self) -> bool:
        return self.status in (self.Status.FINISHED, self.Status.CANCELLED)

    @property
    def is_paying_out(self) -> bool:
        """Play is over, and the event finishes once its last prize is paid."""
        return self.Chore.PAYOUT in self.chores

    @property
    def has_begun(self) -> bool:
        return self.has_ended or self.status == self.Status.RUNNING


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
    payment = models.OneToOneField(Transaction, models.PROTECT, null=True, related_name="+")

    place = models.PositiveIntegerField(null=True, help_text="Overall; empty while still open.")
    may_win = models.BooleanField(default=True)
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
    def final_place(self) -> int | None:
        return self.place if self.event.status == Event.Status.FINISHED else None


class AddOn(models.Model):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="add_ons")
    round_number = models.PositiveSmallIntegerField()
    chips = models.PositiveBigIntegerField()
    payment = models.OneToOneField(Transaction, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["entry", "round_number"], name="one_add_on_a_round")
        ]

    def __str__(self) -> str:
        return f"Add-on for round {self.round_number}"


class Letter(models.Model):
    """Mail, stored in the transaction that causes it, and sent once by Celery."""

    key = models.CharField(max_length=100, unique=True)
    kind = models.CharField(max_length=20)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="letters")
    due_at = models.DateTimeField(null=True, default=clock.now, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.key


class StatusChange(models.Model):
    """One move of an event's status, as `running.status.transition` made it."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="status_changes")
    old = models.CharField(max_length=10, choices=Event.Status)
    new = models.CharField(max_length=10, choices=Event.Status)
    at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.old} to {self.new}"


class Act(models.Model):
    """A line of the audit log: something that staff did to an event. Never changed or deleted."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="acts")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=clock.now)
    action = models.CharField(max_length=40)
    # By key, not by name, so that closing an account leaves no name here.
    player = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    detail = models.TextField(blank=True)
    reason = models.CharField(max_length=MAX_REASON_LENGTH, blank=True)
    token = models.UUIDField(null=True, unique=True, help_text="Of the form, so it acts once.")

    class Meta:
        ordering = ["-pk"]
        verbose_name = "audit log line"
        verbose_name_plural = "audit log lines"

    def __str__(self) -> str:
        return self.action
