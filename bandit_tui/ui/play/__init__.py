"""The Play screen, its review, its history and the puzzles."""
