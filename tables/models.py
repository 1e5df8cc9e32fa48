from django.conf import settings
from django.db import models
from django.urls import reverse

from blackjack.randomness import commitment
from blackjack.rules import Rules, rules_from
from core import clock, entropy
from core.values import MAX_VALUE_LENGTH


class Seeded(models.Model):
    """Has a secret seed, whose hash is public from the start."""

    seed = models.CharField(max_length=64, default=entropy.new_seed, editable=False)

    class Meta:
        abstract = True

    @property
    def seed_bytes(self) -> bytes:
        return bytes.fromhex(self.seed)

    @property
    def commitment(self) -> str:
        return commitment(self.seed_bytes)


class Table(Seeded):
    """The seed, prelude, snapshot and move log are secret until the table has finished."""

    class Status(models.TextChoices):
        GATHERING = "gathering"
        PLAYING = "playing"
        FINISHED = "finished"
        ABANDONED = "abandoned"

    code = models.CharField(max_length=12, unique=True, default=entropy.new_token)
    title = models.CharField(max_length=200)
    # The live page that shows this table's progress, and where players go after it.
    page = models.CharField(max_length=60, blank=True, db_index=True)
    home_url = models.CharField(max_length=200, blank=True)
    listed = models.BooleanField(default=True)
    chat = models.BooleanField(default=True)
    practice_owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="practice_tables"
    )
    # Only ever at a practice table.
    has_experts = models.BooleanField(default=False, db_default=False)
    has_coach = models.BooleanField(default=False, db_default=False)

    format = models.CharField(max_length=20)
    rules = models.JSONField()
    cuts = models.JSONField()
    goal = models.CharField(
        max_length=60,
        blank=True,
        default="",
        db_default="",
        help_text="What is played for, where the cuts alone do not say.",
    )
    is_sold = models.BooleanField(
        default=False,
        db_default=False,
        help_text="Its round is sold during play, so its event may offer a re-entry.",
    )
    first_hand = models.PositiveSmallIntegerField(default=1)
    prelude = models.JSONField(null=True, help_text="See `tables.preludes`.")
    pace = models.FloatField()

    status = models.CharField(max_length=10, choices=Status, default=Status.GATHERING)
    created_at = models.DateTimeField(default=clock.now)
    starts_by = models.DateTimeField(help_text="Play begins then, whoever is missing.")
    began_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    seq = models.PositiveIntegerField(default=0)
    deadline = models.DateTimeField(
        null=True, help_text="When the server next acts. Empty while paused, and at the end."
    )
    paused_by = models.JSONField(default=list, help_text="The pauses that are still to be lifted.")
    snapshot = models.JSONField(null=True)
    summary = models.JSONField(default=dict, help_text="Public: the stacks after the last hand.")
    error = models.CharField(max_length=200, blank=True, help_text="Why the table is stuck.")

    class Meta:
        indexes = [
            models.Index(fields=["status", "deadline"]),
            # Partial, so that a tournament's moves need not write to them.
            models.Index(
                fields=["status", "id", "listed"],
                condition=models.Q(status="finished", listed=True),
                name="table_listing",
            ),
            models.Index(
                fields=["status", "finished_at"],
                condition=models.Q(practice_owner__isnull=False),
                name="practice_to_clear",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("tables:table", args=[self.code])

    @property
    def full_rules(self) -> Rules:
        """Read this, not `rules`, which lacks the settings added since the table was stored."""
        return rules_from(self.rules)

    @property
    def is_open(self) -> bool:
        return self.status in (self.Status.GATHERING, self.Status.PLAYING)

    @property
    def is_paused(self) -> bool:
        return self.is_open and self.deadline is None


class Seat(models.Model):
    table = models.ForeignKey(Table, models.CASCADE, related_name="seats")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="seats")
    entrant = models.PositiveIntegerField(help_text="The player's id in proofs.")
    value = models.CharField(max_length=MAX_VALUE_LENGTH, blank=True)
    ready = models.BooleanField(default=False)
    forfeited = models.BooleanField(default=False, help_text="Disqualified before play began.")
    barred = models.BooleanField(default=False, help_text="Barred before play began.")
    disqualified = models.BooleanField(default=False, help_text="By the director, at any time.")
    reason = models.TextField(blank=True, help_text="For disqualifying. Only the player sees it.")
    chips = models.PositiveBigIntegerField(help_text="Whole chips at the start.")
    extra_power_chips = models.PositiveSmallIntegerField(
        default=0, db_default=0, help_text="Bought, on top of those that the rules give."
    )
    number = models.PositiveSmallIntegerField(null=True, help_text="Drawn as play begins.")

    place = models.PositiveSmallIntegerField(null=True)
    out = models.CharField(max_length=12, blank=True)
    half_chips = models.PositiveBigIntegerField(null=True, help_text="The stack at the end.")
    came = models.BooleanField(default=False)

    class Meta:
        ordering = ["table_id", "entrant"]
        constraints = [models.UniqueConstraint(fields=["table", "user"], name="one_seat_each")]

    def __str__(self) -> str:
        return f"Seat {self.number} at table {self.table_id}"


class Move(models.Model):
    """One line of a table's log: an order that it accepted, and what followed."""

    pk = models.CompositePrimaryKey("table_id", "seq")
    table = models.ForeignKey(Table, models.CASCADE, related_name="moves", db_index=False)
    seq = models.PositiveIntegerField()
    at = models.BigIntegerField(help_text="Milliseconds since 1970.")
    order = models.CharField(max_length=80)
    events = models.JSONField()

    def __str__(self) -> str:
        return f"Move {self.seq} at table {self.table_id}"


class ChatLine(models.Model):
    MAX_LENGTH = 200

    table = models.ForeignKey(Table, models.CASCADE, related_name="chat_lines")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="chat_lines")
    text = models.CharField(max_length=MAX_LENGTH)
    at = models.DateTimeField(default=clock.now)

    def __str__(self) -> str:
        return f"Chat line {self.pk} at table {self.table_id}"


class Node(models.Model):
    """A web process. It is taken for dead when its heartbeat stops."""

    id = models.UUIDField(primary_key=True)
    seen_at = models.DateTimeField()  # It has reported all that reached it before then.
    outage_at = models.DateTimeField(help_text="When it last knew of players being cut off.")
    slow_at = models.BigIntegerField(
        default=0, db_default=0, help_text="When it last kept a player waiting, in milliseconds."
    )

    def __str__(self) -> str:
        return str(self.id)


class Presence(models.Model):
    """A seat's owner is connected to a node."""

    node = models.ForeignKey(Node, models.CASCADE)
    # A practice table may be cleared away while its node is still reporting it.
    seat = models.ForeignKey(Seat, models.DO_NOTHING, db_constraint=False)

    def __str__(self) -> str:
        return f"Seat {self.seat_id} on {self.node_id}"
