"""Every other position, by playing many tables at once."""
