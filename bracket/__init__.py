"""Plans, rounds, seating, advancement and Second Chance draws."""
