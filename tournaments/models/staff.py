"""Who works where, and what they did."""

from django.conf import settings
from django.db import models

from core import clock
from tournaments.models.events import MAX_REASON_LENGTH, Event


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
