"""The pages of players and the public."""
