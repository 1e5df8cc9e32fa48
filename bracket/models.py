from datetime import timedelta
from functools import cached_property

from django.conf import settings
from django.db import models

from blackjack.chips import as_number
from blackjack.rules import Rules, rules_from
from blackjack.table.state import FORFEITS
from bracket.planning import plans
from core.values import MAX_VALUE_LENGTH
from tables.models import Seeded, Table


class Bracket(Seeded):
    """Its seed seats the first round, and is committed to before anybody enters."""

    # Copied to each table: see the fields of the same names there.
    title = models.CharField(max_length=120, blank=True)
    format = models.CharField(max_length=20, blank=True)
    page = models.CharField(max_length=60, blank=True)
    home_url = models.CharField(max_length=200, blank=True)
    listed = models.BooleanField(default=True)
    chat = models.BooleanField(default=True)
    in_person = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.title


class Entrant(models.Model):
    """A player as seatings and draws know them.

    One is made with each entry. It joins the bracket, and gets its number, as the field is fixed.
    """

    bracket = models.ForeignKey(Bracket, models.CASCADE, null=True, related_name="entrants")
    number = models.PositiveIntegerField(
        default=0, help_text="In order of entry; the player's id in proofs."
    )
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    value = models.CharField(max_length=MAX_VALUE_LENGTH, blank=True)
    checked_in = models.BooleanField(default=False, help_text="At the desk, if there is one.")
    withdrawn = models.BooleanField(default=False)
    disqualified = models.BooleanField(default=False)
    disqualified_for = models.CharField(
        max_length=500, blank=True, help_text="The director's reason. Never shown to the public."
    )
    shares_first = models.BooleanField(default=False, help_text="Still in when play was stopped.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["bracket", "number"], name="one_entrant_a_number"),
            models.UniqueConstraint(fields=["bracket", "user"], name="one_entrant_a_user"),
        ]

    def __str__(self) -> str:
        return f"Entrant {self.number}"


class Round(Seeded):
    """Its seed gives each player a table, and is revealed once they are seated."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        NEXT = "next"  # the break before it is on
        SEATING = "seating"  # the lots are drawn, and the tables are being stored
        SEATED = "seated"  # in person only: everybody has a seat, and no card is dealt yet
        PLAYING = "playing"
        FINISHED = "finished"

    class Fill(models.TextChoices):
        DRAW = plans.DRAW, "Second Chance draw"
        BEST = plans.BEST, "Best next-placed stacks"

    bracket = models.ForeignKey(Bracket, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=20)
    title = models.CharField(max_length=24)
    players = models.PositiveIntegerField(help_text="As planned.")
    table_count = models.PositiveIntegerField(help_text="As planned.")
    cuts = models.JSONField()
    drawn = models.PositiveIntegerField()
    fill = models.CharField(max_length=4, choices=Fill)
    wildcard_games = models.BooleanField()
    is_final = models.BooleanField(default=False)
    rules = models.JSONField()
    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING)
    starts_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["bracket_id", "number"]
        constraints = [models.UniqueConstraint(fields=["bracket", "number"], name="one_round")]

    def __str__(self) -> str:
        return self.title

    @property
    def advance(self) -> int:
        return int(self.cuts[0])

    @property
    def tables(self) -> tuple[int, ...]:
        """The planned size of each."""
        return plans.even_sizes(self.players, self.table_count)

    @property
    def is_seated(self) -> bool:
        if self.status == self.Status.NEXT:  # Its draw may have been voided after it was seated.
            return Arrivals.objects.filter(round=self).exists()
        return not self.awaits_players

    @property
    def awaits_players(self) -> bool:
        """Unlike `is_seated`, this knows that a voided draw opens a seated round's seats again."""
        return self.status in (self.Status.WAITING, self.Status.NEXT, self.Status.SEATING)

    @cached_property
    def table_rules(self) -> Rules:
        """Read `rules` through this: a round from an earlier release lacks the later settings."""
        return rules_from(self.rules)


