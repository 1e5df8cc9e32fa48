"""One hand: cards and wagers. It knows nothing of the hands before or after it."""
