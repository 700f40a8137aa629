import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandit_tui import InputError
from bandit_tui.core.wording import shell_line
from bandit_tui.files.experiments import find_experiment, presets, write_experiment
from bandit_tui.testbed.experiment import Experiment
from bandit_tui.testbed.plan import Plan

TEXT = """title = "Café against ε"
environment = "gaussian(arms=10)"
agents = ["greedy(initial=5, alpha=0.1)", "epsilon_greedy(epsilon=[0.01, 0.1])"]
runs = 200
score_from = 3
"""
CLEAN = Experiment(
    "gaussian(arms=10)",
    ("greedy(initial=5, alpha=0.1)", "epsilon_greedy(epsilon=[0.01, 0.1])"),
    runs=200,
    score_from=3,
    title="Café against ε",
)


def read(content):
    Path("mine.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return find_experiment("mine.toml")


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("runs = 200", "Runs = 2e2").replace("score_from", "Score-From"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_experiment(content):
    assert read(content) == CLEAN


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("My experiment\n" + TEXT, "line 1"),
        (TEXT + "step = 5", "Did you mean 'steps'"),
        (TEXT + "RUNS = 5", "twice"),
        (TEXT + "steps = nan", "steps must be"),
        (TEXT + 'plugin = "evil.py"', "Unknown key 'plugin'"),
        ("agents = [1]", "quoted text"),
        ("agents = " + "[" * 5000, "not valid TOML"),
        ("runs = " + "9" * 5000, "not valid TOML"),
    ],
)
def test_a_bad_file_is_explained(text, says):
    with pytest.raises(InputError, match=r"mine\.toml") as refusal:
        read(text)
    assert says in str(refusal.value)


def test_a_data_path_is_relative_to_the_experiment_file():
    for folder in ("study", "out/deeper"):
        Path(folder).mkdir(parents=True)
    Path("study/arms.csv").write_text("0.2\n0.8\n0.5\n")
    Path("study/e.toml").write_text("""environment = 'data("arms.csv")'\nagents = "ucb"\n""")
    experiment = find_experiment("study/e.toml")
    assert Plan(experiment).problems[0].task.arms == 3
    write_experiment(experiment, Path("out/deeper/copy.toml"))
    assert "../../study/arms.csv" in Path("out/deeper/copy.toml").read_text()
    assert find_experiment("out/deeper/copy.toml") == experiment


@pytest.mark.parametrize("name", presets())
def test_every_preset_can_run_says_what_to_look_for_and_survives_saving(name):
    experiment = Plan(find_experiment(name.upper())).experiment
    assert 20 < len(experiment.note) < 80
    write_experiment(experiment, Path("copy.toml"))
    assert find_experiment("copy.toml") == experiment


KEYS = st.sampled_from(
    [
        "agents",
        "environment",
        "runs",
        "steps",
        "seed",
        "score_from",
        "title",
        "charts",
        "measure",
        "x.y",
    ]
)
VALUES = st.sampled_from(
    [
        "1",
        "-1",
        "1.5",
        "inf",
        "true",
        '"ucb"',
        '["ucb"]',
        "[]",
        "[[1]]",
        "{a=1}",
        "1979-05-27",
        '"data(1)"',
        '"gaussian"',
        '"\\u001b"',
        '"data(file=[\\"a\\", 2])"',
        '"data(\\"\\u0000\\")"',
    ]
)


@settings(max_examples=400)
@given(st.lists(st.tuples(KEYS, VALUES).map(" = ".join) | st.text(max_size=9), max_size=4))
def test_any_file_gives_a_plan_or_a_clear_error(lines):
    try:
        assert Plan(read("\n".join(lines))).entries
    except InputError as error:
        assert str(error).isprintable()


def test_a_command_is_quoted_as_every_shell_reads_it(monkeypatch):
    assert shell_line(["run", "-a", "ucb(c=2)"]) == 'run -a "ucb(c=2)"'
    assert shell_line(['data("$a.csv")']) == """'data("$a.csv")'"""
    monkeypatch.setattr("sys.platform", "win32")
    assert shell_line(['data("a b.csv")']) == '"data(""a b.csv"")"'


@given(st.lists(st.text()))
def test_a_quoted_command_reads_back_as_its_words(words):
    assert shlex.split(shell_line(words)) == words
