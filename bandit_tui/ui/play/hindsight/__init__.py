"""The review's second view: regret, the replays, the true values and everybody's choices."""
