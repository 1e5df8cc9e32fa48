"""Apart from the outbox, since an event asks whether there are any."""

import secrets
from base64 import b64encode

from django.db import models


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
