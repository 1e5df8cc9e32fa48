"""An event from publishing to its end: timed steps, the director's orders, and scorekeeping."""
