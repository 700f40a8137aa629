"""The bandit as a game: rules, opponents, the coach, the review, puzzles and codes."""
