"""What an event sends out once its transaction has committed."""
