"""Reading a list of entrants: bytes to cells, cells to columns, columns to people. No database."""
