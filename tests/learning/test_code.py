"""Code exercises: right answers pass however they are written, and each mistake is named."""

import itertools
import sys
import types

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binom

from bandit_tui.learn.code import examiner
from bandit_tui.learn.code.check import check_agent, check_file
from bandit_tui.learn.code.exercises import EXERCISES
from bandit_tui.plugins.loading import catalog_with
from tests.learning.solutions import OTHERS, filled_in
from tests.support import after, command

BY_ZERO = "division by zero" if sys.version_info >= (3, 14) else "float division by zero"
FORMS = [form for forms in EXERCISES.values() for form in forms]


def marked(kind, **options):
    *_, stand_in = catalog_with([kind]).values()
    return check_agent(stand_in, **options)


def loaded(text):
    module = types.ModuleType("student")
    exec(compile(text, "mine.py", "exec"), vars(module))
    return module.Mine


@pytest.mark.parametrize("exercise", EXERCISES)
def test_three_ways_of_writing_it_pass(exercise):
    kinds = [loaded(filled_in(exercise)), *(k for k in OTHERS if k.exercise == exercise)]
    marks = [marked(kind, race=kind is kinds[0]) for kind in kinds]
    assert len(marks) >= 3 and [mark.difference for mark in marks if not mark.right] == []
    yours, theirs = (result.summary["total_regret"] for result in marks[0].race.results)
    assert yours.mean == approx(theirs.mean, abs=4.5 * np.hypot(yours.se, theirs.se))


AVERAGE = "self.Q[arm] += (reward - self.Q[arm]) / self.N[arm]"
SLIPS = [
    ("sample_average", AVERAGE, "self.Q[arm] += reward",
     "After rewards 1 and −2 your Q is −1; it should be −0.5. That is what happens when "
     "Q is the sum"),
    ("sample_average", "/ self.N[arm]", "/ t", "you divide by t"),
    ("sample_average", "self.N[arm] += 1", "", f"ZeroDivisionError: {BY_ZERO}. That"),
    ("sample_average", "self.Q", "self.means", "Keep each arm's estimate in self.Q."),
    ("sample_average", "self.argmax(self.Q)", "self.Q.index(max(self.Q))", "ties go to the first"),
    ("sample_average", "self.argmax(self.Q)", "max(self.Q)", "must return an arm from 0 to 1"),
    ("sample_average", "    def start(self):\n", "    N = [0] * 9\n    def start(s):\n"
     "        self = type('', (), {'arms': 9}); s.Q = [0.0] * s.arms\n", "Mine.N is kept from run"),
    ("epsilon_greedy", "integers(self.arms)", "integers(self.arms - 1)", "never reaches the last"),
    ("epsilon_greedy", "< self.epsilon", "> self.epsilon", "with probability 1 − ε"),
    ("epsilon_greedy", "< self.epsilon", "< self.epsilon / t", "should be 20%, 40%, 20% and 20%"),
    ("sample_average", "self.N[arm] += 1", "arm = self.argmax(self.Q); self.N[arm] += 1",
     "the wrong arm is updated"),
    ("epsilon_greedy", "self.rng.random()", "vars(self).setdefault('u', self.rng.random())",
     "drawn once and kept"),
    ("epsilon_greedy", "integers(self.arms)", "integers(min(self.arms, 4))", "it should be 17%"),
    ("gradient", "((a == arm) - p)", "((a == arm) - self.policy()[a])", "work it out once"),
    ("thompson", "self.rng.normal(mean, math.sqrt(v))",
     "vars(self).setdefault(f'{len(draws)} {n}', self.rng.normal(mean, math.sqrt(v)))",
     "drawn once and kept"),
    ("epsilon_greedy", "epsilon = Number", "eps = Number", "epsilon = Number(0.1)"),
    ("constant_step", "self.alpha * (r", "(1 - self.alpha) * (r", "α and 1 − α are swapped"),
    ("constant_step", "[self.initial]", "[0.0]", "reward 1 your Q is 0.1; it should be 4.6"),
    ("ucb", "log(t) / n", "log(n) / t", "t and N are swapped"),
    ("ucb", "log(t)", "log(sum(self.N))", "ln(t − 1)"),
    ("ucb", "if 0 in self.N", "if False", "an untried arm goes first"),
    ("ucb", "self.argmax(bounds)", "bounds.index(max(bounds))", "ties go to the first"),
    ("ucb", "if 0 in", "Mine.clock = t = getattr(Mine, 'clock', 0) + 1\n        if 0 in",
     "Mine.clock is kept from run to run"),
    ("gradient", "h - max(self.H)", "h", "soft-max overflows"),
    ("gradient", "((a == arm) - p)", "(a == arm) * (1 - p)", "only the pulled arm's"),
    ("gradient", "self.alpha * (reward - self.mean_reward)", "self.alpha * reward", "no baseline"),
    ("thompson", "math.sqrt(v)", "v", "variance is used as its standard deviation"),
]  # fmt: skip


@pytest.mark.parametrize(("exercise", "right", "wrong", "words"), SLIPS)
def test_a_slip_in_real_code_is_named(exercise, right, wrong, words):
    text = filled_in(exercise)
    assert right in text
    mark = marked(loaded(text.replace(right, wrong)))
    assert not mark.right
    assert words in " ".join(mark.sentences)


