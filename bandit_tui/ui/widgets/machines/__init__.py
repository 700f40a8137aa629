"""Slot machines, for games, puzzles and lessons."""
