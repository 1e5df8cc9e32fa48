"""Telling other programs what happens in events (docs/webhooks.md)."""
