"""Stored tables: the move log, clocks, presence, sockets and replays."""
