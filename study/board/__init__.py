"""The analysis board: set a position up, see its chances, and play on."""
