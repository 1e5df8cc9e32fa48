"""Each seat's chance for the public, at events that show it (A4)."""
