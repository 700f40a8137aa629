"""Linked sweeps, several environments, and values for each arm."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bandit_tui import InputError
from bandit_tui.files.experiments import read_experiment
from bandit_tui.notation.syntax import parse_value
from bandit_tui.notation.values import write
from bandit_tui.play.game import Game, Rivals
from bandit_tui.play.rules import Rules
from bandit_tui.testbed.experiment import Experiment
from bandit_tui.testbed.plan import Plan
from tests.support import after, column, one, run, same_numbers

TINY = {"runs": 4, "steps": 12}


def test_a_name_has_one_value_everywhere_at_a_time():
    agents = ["explore_then_commit(pulls=ceil(1/gap))", "epsilon_greedy(epsilon=gap/t)", "ucb(c=k)"]
    found = run(agents, "gaussian(means=[0, -gap])", vary={"gap": [0.3, 1], "K": "[1, 2]"}, **TINY)
    assert [(entry.environment, entry.agent) for entry in found][:4] == [
        ("gaussian(means=[0, -0.3])", agent)
        for agent in (
            "explore_then_commit(pulls=4)",
            "epsilon_greedy(epsilon=0.3/t)",
            "ucb(c=1)",
            "ucb(c=2)",
        )
    ]
    assert len(found) == 8
    assert all(same_numbers(e, one(e.agent, e.environment, **TINY)) for e in found)
    assert found.experiment.agents[:2] == tuple(agents[:2])


@pytest.mark.parametrize(
    "written", ['vary = "gap=[1, 2]"', 'vary = ["gap = evenly(1, 2, 2)"]', "vary.gap = [1, 2]"]
)
def test_a_file_may_vary_in_any_plain_way(written):
    Path("e.toml").write_text(f'agents = ["ucb(c=gap)"]\n{written}\n')
    assert [str(e.agent) for e in Plan(read_experiment(Path("e.toml"))).entries] == [
        "ucb(c=1)",
        "ucb(c=2)",
    ]


@pytest.mark.parametrize(
    ("vary", "says"),
    [
        (["gap"], "Write a name and numbers"),
        (["gap=[a, 1]"], "Write a name and numbers"),
        (["t=[1]"], "taken"),
        (["gap=1", "gap=2"], "taken"),
        (["gap=[1, -1]"], "c must be"),
        (["gap=evenly(0, 1, 2000)"], "limit of 1,000"),
        (["gap=evenly(0, 1, 1)"], "a count from 2"),
    ],
)
def test_a_bad_linked_sweep_says_why(vary, says):
    with pytest.raises(InputError, match=says):
        run("ucb(c=gap)", vary=vary, **TINY)


def test_a_name_that_stands_nowhere_is_pointed_out():
    assert "gap is varied, but stands in no spec" in repr(run("ucb", vary="gap=[1, 2]", **TINY))


def test_percentages_and_even_steps_are_the_numbers_that_one_would_type():
    assert parse_value("[3%, 3.3 %, .5%]") == (0.03, 0.033, 0.005)
    assert parse_value("evenly(0, 1, 11)") == tuple(n / 10 for n in range(11))


NUMBERS = st.floats(1e-6, 1e6)


@given(
    st.sampled_from(["each({}, {})", "beta({}, {})", "uniform(-{}, {})", "evenly(-{}, {}, 7)"]),
    NUMBERS,
    NUMBERS,
)
def test_what_is_written_reads_back(form, a, b):
    value = parse_value(form.format(a, b))
    assert parse_value(write(value)) == value


def test_each_environment_has_its_own_ranking():
    found = run(["ucb", "random"], ["gaussian", "bernoulli(arms=[2, 3])"], **TINY)
    assert [entry.against_leader.verdict for entry in found].count("leader") == 3
    assert [(len(part), part.swept) for part in found.sections()] == [(2, False), (4, True)]


def test_a_summary_keeps_an_agents_noise_apart_from_its_environments():
    rows = run("thompson(noise=[0.5, 3])", "gaussian(noise=[1, 2])", **TINY).records("summary")
    assert [(row["environment_noise"], row["agent_noise"]) for row in rows] == [
        (1, 0.5),
        (1, 3),
        (2, 0.5),
        (2, 3),
    ]


def test_a_list_as_long_as_the_arms_points_to_each():
    assert "write noise=each(3, 0.1)" in repr(
        run("ucb", "gaussian(arms=2, noise=[3, 0.1])", **TINY)
    )
    assert "each" not in repr(run("ucb", "gaussian(arms=3, noise=[3, 0.1])", **TINY))


@pytest.mark.parametrize(
    ("agent", "environment", "says"),
    [
        ("ucb", "gaussian(noise=each(1, 2))", "noise has 2 values, and there are 10 arms"),
        ("greedy(initial=each(1, 2))", "gaussian", "initial has 2 values"),
        ("ucb(c=each(1, 2))", "gaussian(arms=2)", "c must be a number"),
        ("ucb", "gaussian(arms=2, noise=each(1, -1))", "noise must be"),
        ("ucb", "bernoulli(means=uniform(0, 2))", "from 0 to 1, not 2"),
        ("ucb", "bernoulli(means=beta(0, 2))", "two numbers above 0"),
    ],
)
def test_bad_values_for_each_arm_say_why(agent, environment, says):
    with pytest.raises(InputError, match=says):
        one(agent, environment, **TINY)


@pytest.mark.parametrize(
    ("environment", "name", "values"),
    [("bernoulli(arms=2)", "prior_wins", (1, 3)), ("gaussian(arms=2)", "prior_sd", (0.5, 2))],
)
def test_an_arms_own_prior_gives_it_the_index_of_that_prior(environment, name, values):
    def indices(value):
        return column(
            after(f"gittins(discount=0.8, {name}={value})", [(1, 1)], environment), "index", 2
        )

    assert indices(f"each{values}") == approx([indices(v)[arm] for arm, v in enumerate(values)])


@pytest.mark.parametrize("seed", range(4))
def test_in_a_game_each_value_follows_its_arm(seed):
    setup = Experiment(
        "gaussian(means=[1, 2, 3], noise=each(0, 1, 1))",
        ("greedy(initial=each(9, 0, 0))",),
        steps=5,
        seed=seed,
    )
    assert set(Rivals(Game(Rules(setup)).machine).records[0].rewards) == {1}


def test_listed_environments_that_share_a_setting_are_ranked_apart():
    found = run("ucb", ["gaussian(arms=[2, 3])", "gaussian(arms=3)"], runs=5, steps=5)
    assert [entry.against_leader.verdict for entry in found] == ["leader"] * 3


def test_a_sweep_of_values_for_each_arm_needs_no_hint():
    swept = "gaussian(arms=2, noise=[each(1, 2), each(2, 1)])"
    assert not run("ucb", swept, runs=2, steps=2).remarks


def test_a_linked_value_that_is_refused_is_worked_out():
    with pytest.raises(InputError, match=r"not 1/gap, which is 2\.5\."):
        run("explore_then_commit(pulls=1/gap)", vary={"gap": [0.4]})
