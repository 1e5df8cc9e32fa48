"""Lists of entrants, in and out: reading files, matching people, entering and exporting them."""
