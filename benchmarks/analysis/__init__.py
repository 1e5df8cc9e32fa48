"""The analysis engine against its targets. Times are the process's CPU time."""
