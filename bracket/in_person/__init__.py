"""Tables with a real dealer: score sheets, corrections, and the reseating that follows."""
