from django.db import models


class Claim(models.Model):
    """The one link that can set the site up. Using it deletes it."""

    id = models.PositiveSmallIntegerField(primary_key=True)
    token = models.CharField(max_length=32)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return "The link to the first set-up"
