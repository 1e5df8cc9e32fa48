"""People across events: what they have played and won, and merging two records of one."""
