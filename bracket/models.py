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

    tables_at_once = models.PositiveSmallIntegerField(null=True)
    table_names = models.JSONField(default=list, help_text="The room's own, from its first table.")

    def __str__(self) -> str:
        return self.title

    def table_name(self, spot: int) -> str:
        """What the room calls that table, such as "7" or "Blue"."""
        return str(self.table_names[spot - 1] if spot <= len(self.table_names) else spot)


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
    attempts = models.PositiveSmallIntegerField(
        default=1, help_text="Bought and not refunded. The last waits until it has a berth."
    )
    session = models.ForeignKey(
        "Session", models.SET_NULL, null=True, related_name="entrants", help_text="Of the last."
    )
    card = models.ForeignKey("SeatCard", models.SET_NULL, null=True, related_name="+")
    extra_tickets = models.PositiveSmallIntegerField(default=0, help_text="Earned elsewhere.")
    apart = models.PositiveIntegerField(
        default=0, help_text="Those who share a number are kept at different tables."
    )
    fixed_seat = models.PositiveSmallIntegerField(default=0, help_text="For access, in a room.")
    shares_first = models.BooleanField(default=False, help_text="Still in when play was stopped.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["bracket", "number"], name="one_entrant_a_number"),
            models.UniqueConstraint(fields=["bracket", "user"], name="one_entrant_a_user"),
        ]

    def __str__(self) -> str:
        return f"Entrant {self.number}"


class Round(models.Model):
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

    class Tickets(models.TextChoices):
        PLACE = plans.BY_PLACE, "More for a better place"
        PERSON = plans.BY_PERSON, "One for each person"
        ATTEMPT = plans.BY_ATTEMPT, "One for each attempt bought"

    bracket = models.ForeignKey(Bracket, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=20)
    title = models.CharField(max_length=24)
    players = models.PositiveIntegerField(help_text="As planned.")
    table_count = models.PositiveIntegerField(help_text="As planned.")
    session_count = models.PositiveIntegerField(default=1, help_text="As planned.")
    is_sold = models.BooleanField(default=False, help_text="Its seats, session by session.")
    cuts = models.JSONField(help_text="None on a leaderboard.")
    leaders = models.PositiveIntegerField(default=0)
    seats = models.PositiveIntegerField(default=0, help_text="Wildcard seats fill it up to this.")
    drawn = models.PositiveIntegerField()
    tickets = models.CharField(max_length=7, choices=Tickets, default=Tickets.PLACE)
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
        return int(self.cuts[0]) if self.cuts else 0

    @property
    def runners_up(self) -> int:
        """From each table, to the wildcard games. A final's further cuts are for its prizes."""
        return 0 if self.is_final else max(0, len(self.cuts) - 1)

    @property
    def has_sessions(self) -> bool:
        """Worth naming, that is. Every round has at least one."""
        return self.is_sold or self.session_count > 1

    @property
    def tables(self) -> tuple[int, ...]:
        """The planned size of each."""
        return plans.even_sizes(self.players, self.table_count)

    @property
    def is_seated(self) -> bool:
        if self.status == self.Status.NEXT:  # Its draw may have been voided after it was seated.
            return Arrivals.objects.filter(session__round=self).exists()
        return not self.awaits_players

    @property
    def awaits_players(self) -> bool:
        """Unlike `is_seated`, this knows that a voided draw opens a seated round's seats again."""
        return self.status in (self.Status.WAITING, self.Status.NEXT, self.Status.SEATING)

    @cached_property
    def table_rules(self) -> Rules:
        """Read `rules` through this: a round from an earlier release lacks the later settings."""
        return rules_from(self.rules)


class Session(Seeded):
    """Tables that are seated and started together. Its seed is revealed once they are seated."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        SEATING = "seating"  # the lots are drawn, and the tables are being stored
        SEATED = "seated"  # no card is dealt yet
        STARTED = "started"  # It is over once all its matches are.

    class For(models.TextChoices):
        ANYONE = "anyone"
        FIRST_ATTEMPTS = "first_attempts"
        REENTRIES = "reentries", "Re-entries"

    bracket = models.ForeignKey(Bracket, models.CASCADE, related_name="sessions")
    # The first round's sessions are on sale before the plan is fixed, and so have none yet.
    round = models.ForeignKey(Round, models.CASCADE, null=True, related_name="sessions")
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=7, choices=Status, default=Status.WAITING)
    table_count = models.PositiveIntegerField(help_text="As planned, until it is seated.")
    first_spot = models.PositiveIntegerField(default=1, help_text="As `Match.spot`.")
    starts_at = models.DateTimeField(null=True, help_text="Its fixed time, if it has one.")
    reminded = models.BooleanField(default=False)
    kept_for = models.CharField(max_length=14, choices=For, default=For.ANYONE)
    started_at = models.DateTimeField(null=True)
    playoff = models.PositiveSmallIntegerField(
        default=0, help_text="Of a leaderboard's tie: 1 for the first, 2 for a repeat."
    )
    own_cuts = models.JSONField(null=True, help_text="A playoff's.")
    own_rules = models.JSONField(null=True, help_text="A playoff's.")

    class Meta:
        ordering = ["round_id", "number"]
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["round", "number"], name="one_session")]

    def __str__(self) -> str:
        return "Playoff" if self.playoff else f"Session {self.number}"

    @property
    def is_seated(self) -> bool:
        return self.status in (self.Status.SEATED, self.Status.STARTED)

    @property
    def is_undealt(self) -> bool:
        return self.status != self.Status.STARTED

    @property
    def spots(self) -> range:
        return range(self.first_spot, self.first_spot + self.table_count)

    @property
    def of_round(self) -> Round:
        """For one that is being played, or about to be."""
        assert self.round is not None
        return self.round

    @property
    def cuts(self) -> list[int]:
        return list(self.own_cuts if self.playoff else self.of_round.cuts)

    @cached_property
    def table_rules(self) -> Rules:
        return rules_from(self.own_rules) if self.playoff else self.of_round.table_rules


class SeatCard(models.Model):
    """A seat drawn from a session's hat as it is sold, or put back: `blackjack.lots.CardStep`."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="cards")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
    tables = models.PositiveSmallIntegerField(help_text="In the hat. None if it is put back.")
    value = models.CharField(max_length=MAX_VALUE_LENGTH, blank=True)
    apart = models.PositiveIntegerField(default=0)
    fixed_seat = models.PositiveSmallIntegerField(default=0)
    table = models.PositiveSmallIntegerField()
    seat = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"Table {self.table}, seat {self.seat}"


