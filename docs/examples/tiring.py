"""bandit-tui run --plugin tiring.py -e tiring -a thompson -a discounted_thompson --runs 200"""

from bandit_tui import Number, PlainEnvironment


class Tiring(PlainEnvironment):
    """Win-or-lose arms that tire when pulled, and recover at rest."""

    name = "tiring"
    arms = 3
    payouts = (0, 1)
    wear = Number(0.05, "The share of its chance that an arm loses at a pull.", low=0, high=1)
    rest = Number(0.01, "The share of the way back that it goes at each step.", low=0, high=1)

    def start(self):
        self.fresh = self.rng.uniform(size=self.arms)
        self.chances = self.fresh.copy()

    def values(self, t):
        return self.chances

    def pay(self, t, arm):
        won = self.rng.random() < self.chances[arm]
        self.chances[arm] *= 1 - self.wear
        self.chances += self.rest * (self.fresh - self.chances)
        return float(won)
