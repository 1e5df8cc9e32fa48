"""One moment of a table, as the board, puzzles and the coach write it down. No NumPy."""
