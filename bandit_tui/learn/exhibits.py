"""Exam-style questions on real simulations. A case is drawn again until its answer is clear."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

import numpy as np

from bandit_tui.charts.chart import Chart
from bandit_tui.charts.curves import curve_chart, study_chart
from bandit_tui.core.wording import fixed, format_number
from bandit_tui.learn.calculations import simulated
from bandit_tui.learn.question import Question
from bandit_tui.testbed.experiment import Experiment
from bandit_tui.testbed.plan import Plan
from bandit_tui.testbed.result import Result
from bandit_tui.testbed.study import sweeps
from bandit_tui.testbed.trace import Trace
from bandit_tui.testbed.verdicts import WORSE

CLEAR = 5
"""Standard errors by which the answer must stand out."""
LETTERS = "ABC"


def _seed(rng: Random) -> int:
    return rng.getrandbits(32)


def _anonymous(found: Result, curve: str) -> Chart:
    chart = curve_chart(found, curve, list(enumerate(found.results)))
    series = [replace(s, label=LETTERS[s.colour]) for s in chart.series if s.colour is not None]
    return replace(chart, series=tuple(series))


def _extreme(found: Result, step: int, sign: int) -> int | None:
    """The result whose optimal share is clearly the highest (1) or lowest (-1) at a step."""
    shares, errors = (
        np.array([result.curves[name][step - 1] for result in found.results])
        for name in ("optimal_action", "optimal_action_se")
    )
    second, first = np.argsort(sign * shares)[-2:]
    clear = abs(shares[first] - shares[second]) > max(
        CLEAR * np.hypot(*errors[[first, second]]), 0.15
    )
    return int(first) if clear else None


def _which_curve(
    rng: Random,
    topic: str,
    environment: str,
    agents: list[str],
    step: int,
    sign: int,
    ask: str,
    why: str,
) -> Question:
    """Asks for the curve of the first agent, which must be the extreme one at a step."""
    while True:
        order = rng.sample(agents, len(agents))
        found = simulated(environment, order, runs=600, steps=400, seed=_seed(rng))
        if _extreme(found, step, sign) == order.index(agents[0]):
            options = tuple(f"Curve {letter}" for letter in LETTERS[: len(agents)])
            exhibit = _anonymous(found, "optimal_action")
            return Question(topic, ask, why, options, order.index(agents[0]), exhibit)


def which_is_greedy(rng: Random) -> Question:
    epsilon = rng.choice([0.1, 0.15, 0.2])
    agents = ["greedy", f"epsilon_greedy(epsilon={epsilon})", "ucb(c=1)"]
    ask = f"These are greedy, ε-greedy with ε = {epsilon}, and UCB. Which is greedy?"
    why = "Greedy settles within a few steps, often on the wrong arm, so its curve is flat and low."
    return _which_curve(rng, "testbed", "gaussian", agents, 400, -1, ask, why)


def which_forgets(rng: Random) -> Question:
    change = rng.choice([151, 201, 251])
    environment = f"gaussian(means=[1, 0], noise=0.5, changes={{{change}: [0, 1]}})"
    agents = ["epsilon_greedy(epsilon=0.2, alpha=0.3)", "epsilon_greedy(epsilon=0.2)"]
    ask = f"Two arms swap values at step {change}. Which ε-greedy agent has the constant step size?"
    why = (
        "It lets the old rewards fade, so it recovers soon. An average must first outweigh them "
        "all."
    )
    return _which_curve(rng, "tracking", environment, agents, change + 60, 1, ask, why)


def which_has_baseline(rng: Random) -> Question:
    mean = rng.choice([4, 6, 8])
    agents = ["gradient(alpha=0.3)", "gradient(alpha=0.3, baseline=False)"]
    ask = f"True values lie around +{mean}. Which gradient bandit uses a baseline?"
    why = (
        "Without one, every reward looks good, so whichever arm is pulled early tends to take over."
    )
    return _which_curve(rng, "gradient", f"gaussian(mean={mean})", agents, 400, 1, ask, why)


def best_setting(rng: Random) -> Question:
    while True:
        spec, name = rng.choice(
            [("ucb(c=[1/16, 1, 4, 16])", "UCB"), ("gradient(alpha=[1/64, 1/4, 4, 16])", "gradient")]
        )
        found = simulated(
            "gaussian", [spec], runs=500, steps=rng.choice([300, 400]), seed=_seed(rng)
        )
        (sweep,) = sweeps(found)
        best = sweep.best("total_regret")
        verdicts = [point.against_leader for at, point in enumerate(sweep.points) if at != best]
        chart = study_chart(found, [(0, sweep)], "total_regret")
        margin = (chart.y.high - chart.y.low) / 25  # It must also be plain to the eye.
        if all(
            verdict and verdict.verdict == WORSE and verdict.low > margin for verdict in verdicts
        ):
            options = tuple(sweep.setting(at) for at in range(len(sweep.points)))
            ask = f"This is a sweep of the {name} agent on the testbed. Which setting is best?"
            why = (
                "The chart shows regret, so the best setting is the lowest point, not the highest."
            )
            return Question("study", ask, why, options, best, chart)


def forced_exploration(rng: Random) -> Question:
    """After Exercise 2.2."""
    steps = 6
    while True:
        experiment = Experiment("gaussian(arms=3)", ("epsilon_greedy(epsilon=0.3)",), 1, steps)
        plan = Plan(experiment)
        trace = Trace(plan.entries[0].agent, plan.problems[0], _seed(rng))
        moments = [trace.moment(t) for t in range(1, steps + 1)]
        shortfalls = [m.numbers["Q"].max() - m.numbers["Q"][m.arm] for m in moments]
        explored = [at for at, shortfall in enumerate(shortfalls) if shortfall > 0]
        # Rounding in the log must not be able to change which arm was greedy.
        distinct = all(np.diff(np.unique(m.numbers["Q"])).min(initial=1) > 0.15 for m in moments)
        if len(explored) == 1 and distinct:
            break
    odd = moments[explored[0]]
    rows = {
        "step": [str(moment.t) for moment in moments],
        "arm": [str(moment.arm + 1) for moment in moments],
        "reward": [fixed(moment.reward, 2) for moment in moments],
    }
    log = tuple(
        name.ljust(7) + "".join(cell.rjust(7) for cell in row) for name, row in rows.items()
    )
    others = rng.sample([t for t in range(1, steps + 1) if t != odd.t], 3)
    choices = sorted([odd.t, *others])
    ask = (
        "ε-greedy played three arms, with sample averages from Q₁ = 0. At which step must it "
        "have explored?"
    )
    estimates = ", ".join(map(format_number, odd.numbers["Q"]))
    why = (
        f"Before step {odd.t} the estimates were {estimates}, so arm {odd.arm + 1} was not greedy."
    )
    return Question(
        "values", ask, why, tuple(f"Step {t}" for t in choices), choices.index(odd.t), log
    )


EXHIBITS: list[tuple[str, Callable[[Random], Question]]] = [
    ("testbed", which_is_greedy),
    ("tracking", which_forgets),
    ("gradient", which_has_baseline),
    ("study", best_setting),
    ("values", forced_exploration),
]
