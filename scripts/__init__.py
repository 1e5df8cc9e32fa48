"""Tools for working on Cutcard. They are not installed with it."""
