"""The last hand of two players, solved backwards."""
