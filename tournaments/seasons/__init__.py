"""Seasons: points for places, their table, and seats in a final for its leaders (E17)."""