class Match(models.Model):
    """One table of a round. In person there is no stored table, only its counts and result."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="matches")
    number = models.PositiveIntegerField()
    table = models.OneToOneField(Table, models.PROTECT, null=True, related_name="match")
    finished = models.BooleanField(default=False, db_index=True)
    counted_after = models.PositiveSmallIntegerField(
        null=True, help_text="In person: the hand after which the stacks were last counted."
    )
    version = models.PositiveIntegerField(default=0, help_text="Goes up with each entry by staff.")

    class Meta:
        ordering = ["round_id", "number"]
        verbose_name_plural = "matches"
        constraints = [models.UniqueConstraint(fields=["round", "number"], name="one_match")]
        indexes = [
            models.Index(fields=["round"], condition=models.Q(finished=False), name="open_matches")
        ]

    def __str__(self) -> str:
        return f"{self.round.title}, table {self.number}"


class Berth(models.Model):
    """An entrant's place in a round: how they got there, how they did, and where they go."""

    class Route(models.IntegerChoices):
        DIRECT = 0
        WILDCARD_GAME = 1
        WILDCARD_SEAT = 2

    class Goes(models.TextChoices):
        ON = plans.ON, "Goes on"
        WILDCARD_GAME = plans.WILDCARD_GAME, "Goes to a wildcard game"

    round = models.ForeignKey(Round, models.CASCADE, related_name="berths")
    match = models.ForeignKey(Match, models.CASCADE, related_name="berths")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="berths")
    route = models.PositiveSmallIntegerField(choices=Route, default=Route.DIRECT)
    came_from = models.ForeignKey("self", models.SET_NULL, null=True, related_name="led_to")
    reseated = models.BooleanField(default=False, help_text="Seated by a correction, not by lot.")
    seat = models.PositiveSmallIntegerField(null=True, help_text="Online: set when play ends.")
    chips = models.PositiveBigIntegerField(help_text="Whole chips at the start, with any add-on.")

    place = models.PositiveSmallIntegerField(null=True)
    out = models.CharField(max_length=12, blank=True)
    half_chips = models.PositiveBigIntegerField(null=True, help_text="At the last count, or end.")
    came = models.BooleanField(default=False)
    # In person, what the scorekeeper entered. Online, the table's log has it.
    left_after = models.PositiveSmallIntegerField(null=True)
    tiebreak_place = models.PositiveSmallIntegerField(null=True)
    goes = models.CharField(max_length=8, choices=Goes, blank=True)
    tickets = models.PositiveSmallIntegerField(default=0, help_text="If a draw follows.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "entrant"], name="one_table_a_round")
        ]

    def __str__(self) -> str:
        return f"Berth of entrant {self.entrant_id} in round {self.round_id}"

    @property
    def chips_left(self) -> float | None:
        return None if self.half_chips is None else as_number(self.half_chips)

    @property
    def forfeited(self) -> bool:
        return self.out in FORFEITS


class Draw(Seeded):
    """A Second Chance draw for a round's wildcard seats. The seed is revealed once it is held."""

    bracket = models.ForeignKey(Bracket, models.CASCADE, related_name="draws")
    round = models.ForeignKey(Round, models.CASCADE, related_name="draws")
    seats = models.PositiveIntegerField()
    due_at = models.DateTimeField(null=True)
    held_at = models.DateTimeField(null=True)
    paused_at = models.DateTimeField(null=True)
    paused_for = models.DurationField(default=timedelta(0), help_text="In all, since it was held.")
    void_reason = models.CharField(max_length=500, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["round"], condition=models.Q(void_reason=""), name="one_standing_draw"
            )
        ]

    def __str__(self) -> str:
        return f"Draw for the {self.round.title}"

    @property
    def seconds_per_ticket(self) -> float:
        """How the draw is shown: slowly enough for suspense, and within a minute."""
        return min(3.0, 60 / self.seats)


class LongList(models.Model):
    """A list that grows with the field has a table to itself, where no join loads it by chance."""

    rows = models.JSONField()

    class Meta:
        abstract = True
        default_permissions = ()


class Arrivals(LongList):
    """What a round's seating was drawn from: `blackjack.lots.Arrival` rows."""

    round = models.OneToOneField(Round, models.CASCADE, primary_key=True, related_name="arrivals")

    def __str__(self) -> str:
        return f"Arrivals in round {self.pk}"


class Holders(LongList):
    """Of a draw that has been held: `blackjack.lots.Holder` rows."""

    draw = models.OneToOneField(Draw, models.CASCADE, primary_key=True, related_name="holders")

    def __str__(self) -> str:
        return f"Holders in draw {self.pk}"


class Winners(LongList):
    """Of a draw that has been held: `blackjack.lots.DrawnTicket` rows, in order."""

    draw = models.OneToOneField(Draw, models.CASCADE, primary_key=True, related_name="winners")

    def __str__(self) -> str:
        return f"Winners of draw {self.pk}"
