from tournaments.models.entries import AddOn, Attempt, Entry
from tournaments.models.events import (
    MAX_ITEM_LENGTH,
    MAX_MINUTES,
    MAX_REASON_LENGTH,
    MAX_TABLES_AT_ONCE,
    Event,
    SavedTemplate,
    Season,
    StatusChange,
    site_time_zone,
)
from tournaments.models.money import Item, TillCount, WonSeat
from tournaments.models.outbox import Letter, Notice
from tournaments.models.staff import Act, Assignment, StaffLink
from tournaments.models.webhooks import Webhook, new_webhook_secret

__all__ = [
    "MAX_ITEM_LENGTH",
    "MAX_MINUTES",
    "MAX_REASON_LENGTH",
    "MAX_TABLES_AT_ONCE",
    "Act",
    "AddOn",
    "Assignment",
    "Attempt",
    "Entry",
    "Event",
    "Item",
    "Letter",
    "Notice",
    "SavedTemplate",
    "Season",
    "StaffLink",
    "StatusChange",
    "TillCount",
    "Webhook",
    "WonSeat",
    "new_webhook_secret",
    "site_time_zone",
]
