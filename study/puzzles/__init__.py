"""Positions in which one move is clearly best."""

from pathlib import Path

SHIPPED = Path(__file__).with_name("shipped.jsonl")  # scripts/make_puzzles.py writes it.
