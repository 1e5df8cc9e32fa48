"""Stored rounds: seating them, taking in results, who goes on, draws and overall places."""
