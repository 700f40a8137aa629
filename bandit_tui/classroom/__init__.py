"""A class on one server: a board of handed-in games, and a tournament of agents."""
