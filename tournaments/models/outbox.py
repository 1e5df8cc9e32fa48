"""What is sent to entrants and webhooks."""

from django.conf import settings
from django.db import models

from core import clock
from tournaments.models.entries import Entry
from tournaments.models.events import Event
from tournaments.models.webhooks import Webhook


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
