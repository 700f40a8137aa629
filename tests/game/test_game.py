import numpy as np
import pytest
from pytest import approx

from bandit_tui import InputError
from bandit_tui.agents.catalog import parse_agent
from bandit_tui.files.experiments import presets
from bandit_tui.play.coach import Coach
from bandit_tui.play.debrief import Debrief
from bandit_tui.play.game import Game, Rivals
from bandit_tui.play.rules import Rules
from bandit_tui.testbed.experiment import Experiment
from tests.support import run


def rules(environment="gaussian(arms=3)", agents=("ucb(c=1)", "thompson"), steps=30, seed=1):
    return Rules(Experiment(environment, agents, steps=steps, seed=seed))


def debrief(rules, pulls):
    game = Game(rules, pulls)
    return Debrief(game, Rivals(game.machine))


def test_the_nth_pull_of_an_arm_carries_the_same_luck_for_everybody():
    first, second = Game(rules(), [0, 1, 0, 2, 0]), Game(rules(), [2, 2, 0, 0, 1, 0])
    assert first.seen([0], 0)[0].tolist() == second.seen([0], 0)[0].tolist()
    for theirs in Rivals(first.machine).records.values():
        assert Game(rules(), theirs.arms.tolist()).rewards == theirs.rewards.tolist()


def test_the_order_of_listed_arms_gives_nothing_away():
    machines = [
        Game(rules("bernoulli(means=[0.9, 0.5, 0.1])", seed=seed)).machine for seed in range(90)
    ]
    assert min(np.bincount([machine.values[0].argmax() for machine in machines])) > 15
    assert "0.9" not in machines[0].rules.description


def test_an_arm_from_a_file_keeps_its_own_name_and_rewards(home):
    (home / "arms.csv").write_text("arm,reward\nlow,1\nlow,2\nmid,5\nhigh,8\nhigh,9\n")
    for seed in range(6):
        game = Game(rules('data("arms.csv", exact=True)', seed=seed), [0, 1, 2] * 10)
        paid = dict(zip(game.machine.names(), map(set, game.seen(range(3), 0)), strict=True))
        assert paid == {"low": {1, 2}, "mid": {5}, "high": {8, 9}}


@pytest.mark.parametrize("name", presets("games"))
def test_every_score_is_best_possible_minus_regret_plus_luck(name):
    made = Rules(presets("games")[name])
    report = debrief(made, [step % 2 for step in range(made.task.steps)])
    machine = report.game.machine
    assert len(report.standings) == 1 + len(made.opponents)
    for account in report.standings:
        true_values = machine.values[np.arange(made.task.steps), account.record.arms]
        assert account.luck == approx((account.record.rewards - true_values).sum())
        assert account.score == approx(account.best - account.regret + account.luck)


@pytest.mark.parametrize("name", presets("games"))
def test_every_opponent_is_tuned_to_its_game(name):
    game = presets("games")[name]
    results = run(game.agents, game.environment, runs=300, steps=game.steps)
    assert all(r.summary["total_regret"].mean < 0.8 * r.outcome.chance_regret for r in results)


def test_replays_agree_with_the_testbed_on_the_same_true_values():
    made = rules("gaussian(means=[0, 0.5, 1])")
    replays = Game(made).machine.replay(made.opponents[0])
    assert len(replays) == 1000
    testbed = run("ucb(c=1)", "gaussian(means=[0, 0.5, 1])", steps=30)[0].summary["total_regret"]
    assert replays.mean() == approx(testbed.mean, abs=8 * testbed.se)


def test_perfect_and_hopeless_play_rank_at_the_ends():
    values = Game(rules()).machine.values[0]
    assert debrief(rules(), [values.argmax()] * 30).ranks[0].beaten == 1
    assert debrief(rules(), [values.argmin()] * 30).ranks[0].beaten == 0


def test_a_pull_exploits_only_if_its_arm_had_the_best_mean_then():
    made = rules("gaussian(means=[1, 2, 3], noise=0)", steps=6)
    low, middle, high = np.argsort(Game(made).machine.values[0]).tolist()
    report = debrief(made, [middle, middle, low, middle, high, middle])
    assert report.exploited.tolist() == [False, True, False, True, False, False]
    assert report.regrets[~report.exploited].sum() == 4


def win_stay_lose_shift(game, rng):
    arm = 0
    while not game.over:
        if not game.pull(arm):
            arm = (arm + rng.integers(1, 4)) % 4
    return game.arms


@pytest.mark.parametrize(
    ("style", "agent"),
    [
        ("ε-greedy", "epsilon_greedy(epsilon=0.2)"),
        ("soft-max", "softmax(temperature=0.15)"),
        ("UCB", "ucb(c=0.7)"),
        ("random play", "random"),
        ("win-stay-lose-shift", None),
    ],
)
def test_the_style_of_a_simulated_player_is_recovered(style, agent):
    found = []
    for seed in range(12):
        game = Game(rules("bernoulli(means=[0.3, 0.45, 0.6, 0.7])", ("random",), 150, seed))
        if agent:
            pulls = game.machine.play(parse_agent(agent)).arms.tolist()
        else:
            pulls = win_stay_lose_shift(game, np.random.default_rng(seed))
        found.append(debrief(game.rules, pulls).fits[0].name)
    assert found.count(style) >= 10


def test_a_short_game_does_not_claim_a_style():
    assert not debrief(rules(steps=4), [0, 1, 2, 0]).style_is_clear
    assert not debrief(rules(steps=1), [0]).style_is_clear


def test_a_duel_prices_every_pull():
    made = rules("bernoulli(arms=2)", ("bayes_optimal",), steps=60)
    assert not debrief(made, Game(made).machine.play(made.opponents[0]).arms.tolist()).costs.any()
    # With two pulls, leaving a winner (2/3) or keeping a loser (1/3) for 1/2 costs 1/6.
    short = rules("bernoulli(arms=2)", ("bayes_optimal",), steps=2)
    wrong = int(Game(short).pull(0))
    assert debrief(short, [0, wrong]).costs == approx([0, 1 / 6])


def test_the_coach_goes_by_your_history_and_your_context():
    game = Game(rules("contextual(means=[[1, 2], [4, 3]], noise=0)", ("greedy(initial=9)",), 40))
    coach = Coach(game.machine)
    for step in range(39):
        game.pull(step // 3 % 2)
        ((arm, why),) = coach.advice(game.record())
        means = [paid.mean() if len(paid) else 9 for paid in game.seen(range(2), game.context)]
        assert means[arm] == max(means)
        assert f"{max(means):g}" in why


@pytest.mark.parametrize(
    ("setup", "says"),
    [
        ({"steps": 10_001}, "10,000 pulls"),
        ({"environment": "gaussian(noise=[1, 2])"}, "one environment"),
        ({"agents": ("ucb(c=doubling(1, 256))",)}, "8 opponents"),
        ({"environment": "gaussian(arms=10000)", "steps": 501}, "5,000,000"),
    ],
)
def test_the_limits_of_a_game(setup, says):
    with pytest.raises(InputError, match=says):
        rules(**setup)
