"""The site's currency, and online deposits."""

MONEY_APPS: list[str] = []
