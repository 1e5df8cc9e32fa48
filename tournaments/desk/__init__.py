"""The staff's pages and forms for an event, inside Django admin."""
