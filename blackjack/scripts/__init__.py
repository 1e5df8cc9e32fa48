"""Table scripts: a table written down as its cards and moves. See docs/scripts.md."""
