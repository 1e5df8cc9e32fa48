"""A table from first hand to last: stacks, the button, and who is left."""
