"""An event, the season that it counts in, and the history of its status."""

from functools import cached_property
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from accounts.eligibility import ADULT_AGE
from accounts.zones import site_zone
from blackjack.formats import FORMATS
from bracket.models import Bracket
from bracket.planning.plans import MAX_ENTRANTS
from bracket.rounds import dealing
from bracket.rounds.player_standing import Judge, Phase
from core import clock, entropy, rows
from tournaments.models.webhooks import Webhook
from wallet.fields import MoneyField

MAX_REASON_LENGTH = 500
MAX_ITEM_LENGTH = 200
MAX_TABLES_AT_ONCE = 200
MAX_MINUTES = 31 * 24 * 60


def site_time_zone() -> str:
    return site_zone().key


class Season(models.Model):
    """Events whose places earn points (E17). Its table is worked out, never stored."""

    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=80, unique=True, help_text="Its address on the site.")
    description = models.TextField(max_length=4000, blank=True)
    # One of these two gives a place its points (`seasons.scoring`).
    points = models.CharField("points by place", max_length=2000, blank=True)
    formula = models.CharField(max_length=200, blank=True)
    for_playing = models.PositiveSmallIntegerField(
        "points for playing",
        default=0,
        validators=[MaxValueValidator(10_000)],
        help_text="On top of those for the place.",
    )
    best = models.PositiveSmallIntegerField(
        "results that count",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(1_000)],
        help_text="Each person’s best so many. Empty: all of them.",
    )
    final = models.ForeignKey("Event", models.PROTECT, null=True, blank=True, related_name="+")
    seats = models.PositiveSmallIntegerField(
        "seats in the final",
        default=0,
        validators=[MaxValueValidator(200)],
        help_text="So many leaders get one when you end the season. The house pays for them.",
    )
    seed = models.CharField(max_length=64, default=entropy.new_seed, editable=False)
    ended_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        default_permissions = ()  # Whoever may edit events may edit seasons.

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("seasons:season", args=[self.slug])

    @property
    def page(self) -> str:
        """Its name among live pages."""
        return f"season.{self.pk}"


class Event(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        ANNOUNCED = "announced"
        OPEN = "open", "Open for entries"
        CLOSED = "closed", "Registration closed"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    class FeeTo(models.TextChoices):
        HOUSE = "house", "The house"
        DEALERS = "dealers", "The dealers"
        CHARITY = "charity", "A charity"

    class SeatChoice(models.TextChoices):
        DRAWN = "", "Are drawn by lot"
        SCORE = "score", "Are chosen by the players, best score first"
        ARRIVAL = "arrival", "Are chosen by the players as they arrive"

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
        NOTICES = "notices", "The director’s message is being addressed"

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
    # By slug, which is how an event file names it.
    season = models.ForeignKey(
        Season,
        models.SET_NULL,
        to_field="slug",
        null=True,
        blank=True,
        related_name="events",
        help_text="Its places earn points in this season’s public table.",
    )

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
    show_chances = models.BooleanField(
        "show the public each seat’s chance",
        default=False,
        db_default=False,
        help_text="Between hands, or after a count. Players can look too, and the rules say so.",
    )

    expected_entries = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(2), MaxValueValidator(MAX_ENTRANTS)],
        help_text="Until sales end, the plan and prizes are shown for at least this many.",
    )
    tables_at_once = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_TABLES_AT_ONCE)],
        help_text="How many tables the room has. A round that needs more is played in sessions.",
    )
    table_names = models.JSONField(default=list, blank=True)
    # Of the first round: "as_they_fill", or a list of {"minutes", "for"} (`events.structure`).
    sessions = models.JSONField(default=list, blank=True)
    sales_minutes = models.PositiveIntegerField(
        "sales end, in minutes after the start",
        null=True,
        blank=True,
        validators=[MaxValueValidator(MAX_MINUTES)],
        help_text="Empty: as the last fixed session is seated, or when the director says.",
    )
    # While a first round that is sold in sessions is played: whether more may join, until when,
    # and the field for which that round's terms were settled.
    on_sale = models.BooleanField(default=False, editable=False)
    sales_end_at = models.DateTimeField(null=True, editable=False)
    opened_for = models.PositiveIntegerField(null=True, editable=False)
    reentry = models.JSONField(null=True, blank=True)  # {"attempts", "buy_in", "fee"}
    seat_choice = models.CharField(
        "seats after the first round",
        max_length=7,
        choices=SeatChoice,
        blank=True,
        default=SeatChoice.DRAWN,
    )
    reservations = models.BooleanField(
        "pay at the door",
        default=True,
        help_text="Players may reserve a seat on the site, and pay as they check in.",
    )
    house_rules = models.TextField(max_length=4000, blank=True)

    buy_in = MoneyField("buy-in", default=0, help_text="All of it goes to the prize pool.")
    fee = MoneyField("house fee", default=0, help_text="Paid on top of the buy-in.")
    guarantee = MoneyField(default=0, help_text="The house makes the pool up to this.")
    # Hundredths of a percent by place. Empty: by the size of the field.
    shares = models.JSONField(default=list, blank=True)
    added = MoneyField("added by the house", default=0, help_text="On top of the buy-ins.")
    fee_to = models.CharField("the fee goes to", max_length=7, choices=FeeTo, default=FeeTo.HOUSE)
    prizes = models.JSONField(default=list, blank=True)  # in place of shares: {"from", "places"}
    round_prizes_to = MoneyField(
        default=0, help_text="Prizes are rounded down to this, and first place takes what is left."
    )
    top_score_item = models.CharField(
        "prize for the top score",
        max_length=MAX_ITEM_LENGTH,
        blank=True,
        help_text="For the best stack of the first round, such as a bottle of champagne.",
    )
    locked_prizes = models.JSONField(null=True, editable=False)  # `money.prizes.Place` rows
    to_play_for = MoneyField(null=True, editable=False)  # what a deal, if any, left for the winner
    extras = models.JSONField(default=list, blank=True)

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
    # Somebody has won a seat in it. Entering any other event need not look for one.
    has_seat_holders = models.BooleanField(default=False, editable=False)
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

    @cached_property
    def has_webhooks(self) -> bool:
        """Whether the site has any. `locking.lock` reads this with the row, at no cost."""
        return Webhook.objects.filter(is_on=True).exists()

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
    def takes_reservations(self) -> bool:
        return bool(self.reservations and self.cost and self.dealing.has_desk)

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


class SavedTemplate(models.Model):
    """An event file that a director has added to the gallery (`events.templates`)."""

    name = models.CharField(max_length=100, unique=True)
    summary = models.CharField(max_length=200)
    file = models.JSONField()

    class Meta:
        default_permissions = ()  # Whoever may create events may keep templates.

    def __str__(self) -> str:
        return self.name
