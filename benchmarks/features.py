"""Each feature beside plain NumPy, and users' own code: python -m benchmarks.features"""

import sys
from functools import partial
from pathlib import Path

from bandit_tui import Environment, compare
from bandit_tui.cli.template import write_agent
from benchmarks import plain_features as plain
from benchmarks.scale import watched
from benchmarks.timing import heading, one_core, row, scratch_home, seconds

ours = partial(compare, jobs=1)
NOISES = (3, 0.1, 1, 1, 1, 1, 1, 1, 1, 1)
SITE = {"runs": 100, "steps": 140_000}


class Tiring(Environment):
    arms, noise = 10, 1

    def start(self):
        self.q = self.rng.normal(size=(self.arms, self.runs))

    def values(self, t):
        return self.q

    def pay(self, t, arm):
        self.q[arm, self.run] *= 0.99
        return self.pulled_value + self.rng.standard_normal(self.runs)


def gaps():
    for _ in range(10):
        plain.epsilon_greedy(arms=2)


FEATURES = {
    "`batch=50`, Thompson": (
        partial(ours, "thompson(batch=50)", "bernoulli(arms=5)"),
        partial(plain.late_thompson, batch=50),
    ),
    "`delay=49`, Thompson": (
        partial(ours, "thompson(delay=49)", "bernoulli(arms=5)"),
        partial(plain.late_thompson, delay=49),
    ),
    "nightly Thompson, 100 × 140,000": (
        partial(ours, "thompson(batch=5000)", "bernoulli(means=[3%, 3.3%, 2.7%])", **SITE),
        partial(plain.late_thompson, batch=5000, chances=[0.03, 0.033, 0.027], **SITE),
    ),
    "`noise=each(...)`": (
        partial(ours, "epsilon_greedy", f"gaussian(noise=each{NOISES})"),
        partial(plain.epsilon_greedy, noise=NOISES),
    ),
    "all four optional curves": (
        partial(
            ours, "epsilon_greedy", charts=["step_regret", "estimated_best", "arms", "estimates"]
        ),
        partial(plain.epsilon_greedy, beliefs=True),
    ),
    "`--vary` over ten gaps": (
        partial(ours, "epsilon_greedy", "gaussian(means=[0, -g])", vary="g=evenly(0.1, 1, 10)"),
        gaps,
    ),
    "an `Environment` that tires": (
        partial(ours, "epsilon_greedy", "tiring", plugins=[Tiring]),
        partial(plain.epsilon_greedy, tiring=0.99),
    ),
    "`linucb`": (partial(ours, "linucb", "linear"), plain.linear),
    "`linear_thompson`": (
        partial(ours, "linear_thompson", "linear"),
        partial(plain.linear, sampling=True),
    ),
}


@one_core()
def features():
    heading("Features, 2000 × 1000 on one core", "feature", "seconds", "plain NumPy", "× plain")
    for name, jobs in FEATURES.items():
        own, theirs = seconds(*jobs, repeats=2)
        row(name, f"{own:.2f}", f"{theirs:.2f}", f"{theirs / own:.1f}")


def plugins():
    heading("What `new` writes, µs a pull", "start", "one core", "two cores")
    with scratch_home() as folder:
        for start, runs in (("agent", 2000), ("plain", 400), ("environment", 400)):
            write_agent(path := Path(folder, f"my_{start}.py"), start)
            specs = ("ucb", path.stem) if start == "environment" else (path.stem, "gaussian")
            jobs = [partial(compare, *specs, runs=runs, jobs=n, plugins=[path]) for n in (1, 2)]
            row(start, *(f"{taken / runs * 1e3:.2f}" for taken in seconds(*jobs, repeats=3)))


def presets():
    heading("`run` on a preset, on all cores", "preset", "seconds", "MB")
    for name in ("ab-test", "delay", "wrong-prior", "gap", "linear"):
        row(name, *watched(name))


if __name__ == "__main__":
    sections = {section.__name__: section for section in (features, plugins, presets)}
    for name in sys.argv[1:] or sections:
        sections[name]()
