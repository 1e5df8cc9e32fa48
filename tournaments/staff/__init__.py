"""Who may run an event, and the log of what they did."""
