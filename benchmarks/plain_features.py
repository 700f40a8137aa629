"""Baselines for the laboratory's features, vectorised over runs as most people would write them."""

import numpy as np


def late_thompson(runs=2000, steps=1000, batch=1, delay=0, chances=None, arms=5):
    rng, rows = np.random.default_rng(0), np.arange(runs)
    truth = rng.random((runs, arms)) if chances is None else np.tile(chances, (runs, 1))
    wins, losses = np.ones((2, *truth.shape))
    waiting, learnt, regret = {}, 0, np.zeros(steps)
    for t in range(1, steps + 1):
        while (t - 1) % batch == 0 and learnt + 1 + delay < t:
            learnt += 1
            arm, won = waiting.pop(learnt)
            wins[rows, arm] += won
            losses[rows, arm] += ~won
        arm = rng.beta(wins, losses).argmax(1)
        waiting[t] = arm, rng.random(runs) < truth[rows, arm]
        regret[t - 1] = (truth.max(1) - truth[rows, arm]).mean()
    return regret


def epsilon_greedy(runs=2000, steps=1000, arms=10, noise=1.0, tiring=1.0, beliefs=False):
    """With a noise for each arm, arms that tire, or the curves of what it pulls and believes."""
    rng, rows = np.random.default_rng(0), np.arange(runs)
    truth, noise = rng.normal(size=(runs, arms)), np.broadcast_to(noise, arms)
    order, value, count = np.argsort(-truth, axis=1), *np.zeros((2, runs, arms))
    curves = []
    for _ in range(steps):
        favoured = value == value.max(1, keepdims=True)
        greedy = (favoured * rng.random((runs, arms))).argmax(1)
        arm = np.where(rng.random(runs) < 0.1, rng.integers(arms, size=runs), greedy)
        curves.append((truth.max(1) - truth[rows, arm]).mean())
        if beliefs:
            curves.append((favoured[rows, order[:, 0]] / favoured.sum(1)).mean())
            curves.append((order == arm[:, None]).mean(0))
            curves.append(np.take_along_axis(value, order, 1).mean(0))
        reward = truth[rows, arm] + noise[arm] * rng.standard_normal(runs)
        if tiring < 1:
            truth[rows, arm] *= tiring
        count[rows, arm] += 1
        value[rows, arm] += (reward - value[rows, arm]) / count[rows, arm]
    return curves


def linear(runs=2000, steps=1000, arms=5, features=5, sampling=False):
    rng, rows = np.random.default_rng(0), np.arange(runs)
    theta, totals = rng.normal(size=(runs, arms, features)), np.zeros((runs, arms, features))
    inverse, regret = np.tile(np.eye(features), (runs, arms, 1, 1)), np.zeros(steps)
    for t in range(steps):
        x = rng.normal(size=(runs, features)) / np.sqrt(features)
        truth, lean = np.einsum("rai,ri->ra", theta, x), np.einsum("raij,rj->rai", inverse, x)
        variance = np.einsum("rai,ri->ra", lean, x)
        reach = rng.standard_normal((runs, arms)) if sampling else 1
        arm = (np.einsum("rai,rai->ra", lean, totals) + reach * np.sqrt(variance)).argmax(1)
        reward, own = truth[rows, arm] + rng.standard_normal(runs), lean[rows, arm]
        inverse[rows, arm] -= own[:, :, None] * (own / (1 + variance[rows, arm, None]))[:, None]
        totals[rows, arm] += reward[:, None] * x
        regret[t] = (truth.max(1) - truth[rows, arm]).mean()
    return regret