class Match(models.Model):
    """One table of a round. In person there is no stored table, only its counts and result."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="matches")
    session = models.ForeignKey(Session, models.CASCADE, related_name="matches")
    number = models.PositiveIntegerField(help_text="Counted through the whole round.")
    spot = models.PositiveIntegerField(help_text="Which of the room's tables it is played at.")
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
        return f"{self.round.title}, {self.name}"

    @property
    def table_name(self) -> str:
        return self.round.bracket.table_name(self.spot)

    @property
    def name(self) -> str:
        """Within its round, such as "table 3" or "session 2, table 1"."""
        named = self.round.has_sessions or self.is_playoff
        return (f"{str(self.session).lower()}, " if named else "") + f"table {self.table_name}"

    @property
    def is_playoff(self) -> bool:
        return bool(self.round.leaders and self.session.playoff)

    @property
    def cuts(self) -> list[int]:
        return list(self.session.cuts if self.is_playoff else self.round.cuts)

    @property
    def table_rules(self) -> Rules:
        return self.session.table_rules if self.is_playoff else self.round.table_rules


class Berth(models.Model):
    """An entrant's place in a round: how they got there, how they did, and where they go."""

    class Route(models.IntegerChoices):
        DIRECT = 0
        WILDCARD_GAME = 1
        WILDCARD_SEAT = 2

    class Goes(models.TextChoices):
        ON = plans.ON, "Goes on"
        WILDCARD_GAME = plans.WILDCARD_GAME, "Goes to a wildcard game"

    class Moved(models.TextChoices):
        """Why a seat is not the one that the lot gave."""

        CORRECTION = "correction", "seated after a corrected result"
        DIRECTOR = "director", "moved by the director"
        LATE = "late", "took an empty seat"
        ACCESS = "access", "has a fixed seat"
        CHOICE = "choice", "chose their seat"

    round = models.ForeignKey(Round, models.CASCADE, related_name="berths")
    match = models.ForeignKey(Match, models.CASCADE, related_name="berths")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="berths")
    route = models.PositiveSmallIntegerField(choices=Route, default=Route.DIRECT)
    came_from = models.ForeignKey("self", models.SET_NULL, null=True, related_name="led_to")
    attempt = models.PositiveSmallIntegerField(
        null=True,
        default=1,
        help_text="1 after the first round. Empty in a playoff, or if it was moved or refunded.",
    )
    counts = models.BooleanField(default=True, help_text="It is their best in this round.")
    moved = models.CharField(max_length=10, choices=Moved, blank=True)
    replaces = models.ForeignKey(
        Entrant,
        models.SET_NULL,
        null=True,
        related_name="+",
        db_index=False,
        help_text="Whose seat it was.",
    )
    stand_in = models.CharField(max_length=60, blank=True, help_text="Who plays it for them.")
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
            models.UniqueConstraint(
                fields=["round", "entrant", "attempt"], name="one_table_an_attempt"
            )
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
    """What a session's seating was drawn from: `blackjack.lots.Arrival` rows."""

    session = models.OneToOneField(
        Session, models.CASCADE, primary_key=True, related_name="arrivals"
    )

    def __str__(self) -> str:
        return f"Arrivals in session {self.pk}"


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


class Lot(LongList):
    """A lot that ordered some players: `blackjack.lots.Candidate` rows, in the order it gave."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="lots")
    label = models.CharField(max_length=20)
    title = models.CharField(max_length=200, help_text="What it decided.")
    seed = models.CharField(max_length=64, help_text="A seated session's, and so no secret.")
    seats = models.PositiveIntegerField(help_text="How many it chose. None if it only ordered.")

    class Meta(LongList.Meta):
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["round", "label"], name="one_lot")]

    def __str__(self) -> str:
        return self.title
