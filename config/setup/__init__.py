"""Setting a site up: its first start, and what admin's home says is still missing."""
