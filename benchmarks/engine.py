"""The engine beside both baselines: python -m benchmarks.engine [SECTION ...]"""

import importlib.util
import subprocess
import sys
from functools import partial

from bandit_tui import InputError, compare
from bandit_tui.agents.catalog import AGENTS
from bandit_tui.files.experiments import presets
from benchmarks import plain_numpy
from benchmarks.timing import heading, one_core, row, seconds

PULLS = 2000 * 1000
SWEEPS = (
    "epsilon_greedy(epsilon=doubling(1/256, 1/2))",
    "ucb(c=doubling(1/32, 4))",
    "gradient(alpha=doubling(1/32, 4))",
    "thompson(prior_sd=doubling(1/32, 4))",
)
SHAPES = {
    "2 arms": ("gaussian(arms=2)", {"arms": 2}),
    "1,000 arms, 200 runs": ("gaussian(arms=1000)", {"arms": 1000, "runs": 200, "steps": 1500}),
    "64 arms, 1,500 runs": ("gaussian(arms=64)", {"arms": 64, "runs": 1500}),
    "1,000 arms, 5 runs": ("gaussian(arms=1000)", {"arms": 1000, "runs": 5}),
    "1 run": ("gaussian", {"runs": 1}),
    "10 runs": ("gaussian", {"runs": 10}),
    "100 runs, 20,000 steps": ("gaussian", {"runs": 100, "steps": 20_000}),
    "50,000 runs, 200 steps": ("gaussian", {"runs": 50_000, "steps": 200}),
    "Bernoulli": ("bernoulli", {"kind": "bernoulli"}),
    "Bernoulli, 10 runs": ("bernoulli", {"kind": "bernoulli", "runs": 10}),
    "Bernoulli, 100 runs": ("bernoulli", {"kind": "bernoulli", "runs": 100}),
    "drift": ("gaussian(drift=0.01)", {"kind": "drift"}),
}
ours = partial(compare, jobs=1)


def nanoseconds(taken):
    return f"{taken / PULLS * 1e9:.1f}"


@one_core()
def testbed():
    heading(
        "2000 runs × 1000 steps, ns a pull",
        "agent",
        "ours",
        "plain NumPy",
        "warm JAX",
        "× plain",
        "× JAX",
        "8 settings, × plain",
    )
    for agent, sweep in zip(plain_numpy.AGENTS, SWEEPS, strict=True):
        jobs = [partial(ours, agent), partial(plain_numpy.simulate, agent), partial(ours, sweep)]
        if importlib.util.find_spec("jax"):
            from benchmarks import compiled_jax

            jobs.append(lambda agent=agent: compiled_jax.simulate(agent, 0)[0].block_until_ready())
        own, plain, swept, *jax = seconds(*jobs, repeats=7)
        against_jax = (nanoseconds(jax[0]), f"{jax[0] / own:.2f}") if jax else ("no JAX", "")
        row(
            agent,
            nanoseconds(own),
            nanoseconds(plain),
            against_jax[0],
            f"{plain / own:.1f}",
            against_jax[1],
            f"{8 * plain / swept:.1f}",
        )


@one_core()
def shapes():
    heading(
        "Other shapes, × plain NumPy",
        "shape",
        *(agent.partition("(")[0] for agent in plain_numpy.AGENTS),
    )
    for name, (environment, options) in SHAPES.items():
        sizes = {key: value for key, value in options.items() if key in ("runs", "steps")}
        repeats = 7 if sizes.get("runs", 2000) <= 10 else 2
        times = [
            seconds(
                partial(ours, agent, environment, **sizes),
                partial(plain_numpy.simulate, agent, **options),
                repeats=repeats,
            )
            for agent in plain_numpy.AGENTS
        ]
        row(name, *(f"{plain / own:.1f}" for own, plain in times))


def study():
    """Two cores are timed in a new process, so that starting the helper is counted."""
    agents, settings = (
        presets()["fig2.6"].agents,
        {"epsilon_greedy": 6 + 5, "gradient": 8, "ucb": 7},
    )
    with one_core():
        own, *plains = seconds(
            partial(ours, agents),
            *(partial(plain_numpy.simulate, name) for name in settings),
            repeats=3,
        )
    plain = sum(taken * count for taken, count in zip(plains, settings.values(), strict=True))
    code = (
        f"import time, bandit_tui as b; t = time.time(); b.compare({agents}, jobs=2); "
        "print(time.time() - t)"
    )
    cold = min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(3))
    (warm,) = seconds(partial(compare, agents, jobs=2))
    heading("Figure 2.6", "", "seconds", "× plain")
    for name, taken in (
        ("plain NumPy", plain),
        ("one core", own),
        ("two cores, first call", cold),
        ("two cores, later calls", warm),
    ):
        row(name, f"{taken:.2f}", f"{plain / taken:.1f}")


@one_core()
def agents():
    heading("Every agent, ns a pull (× ucb)", "agent", "gaussian", "bernoulli")
    environments = ("gaussian", "bernoulli")
    yardsticks = seconds(*(partial(ours, "ucb", environment) for environment in environments))
    for agent in AGENTS:
        cells = []
        for environment, ucb in zip(environments, yardsticks, strict=True):
            job = partial(ours, agent, environment)
            if agent == "bayes_optimal" and environment == "bernoulli":
                job = partial(ours, agent, "bernoulli(arms=2)", runs=20_000, steps=100)
            try:
                (taken,) = seconds(job, repeats=3)
                cells.append(f"{taken / PULLS * 1e9:.0f} ({taken / ucb:.1f})")
            except InputError:
                cells.append("refused")
        row(agent, *cells)


@one_core()
def tables():
    heading("Building a table", "agent", "seconds")
    for agent, environment, steps in (
        ("gittins(discount=0.9899)", "bernoulli", 1),
        ("gittins(discount=0.995)", "bernoulli", 1),
        ("gittins(discount=0.9899)", "gaussian", 1),
        ("bayes_optimal", "bernoulli(arms=2)", 101),
        ("bayes_optimal", "bernoulli(arms=3)", 25),
        ("bayes_optimal", "bernoulli(arms=3)", 41),
    ):
        (taken,) = seconds(partial(ours, agent, environment, runs=1, steps=steps), repeats=1)
        row(f"{agent}, {environment}" + (f", {steps} steps" if steps > 1 else ""), f"{taken:.2f}")


if __name__ == "__main__":
    sections = {section.__name__: section for section in (testbed, shapes, study, agents, tables)}
    for name in sys.argv[1:] or sections:
        sections[name]()
