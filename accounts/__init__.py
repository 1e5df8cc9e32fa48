"""Users, their age and eligibility, and the limits that they set themselves."""
