"""Each agent's rule, written again plainly for one run, and checked on arbitrary histories."""

import math
import random

import pytest
from pytest import approx
from scipy import optimize, stats

from tests.support import after, column

ARMS, STEPS = 3, 500
WINS, NORMAL = "bernoulli(means=[0.2, 0.5, 0.8])", "gaussian(means=[-1, 0, 4], noise=2)"
PRIOR_MEAN, PRIOR_VARIANCE, NOISE = 1, 9, 2
DRAWN = "gaussian(arms=3, mean=1, spread=3, noise=2)"


def history(environment, seed):
    rng = random.Random(seed)
    arms = [*range(ARMS), *(rng.randrange(ARMS) for _ in range(rng.randrange(5, 120)))]
    wins = environment == WINS
    return [
        (arm, float(rng.random() < 0.2 + 0.3 * arm) if wins else rng.gauss(arm, 2)) for arm in arms
    ]


def paid(pulls, arm):
    return [reward for pulled, reward in pulls if pulled == arm]


def average(rewards):
    return sum(rewards) / len(rewards)


def faded(pulls, arm, discount):
    weights = [(discount**age, r) for age, (a, r) in enumerate(reversed(pulls)) if a == arm]
    return sum(w for w, _ in weights), sum(w * reward for w, reward in weights)


def normalised(weights):
    return [weight / sum(weights) for weight in weights]


def stepped(pulls, arm, t, size=lambda n: 1 / n**0.7, q=2.0):
    for n, reward in enumerate(paid(pulls, arm), 1):
        q += size(n) * (reward - q)
    return q


def unbiased(pulls, arm, t):
    count, total = faded([(0, reward) for reward in paid(pulls, arm)], 0, 0.9)
    return total / count


def ucb(pulls, arm, t):
    rewards = paid(pulls, arm)
    return average(rewards) + 1.5 * math.sqrt(math.log(t) / len(rewards))


def softmax(pulls, arm, t):
    return normalised([math.exp(average(paid(pulls, a)) / (5 / t**0.5)) for a in range(ARMS)])[arm]


def gradient(pulls, arm, t):
    preferences = [0.0] * ARMS
    for step, (pulled, reward) in enumerate(pulls, 1):
        policy = normalised([math.exp(h) for h in preferences])
        advantage = reward - average([r for _, r in pulls[:step]])
        for a in range(ARMS):
            preferences[a] += 0.5 / step**0.5 * advantage * ((a == pulled) - policy[a])
    return preferences[arm]


def exp3(pulls, arm, t):
    weights = [1.0] * ARMS
    for pulled, reward in pulls:
        chance = 0.8 * normalised(weights)[pulled] + 0.2 / ARMS
        weights[pulled] *= math.exp(0.2 * reward / (chance * ARMS))
    return 0.8 * normalised(weights)[arm] + 0.2 / ARMS


def kl_bound(p, limit):
    def excess(q):
        return stats.entropy([p, 1 - p], [q, 1 - q]) - limit

    return 1.0 if p == 1 else optimize.brentq(excess, max(p, 1e-15), 1 - 1e-15)


def kl_ucb(pulls, arm, t):
    return kl_bound(average(paid(pulls, arm)), math.log(t) / len(paid(pulls, arm)))


def kl_ucb_gaussian(pulls, arm, t):
    return average(paid(pulls, arm)) + NOISE * math.sqrt(2 * math.log(t) / len(paid(pulls, arm)))


def ucb_tuned(pulls, arm, t):
    rewards = paid(pulls, arm)
    q, share = average(rewards), math.log(t) / len(rewards)
    variance = average([(reward - q) ** 2 for reward in rewards])
    return q + math.sqrt(share * min(1 / 4, variance + math.sqrt(2 * share)))


def moss(pulls, arm, t, scale=1):
    n = len(paid(pulls, arm))
    return average(paid(pulls, arm)) + scale * math.sqrt(max(0, math.log(STEPS / (ARMS * n))) / n)


def finite_gittins(pulls, arm, t):
    n, m = len(paid(pulls, arm)), STEPS - t + 1
    first = m / (4 * max(1, math.log(m)) ** 1.5)
    second = m / (4 * n * math.sqrt(max(1, math.log(m / n))))
    return average(paid(pulls, arm)) + NOISE * math.sqrt(
        2 * math.log(max(1, min(first, second))) / n
    )


def sliding_ucb(pulls, arm, t):
    recent = pulls[-10:]
    return ucb(recent, arm, len(recent)) if paid(recent, arm) else math.inf


