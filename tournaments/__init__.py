"""Events, entries, prizes, the life cycle, the lobby and the director's pages."""
