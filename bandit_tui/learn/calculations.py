"""Questions with fresh numbers each time. The real agents work out the answers."""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from bandit_tui.agents.base import Agent
from bandit_tui.agents.catalog import parse_agent
from bandit_tui.core.arrays import stepping
from bandit_tui.core.draws import Draws
from bandit_tui.core.task import Task
from bandit_tui.core.wording import format_number, listed
from bandit_tui.learn.question import Question
from bandit_tui.learn.step_sizes import weights
from bandit_tui.loop.player import Player
from bandit_tui.testbed.executor import LocalExecutor
from bandit_tui.testbed.experiment import Experiment
from bandit_tui.testbed.plan import Plan
from bandit_tui.testbed.result import Result
from bandit_tui.testbed.simulation import Simulation


def simulated(
    environment: str, agents: Sequence[str], runs: int, steps: int, seed: int = 0
) -> Result:
    plan = Plan(Experiment(environment, tuple(agents), runs, steps, seed))
    return Simulation(plan, LocalExecutor(jobs=1)).finish()


@stepping()
def taught(
    spec: str, pulls: Sequence[tuple[int, float]], arms: int = 2, wins: bool = False
) -> Agent:
    """An agent after these pulls: an arm from 0, and its reward."""
    task = Task(arms, len(pulls) + 1, 0, 1, 1, (0, 1) if wins else None, wins)
    player = Player([parse_agent(spec)], task, Draws(0), runs=1)
    for t, (arm, reward) in enumerate(pulls, 1):
        player.learn(t, np.array([arm]), np.array([float(reward)]))
    return player.agent


def _number(agent: Agent, name: str, t: int = 1) -> float:
    """The first arm's entry in a column of the agent's own numbers."""
    with stepping():
        return float(agent.numbers(t)[name][0, 0])


def _last_update(spec: str, rewards: Sequence[float], arms: int = 2) -> tuple[Agent, str]:
    pulls = [(0, reward) for reward in rewards]
    before, after = taught(spec, pulls[:-1], arms), taught(spec, pulls, arms)
    return after, after.update(before, len(pulls), 0, rewards[-1])


def regret(rng: Random) -> Question:
    low, high, steps = rng.randint(1, 4), rng.randint(5, 9), rng.choice([2, 4, 6, 10])
    agent = f"explore_then_commit(pulls={steps})"
    found = simulated(f"gaussian(means=[{low}, {high}])", [agent], runs=1, steps=2 * steps)
    answer = found.results[0].summary["total_regret"].mean
    ask = (
        f"Two arms have true values {low} and {high}. You pull each {steps} times. What is your "
        "regret?"
    )
    why = f"Each pull of the worse arm loses {high} − {low}, and there are {steps} of them."
    return Question("problem", ask, why, answer=answer)


def greedy_chance(rng: Random) -> Question:
    arms, epsilon = rng.choice([2, 4, 5, 10]), rng.choice([0.2, 0.4, 0.5, 0.8])
    agent = taught(f"epsilon_greedy(epsilon={epsilon})", [(0, 1)], arms)
    ask = (
        f"ε-greedy has ε = {epsilon} and {arms} arms, one of them greedy. What is the chance that "
        "it pulls that one?"
    )
    why = (
        f"1 − ε + ε/k = {format_number(1 - epsilon)} + {epsilon}/{arms}: exploring may pick "
        "the greedy "
        "arm too."
    )
    return Question("values", ask, why, answer=_number(agent, "π"))


def sample_average(rng: Random) -> Question:
    rewards = [rng.randint(-4, 9) for _ in range(rng.choice([4, 5]))]
    agent, working = _last_update("greedy", rewards)
    ask = f"An arm has paid {listed(map(format_number, rewards))}. With sample averages, "
    "what is its Q?"
    return Question(
        "values", ask, f"Their mean. The last update was {working}.", answer=_number(agent, "Q")
    )


def incremental(rng: Random) -> Question:
    q, n, reward = rng.randint(1, 6), rng.choice([3, 4, 9]), rng.randint(7, 12)
    agent, working = _last_update("greedy", [*[q] * n, reward])
    ask = (
        f"After {n} pulls an arm's sample average is {q}. Its next pull pays {reward}. What is Q "
        "now?"
    )
    return Question("incremental", ask, f"{working}.", answer=_number(agent, "Q"))