@pytest.mark.parametrize(
    ("usual", "unusual"),
    [
        ("return self.argmax(self.Q)", "return np.array(self.argmax(self.Q))"),
        ("def start(self):", "def start(self):\n        np.random.seed(0); self.rng = np.random"),
    ],
)
def test_an_unusual_way_that_the_engine_takes_passes(usual, unusual):
    text = filled_in("epsilon_greedy").replace("self.rng.integers(", "self.rng.choice(")
    assert usual in text
    assert marked(loaded(f"import numpy as np\n{text.replace(usual, unusual)}")).difference == ""


def test_a_slow_agent_does_not_race_and_a_crawling_one_is_not_waited_for(monkeypatch):
    def at_pace(seconds):
        clock = types.SimpleNamespace(perf_counter=itertools.count(0, seconds / 2).__next__)
        monkeypatch.setattr("bandit_tui.learn.code.student.time", clock)
        return marked(loaded(filled_in("ucb")), race=True)

    assert at_pace(1e-6).race.experiment.runs == 101
    assert (slow := at_pace(0.01)).right and not slow.race
    assert "is too slow to check" in at_pace(0.1).difference


class Follower:
    """A student who follows a rule exactly, with no code to run."""

    def __init__(self, rule, form, seed=0):
        self.rule, self.rng = rule, np.random.default_rng(seed)
        names = {name: None for case in form.cases for name in case.settings}
        self.kind = types.SimpleNamespace(parameters=names)

    def memories(self, case, symbol):
        return self.rule.memories(case)

    def choices(self, case, agents, each=1):
        return self.rng.multinomial(agents * each, self.rule.chances(case)).astype(float)


@pytest.mark.parametrize("form", FORMS)
def test_every_classic_mistake_is_caught_and_told_from_the_others(form):
    for name, rule in form.mistakes:
        assert examiner.Examiner(Follower(rule, form), form).fault()[1] == name


def test_a_right_answer_fails_less_than_once_in_a_thousand():
    """The exact binomial chance of reaching PROOF, summed over every arm, look and history."""
    for form in FORMS:
        risk = 0
        for chance in np.concatenate([form.right[0].chances(case) for case in form.cases]):
            for n in examiner.AGENTS_A_LOOK * np.arange(1, examiner.LOOKS) * (0 < chance < 1):
                k = np.arange(n + 1)
                rate = np.clip(k / max(n, 1), 1e-12, 1 - 1e-12)
                with np.errstate(divide="ignore", invalid="ignore"):
                    kl = rate * np.log(rate / chance) + (1 - rate) * np.log(
                        (1 - rate) / (1 - chance)
                    )
                    risk += binom.pmf(k[n * kl >= examiner.PROOF], n, chance).sum()
        assert risk < 1e-5
    counts, chances = np.array([300.0, 200.0]), np.array([0.5, 0.5])
    assert examiner.surprise(counts, chances) == approx(300 * np.log(1.2) + 200 * np.log(0.8))


@pytest.mark.parametrize("form", FORMS)
def test_the_right_rule_is_the_built_in_agents(form):
    for case in form.cases:
        settings = {"epsilon": 0} if form.rival == "epsilon_greedy" else {}
        given = ", ".join(f"{k}={v}" for k, v in (settings | dict(case.settings)).items())
        noise = "" if case.wins else f", noise={case['noise']}"
        arms = f"means={list(range(case.arms))}" if form.unless else f"arms={case.arms}"
        environment = f"{'bernoulli' if case.wins else 'gaussian'}({arms}{noise})"
        player = after(f"{form.rival}({given})", case.pulls, environment, runs=4000)
        with np.errstate(all="ignore"):
            counts = np.bincount(player.choose(case.t), minlength=case.arms)
        assert examiner.surprise(counts, form.right[0].chances(case)) < examiner.PROOF, case


def test_new_and_check_from_the_command_line(home):
    assert "bandit-tui check ucb.py" in command("new", "ucb.py", "--exercise", "UCB").stdout
    unwritten = command("check", "ucb.py")
    assert (unwritten.returncode, unwritten.stderr) == (1, "")
    assert "ucb.py, line 22: write the choice here." in unwritten.stdout
    noisy = filled_in("ucb").replace("if 0 in", "print(t)\n        if 0 in")
    (home / "ucb.py").write_text(noisy.replace('name = "mine"', 'name = "ucb"'))
    right = command("check", "ucb.py")
    assert (right.returncode, right.stderr) == (0, "")
    assert all(words in right.stdout for words in ("ucb is right", "built-in", "A dead heat"))
    refused = command("new", "other.py", "--exercise", "thomson")
    assert refused.returncode == 2 and "Did you mean 'thompson'?" in refused.stderr
    assert not (home / "other.py").exists()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("while True: pass", "one call ran for 1.5 s; look for an endless loop"),
        ("import os; os._exit(3)", "exited with status 3"),
        ("return (", "SyntaxError"),
    ],
)
def test_a_file_that_hangs_or_exits_gets_a_mark(home, monkeypatch, code, words):
    monkeypatch.delenv("BANDIT_TUI_PATIENCE", raising=False)
    text = filled_in("ucb").replace("if 0 in", f"{code}\n        if 0 in")
    (home / "mine.py").write_text(text)
    (mark,) = check_file(home / "mine.py")
    assert words in mark.difference
    assert not [name for name in sys.modules if name.startswith("plugin_")]


def test_a_slow_import_is_not_taken_for_a_hang(home, monkeypatch):
    monkeypatch.delenv("BANDIT_TUI_PATIENCE", raising=False)
    library = (
        "import sys, time\n"
        "for part in range(200): sys.modules[f'part{part}'] = sys; time.sleep(0.01)\n"
    )
    (home / "mine.py").write_text(library + filled_in("ucb"))
    assert [mark.difference for mark in check_file(home / "mine.py")] == [""]
