import secrets
from base64 import b64encode
from functools import cached_property
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from accounts.eligibility import ADULT_AGE
from accounts.zones import site_zone
from blackjack.formats import FORMATS
from bracket.models import Bracket, Entrant
from bracket.planning.plans import MAX_ENTRANTS
from bracket.rounds import dealing
from bracket.rounds.player_standing import Judge, Phase
from core import clock, entropy, rows
from wallet.fields import MoneyField
from wallet.models import Transaction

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


class Notice(models.Model):
    """What a director wrote to an event's entrants. Each of them gets it as a letter."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="notices")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=clock.now)
    audience = models.CharField(max_length=30, help_text="As `outbox.notices.audiences` has it.")
    audience_name = models.CharField(max_length=100)
    subject = models.CharField(max_length=120)
    text = models.TextField(max_length=4000)
    takes_replies = models.BooleanField(default=False, help_text="At the writer's own address.")
    is_addressed = models.BooleanField(default=False, help_text="All its letters are stored.")

    class Meta:
        ordering = ["-pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.subject


def new_webhook_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(24)).decode()}"


class Webhook(models.Model):
    """An address that is told what happens in every event (docs/webhooks.md)."""

    name = models.CharField(max_length=60, help_text="For your own use, such as “Club website”.")
    url = models.CharField("address", max_length=500)
    entries = models.BooleanField(default=True, help_text="Who enters, buys again or leaves.")
    seatings = models.BooleanField(default=True, help_text="Who sits at each table.")
    results = models.BooleanField(
        default=True, help_text="Each table’s result, corrections, and the final places."
    )
    payouts = models.BooleanField(default=True, help_text="Prizes that are paid or taken back.")
    is_on = models.BooleanField(
        "on", default=True, help_text="While it is off, nothing is sent, and nothing new is kept."
    )
    secret = models.CharField(max_length=60, default=new_webhook_secret, editable=False)
    rests_until = models.DateTimeField(null=True, editable=False)  # It gave no answer.

    def __str__(self) -> str:
        return self.name


class Letter(models.Model):
    """Mail to an entrant, or news for a webhook. It is stored in the transaction that causes it."""

    key = models.CharField(max_length=100, unique=True)
    kind = models.CharField(max_length=20)
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="letters")
    notice = models.ForeignKey(
        Notice, models.CASCADE, null=True, db_index=False, related_name="letters"
    )
    # With a constraint, deleting a webhook could fail an entry that is made at that moment.
    webhook = models.ForeignKey(
        Webhook,
        models.CASCADE,
        null=True,
        db_index=False,
        db_constraint=False,
        related_name="letters",
    )
    news = models.TextField(blank=True, help_text="A webhook's JSON, with players by their keys.")
    stored_at = models.DateTimeField(null=True, help_text="Of a webhook's.")
    outcome = models.CharField(max_length=300, blank=True, help_text="Of the last attempt.")
    due_at = models.DateTimeField(null=True, default=clock.now, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)

    class Meta:
        # Partial, so that ordinary mail is in none of them.
        indexes = [
            models.Index(
                fields=["notice"], condition=models.Q(notice__isnull=False), name="notice_letters"
            ),
            models.Index(
                fields=["webhook", "due_at"],
                condition=models.Q(webhook__isnull=False),
                name="webhook_letters",
            ),
        ]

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


class Assignment(models.Model):
    """Staff who have any of these work at those events and no other (`staff.roles`)."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="assignments")
    # The row outlives a deleted draft: without it, they would reach every event.
    event = models.ForeignKey(Event, models.SET_NULL, null=True, related_name="+")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["user", "event"], name="one_assignment")]

    def __str__(self) -> str:
        return f"User {self.user_id} at event {self.event_id}"


class StaffLink(models.Model):
    """A link that works once: it offers a job, or with none lets `person` choose a password."""

    digest = models.CharField(max_length=64, unique=True)  # of its token, which is never stored
    job = models.CharField(max_length=20, blank=True)
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    # Of an invitation: whoever accepted it.
    person = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Staff link {self.pk}"


class SavedTemplate(models.Model):
    """An event file that a director has added to the gallery (`events.templates`)."""

    name = models.CharField(max_length=100, unique=True)
    summary = models.CharField(max_length=200)
    file = models.JSONField()

    class Meta:
        default_permissions = ()  # Whoever may create events may keep templates.

    def __str__(self) -> str:
        return self.name
