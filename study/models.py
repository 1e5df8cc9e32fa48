from django.conf import settings
from django.db import models
from django.urls import reverse

from core import clock
from tables.models import Seat


class Job(models.Model):
    """A question for the analysis process, and then its answer, until it expires."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Priority(models.IntegerChoices):
        TABLE = 0, "A table is waiting"
        PAGE = 1, "A page is waiting"
        LONG = 2, "It takes a while"

    UNFINISHED = (Status.WAITING, Status.RUNNING)

    key = models.CharField(max_length=64, unique=True, help_text="Whoever has it may read the job.")
    kind = models.CharField(max_length=30)
    arguments = models.JSONField()
    priority = models.PositiveSmallIntegerField(choices=Priority)
    asker = models.CharField(max_length=40, blank=True, help_text="Empty for the site itself.")

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    percent = models.PositiveSmallIntegerField(default=0)
    answer = models.JSONField(null=True)
    error = models.CharField(max_length=300, blank=True)

    created_at = models.DateTimeField(default=clock.now)
    expires_at = models.DateTimeField(db_index=True)
    tries = models.PositiveSmallIntegerField(default=0)
    holder = models.CharField(max_length=32, blank=True, help_text="The process that has it.")
    held_until = models.DateTimeField(null=True, help_text="Then its process is taken for dead.")

    class Meta:
        indexes = [models.Index(fields=["status", "priority", "id"])]

    def __str__(self) -> str:
        return f"Job {self.pk}: {self.kind}"

    @property
    def is_done(self) -> bool:
        return self.status == self.Status.DONE


class Review(models.Model):
    """One seat's decisions at a finished table. It follows the seat if two records are merged."""

    seat = models.OneToOneField(Seat, models.SET_NULL, null=True, related_name="review")
    practice_owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        null=True,
        related_name="practice_reviews",
        help_text="If the seat was theirs. The totals then outlast the practice table.",
    )
    title = models.CharField(max_length=200)
    played_at = models.DateTimeField()
    is_retry = models.BooleanField()
    hands = models.PositiveIntegerField(help_text="Those in which the seat made a decision.")
    cost = models.FloatField()
    luck = models.FloatField()
    details = models.JSONField(null=True, help_text="`study.reviews.details.Details`.")

    class Meta:
        indexes = [
            models.Index(
                fields=["id"],
                condition=models.Q(seat=None, details__isnull=False),
                name="review_to_clear",
            )
        ]

    def __str__(self) -> str:
        return f"Review {self.pk}"


class Puzzle(models.Model):
    """It names no player, so it outlasts any account."""

    key = models.CharField(max_length=12, unique=True, help_text="A hash of its position.")
    position = models.JSONField(help_text="`study.positions.position.Position`.")
    advice = models.JSONField(help_text="`study.positions.advice.Advice`.")
    # Only a practice table is ever deleted, and no puzzle comes from one.
    table = models.ForeignKey(
        "tables.Table",
        models.DO_NOTHING,
        null=True,
        db_constraint=False,
        related_name="+",
        help_text="The public table that it comes from, unless it was shipped.",
    )
    day = models.DateField(null=True, unique=True, help_text="When it was last the daily one.")

    def __str__(self) -> str:
        return f"Puzzle {self.key}"

    def get_absolute_url(self) -> str:
        return reverse("study:puzzle", args=[self.key])


class Outlook(models.Model):
    """The public's chances at a match in play."""

    # A sweep clears these away, so that reseating a room need not know of them.
    match = models.OneToOneField(
        "bracket.Match",
        models.DO_NOTHING,
        primary_key=True,
        db_constraint=False,
        related_name="outlook",
    )
    stamp = models.CharField(max_length=32, help_text="Of the standing that they hold for.")
    job_key = models.CharField(max_length=64)
    answer = models.JSONField(null=True, help_text="`analysis.answers.Chances`, once it is there.")

    def __str__(self) -> str:
        return f"Chances at match {self.pk}"