def discounted_ucb(pulls, arm, t):
    count, total = faded(pulls, arm, 0.9)
    everything = sum(faded(pulls, a, 0.9)[0] for a in range(ARMS))
    return total / count + 2 * math.sqrt(math.log(everything) / count)


def posterior(pulls, arm, discount=1.0):
    count, total = faded(pulls, arm, discount)
    precision = 1 / PRIOR_VARIANCE + count / NOISE**2
    return stats.norm((PRIOR_MEAN / PRIOR_VARIANCE + total / NOISE**2) / precision, precision**-0.5)


def beta_mean(pulls, arm, t):
    count, wins = faded(pulls, arm, 0.9)
    return (2 + wins) / (3 + count)


def ridge_bound(pulls, arm, t):
    evidence = 3 + len(paid(pulls, arm))
    return sum(paid(pulls, arm)) / evidence + 2 / math.sqrt(evidence)


RULES = [
    ("greedy(initial=2, alpha=1/n**0.7)", NORMAL, "Q", stepped),
    ("greedy(initial=9, alpha=0.1, unbiased=True)", NORMAL, "Q", unbiased),
    ("ucb(c=1.5)", NORMAL, "bound", ucb),
    ("ucb(c=1.5)", WINS, "bound", ucb),
    ("softmax(temperature=5/sqrt(t))", NORMAL, "π", softmax),
    ("gradient(alpha=0.5/sqrt(t))", NORMAL, "H", gradient),
    ("exp3(gamma=0.2)", WINS, "π", exp3),
    ("kl_ucb", WINS, "bound", kl_ucb),
    ("kl_ucb", NORMAL, "bound", kl_ucb_gaussian),
    ("ucb_tuned", WINS, "bound", ucb_tuned),
    ("moss", WINS, "bound", moss),
    ("moss", NORMAL, "bound", lambda *at: moss(*at, scale=2 * NOISE)),
    ("finite_gittins", NORMAL, "bound", finite_gittins),
    ("sliding_ucb(window=10, c=1.5)", NORMAL, "bound", sliding_ucb),
    ("sliding_ucb(window=10, c=1.5)", WINS, "bound", sliding_ucb),
    ("discounted_ucb(discount=0.9)", NORMAL, "bound", discounted_ucb),
    ("discounted_ucb(discount=0.9)", WINS, "bound", discounted_ucb),
    ("thompson", DRAWN, "mean", lambda pulls, arm, t: posterior(pulls, arm).mean()),
    ("thompson", DRAWN, "sd", lambda pulls, arm, t: posterior(pulls, arm).std()),
    ("bayes_ucb", DRAWN, "quantile", lambda p, arm, t: posterior(p, arm).ppf(1 - 1 / (t + 1))),
    (
        "discounted_thompson(discount=0.9)",
        DRAWN,
        "mean",
        lambda p, a, t: posterior(p, a, 0.9).mean(),
    ),
    ("discounted_thompson(discount=0.9)", DRAWN, "sd", lambda p, a, t: posterior(p, a, 0.9).std()),
    ("discounted_thompson(discount=0.9, prior_wins=2)", WINS, "mean", beta_mean),
    ("thompson", NORMAL, "mean", lambda p, a, t: average(paid(p, a))),
    ("thompson", NORMAL, "sd", lambda p, a, t: NOISE / math.sqrt(len(paid(p, a)))),
    (
        "discounted_thompson(discount=0.9)",
        NORMAL,
        "sd",
        lambda p, a, t: 2 / faded(p, a, 0.9)[0] ** 0.5,
    ),
    ("linucb(c=2, ridge=3)", NORMAL, "bound", ridge_bound),
    ("explore_then_commit(pulls=4)", NORMAL, "Q", lambda p, a, t: average(paid(p, a)[:4])),
]


@pytest.mark.parametrize(("spec", "environment", "name", "rule"), RULES)
def test_agrees_with_the_plain_rule(spec, environment, name, rule):
    for seed in range(8):
        pulls = history(environment, seed)
        t = len(pulls) + 1
        ours = column(after(spec, pulls, environment, STEPS), name, t)
        assert ours == approx([rule(pulls, arm, t) for arm in range(ARMS)], rel=1e-6)


@pytest.mark.parametrize("agent", ["kl_ucb", "ucb_tuned", "moss"])
def test_bounded_rewards_are_mapped_to_the_unit_interval(agent):
    pulls = history(WINS, 0)
    unit = column(after(agent, pulls, WINS), "bound", 200)
    staked = after(agent, [(a, 7 * r - 2) for a, r in pulls], WINS[:-1] + ", win=5, loss=-2)")
    assert column(staked, "bound", 200) == approx([7 * bound - 2 for bound in unit])
