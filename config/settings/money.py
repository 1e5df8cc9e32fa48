"""The site's currency, and online deposits."""

from config.settings.environment import env

# PLAY, or an ISO 4217 code such as EUR.
CUTCARD_CURRENCY = env.str("CUTCARD_CURRENCY", default="").strip().upper() or "PLAY"

MONEY_APPS: list[str] = []
