from hashlib import sha256
from typing import Any

from django.core.validators import RegexValidator
from django.db import models, transaction

from core.realtime.pages import refresh_everything
from venue import profile

ONLY_ROW = 1
SEEN_WITHIN_SECONDS = profile.FRESH_SECONDS


class Venue(models.Model):
    """There is one row at most. Read it with `venue.current()`, and change it with `save()`."""

    id = models.PositiveSmallIntegerField(primary_key=True, editable=False)
    name = models.CharField(max_length=60, blank=True)
    # A PNG from `venue.logos`. In the database, every process has it, and so has a backup.
    logo = models.BinaryField(blank=True, default=b"", editable=True)
    logo_digest = models.CharField(max_length=16, blank=True, editable=False)
    colour = models.CharField(
        max_length=7,
        blank=True,
        validators=[RegexValidator(r"\A#[0-9a-fA-F]{6}\Z", "Write a colour like #7a1f3d.")],
    )
    sponsors = models.TextField("sponsor lines", blank=True)
    currency = models.CharField(max_length=4, blank=True)
    time_zone = models.CharField(max_length=64, blank=True)

    class Meta:
        verbose_name_plural = "venue"
        constraints = [models.CheckConstraint(condition=models.Q(id=ONLY_ROW), name="one_venue")]

    def __str__(self) -> str:
        return self.name or "Your venue"

    def save(self, **options: Any) -> None:
        self.id = self.id or ONLY_ROW
        self.name = " ".join(self.name.split())  # It goes into the headers of mail.
        self.colour = self.colour.lower()
        self.sponsors = "\n".join(filter(None, map(str.strip, self.sponsors.splitlines())))
        self.logo_digest = sha256(self.logo).hexdigest()[:16] if self.logo else ""
        if "logo" in (options.get("update_fields") or ()):
            options["update_fields"] = [*options["update_fields"], "logo_digest"]
        super().save(**options)
        profile.forget()
        transaction.on_commit(profile.forget)  # Another thread may have read the old row meanwhile.
        refresh_everything(SEEN_WITHIN_SECONDS)

    @classmethod
    def load(cls) -> "Venue":
        """The row, to change. On a site with no venue it is not saved yet."""
        return cls.objects.first() or cls()