def constant_step(rng: Random) -> Question:
    q, alpha, reward = (
        rng.randint(1, 5),
        rng.choice([0.1, 0.2, 0.25, 0.5]),
        rng.choice([-3, -1, 7, 9]),
    )
    agent, working = _last_update(f"greedy(initial={q}, alpha={alpha})", [reward])
    ask = f"Q is {q} and α is {alpha}. The arm pays {format_number(reward)}. What is Q now?"
    return Question("tracking", ask, f"{working}.", answer=_number(agent, "Q"))


def weight_of_start(rng: Random) -> Question:
    alpha, pulls = rng.choice([0.1, 0.2, 0.3, 0.5]), rng.choice([2, 3])
    ask = (
        f"With a constant α = {alpha}, what weight does Q₁ still have after {pulls} pulls of an "
        "arm?"
    )
    why = f"Each pull keeps 1 − α of the old estimate: {format_number(1 - alpha)} to the "
    f"power {pulls}."
    return Question("tracking", ask, why, answer=float(weights(alpha, False, pulls)[0][0]))


def optimistic(rng: Random) -> Question:
    start, rewards = rng.choice([5, 10, 20]), [rng.randint(0, 2), rng.randint(0, 2)]
    agent, working = _last_update(f"greedy(initial={start}, alpha=0.5)", rewards)
    ask = f"Q₁ = {start} and α = 0.5. An arm pays {listed(rewards)}. What is its Q now?"
    return Question(
        "optimism", ask, f"Halfway each time. The second: {working}.", answer=_number(agent, "Q")
    )


def ucb_bound(rng: Random) -> Question:
    q, n, c, t = (
        rng.randint(1, 3),
        rng.choice([1, 4, 9]),
        rng.choice([1, 2]),
        rng.choice([20, 55, 100]),
    )
    agent = taught(f"ucb(c={c})", [(0, q)] * n)
    ask = (
        f"At step {t} an arm has Q = {q} and N = {n}. With c = {c}, what is its UCB score? (ln "
        f"{t} = {np.log(t):.4f})"
    )
    why = f"Q + c √(ln t / N) = {q} + {c} × √({np.log(t):.4f} / {n})."
    return Question("ucb", ask, why, answer=_number(agent, "bound", t))


def preference(rng: Random) -> Question:
    arms, alpha, reward = rng.choice([2, 4, 5]), rng.choice([0.1, 0.2, 0.4]), rng.choice([1, 2, 5])
    agent, working = _last_update(f"gradient(alpha={alpha}, baseline=False)", [reward], arms)
    ask = (
        f"A gradient bandit has {arms} arms, every H at 0, α = {alpha} and no baseline. "
        f"It pulls an arm and gets {reward}. What is that arm's H now?"
    )
    return Question("gradient", ask, working, answer=_number(agent, "H"))


def best_with_cue(rng: Random) -> Question:
    a, b, c, d = (10 * value for value in rng.sample(range(1, 10), 4))
    cases = [[min(a, b), max(a, b)], [max(c, d), min(c, d)]]
    found = simulated(f"contextual(means={cases})", ["random"], runs=1, steps=1)
    ask = (
        f"Two arms are worth {listed(cases[0])} in case A, and {listed(cases[1])} in case B. The "
        "cases are equally likely, and you are told which holds. What is the most you can expect "
        "a step?"
    )
    why = f"Pull the better arm of each case: ({max(a, b)} + {max(c, d)}) / 2."
    return Question("contexts", ask, why, answer=float(found.results[0].curves["best_reward"][0]))


def posterior_mean(rng: Random) -> Question:
    wins = rng.randint(2, 6)
    losses = rng.choice([8, 18]) - wins
    agent = taught("thompson", [(0, 1)] * wins + [(0, 0)] * losses, wins=True)
    ask = (
        f"From a Beta(1, 1) prior, an arm wins {wins} times and loses {losses}. What is its "
        "posterior mean?"
    )
    why = (
        f"The posterior is Beta({wins + 1}, {losses + 1}), whose mean is "
        f"{wins + 1}/{wins + losses + 2}."
    )
    return Question("bayes", ask, why, answer=_number(agent, "mean"))


CALCULATIONS: list[tuple[str, Callable[[Random], Question]]] = [
    ("problem", regret),
    ("values", greedy_chance),
    ("values", sample_average),
    ("incremental", incremental),
    ("tracking", constant_step),
    ("tracking", weight_of_start),
    ("optimism", optimistic),
    ("ucb", ucb_bound),
    ("gradient", preference),
    ("contexts", best_with_cue),
    ("bayes", posterior_mean),
]
