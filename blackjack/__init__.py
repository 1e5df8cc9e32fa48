"""Tournament blackjack: rules, verifiable randomness, scripts and bots. Standard library only."""
