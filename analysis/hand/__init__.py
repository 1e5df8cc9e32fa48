"""One box against the dealer: the odds of an endless shoe, and the best way to play for any end."""
