"""What each decision at a finished table cost, and playing on from one of them."""
