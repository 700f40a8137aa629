"""bandit-tui run --plugin heavy_tails.py -e heavy_tails -a thompson -a ucb --chart spread"""

from bandit_tui import Environment, Number


class HeavyTails(Environment):
    """The testbed with Student's t for noise: now and then, a reward is far out."""

    name = "heavy_tails"
    arms = 10
    noise = 1
    freedom = Number(2, "Degrees of freedom: the fewer, the heavier the tails.", above=1)

    def start(self):
        self.q = self.rng.normal(size=(self.arms, self.runs))

    def values(self, t):
        return self.q

    def pay(self, t, arm):
        return self.pulled_value + self.rng.standard_t(self.freedom, self.runs)
