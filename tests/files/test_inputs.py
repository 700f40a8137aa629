"""No output destroys an input, and what is written can be read back."""

import json
import os
from dataclasses import replace
from pathlib import Path

import pytest

import bandit_tui
from bandit_tui import InputError
from bandit_tui.files import documents
from tests.support import command, run

ARMS = "0.2\n0.8\n"
EXPERIMENT = """# Mine\nenvironment = 'data("c.csv")'\nagents = ["ucb"]\nruns = 2\nsteps = 2\n"""


@pytest.fixture
def saved():
    Path("c.csv").write_text(ARMS)
    Path("exp.toml").write_text(EXPERIMENT)
    run("ucb", 'data("c.csv")', runs=2, steps=2).save("r.json")
    yield
    assert Path(os.environ["XDG_DATA_HOME"]).parents[1].joinpath("c.csv").read_text() == ARMS


@pytest.mark.parametrize("words", ["run exp.toml -e bernoulli -o c.csv", "show r.json -o exp.toml"])
def test_commands_spare_their_inputs(saved, words):
    done = command(*words.split())
    assert done.returncode == 2 and "Choose another name" in done.stderr
    assert Path("exp.toml").read_text() == EXPERIMENT


@pytest.mark.parametrize("target", ["../c.csv", "c.csv", "renamed.csv", "../r.json", "../exp.toml"])
def test_a_result_opened_in_another_folder_spares_them_too(saved, target, monkeypatch):
    Path("other").mkdir()
    monkeypatch.chdir("other")
    Path("c.csv").write_text("0.1\n0.3\n")
    Path("renamed.csv").write_text(ARMS)
    before = Path(target).read_bytes()
    with pytest.raises(InputError, match="Choose another name"):
        bandit_tui.load("../r.json").save(target)
    assert Path(target).read_bytes() == before


@pytest.mark.parametrize("target", ["out/c.csv", "out/again.toml", "out/r.json"])
def test_an_earlier_output_is_replaced(saved, target):
    Path("out").mkdir()
    for _ in range(2):
        bandit_tui.load("r.json").save(target)
    assert "ucb" in Path(target).read_text()


def test_data_that_came_through_a_pipe_is_spared(saved):
    done = command("run", "-e", 'data("/dev/stdin")', "--steps", 2, "-o", "c.csv", input=ARMS)
    assert "is an input" in done.stderr


@pytest.mark.parametrize("words", ["run -a ucb", "show r.json", "tournament class"])
def test_a_plugin_and_what_it_imports_are_spared_under_any_name(saved, words):
    Path("helper.py").write_text("ARM = 1\n")
    Path("mine.py").write_text(
        "import helper\nfrom bandit_tui import PlainAgent\n\n"
        "class Mine(PlainAgent):\n    name = 'mine'\n"
        "    def choose(self, t):\n        return helper.ARM\n"
    )
    Path("class").mkdir()
    Path("class/entry.py").write_text("")
    Path("link.csv").symlink_to("helper.py")
    done = command(*words.split(), "--plugin", "mine.py", "-o", "link.csv")
    assert "is an input" in done.stderr and Path("helper.py").read_text() == "ARM = 1\n"


def test_no_experiment_is_written_that_could_not_be_run():
    with pytest.raises(InputError, match="its data is in no file"):
        run("ucb", {"chance": [0.2, 0.8]}, runs=2, steps=2).save("exp.toml")
    assert not Path("exp.toml").exists()


def test_a_file_name_that_is_not_utf8():
    name = os.fsdecode(b"caf\xe9.csv")
    Path(name).write_text(ARMS)
    words = "run", "-e", f'data("{name}")', "-a", "ucb", "--steps", 2, "-o", "r.json", "-o", "r.csv"
    printed = json.loads(command(*words, "--json").stdout)
    assert printed["results"][0]["environment"] == 'data("caf?.csv")'
    assert len(bandit_tui.load("r.json")) == 1 and "caf?.csv" in Path("r.csv").read_text()
    assert "is not UTF-8" in command(*words, "-o", "e.toml").stderr


def test_a_result_of_any_size_opens_as_it_was_written(monkeypatch):
    class Broken(bandit_tui.Agent):
        name = "broken"
        size = bandit_tui.Number(1)

    agents = ["ucb(c=[1, 2, 3])", "broken(size=[1, 2])"]
    result = run(agents, runs=3, steps=4, plugins=[Broken])
    replace(result, experiment=replace(result.experiment, title=',{"agent":')).save("r.json")
    Path("pretty.json").write_text(json.dumps(json.loads(Path("r.json").read_text()), indent=1))
    whole = bandit_tui.load("pretty.json").to_dict()
    assert (len(whole["results"]), len(whole["failures"])) == (3, 2)
    monkeypatch.setattr(documents, "MOST_MEGABYTES", 0)
    assert bandit_tui.load("r.json").to_dict() == whole
    with pytest.raises(InputError, match="over the limit"):
        bandit_tui.load("pretty.json")
